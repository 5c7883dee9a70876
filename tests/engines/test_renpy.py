"""Ren'Py generates tl/ for a small game, Cotton fills it, and Ren'Py says which texts it would show."""

import json
import os
import shutil
import subprocess

import pytest

SCRIPT = '''\
define m = Character(_("Mira"))
define o = Character("Odo")

label start:
    m "The ferry leaves at dawn."
    voice "fare.ogg"
    o "The fare rose by 5%%, [name]." with vpunch
    menu .fare:
        m "Will you pay?"
        "Pay 100%% of it":
            "Old Tom" "He said \\"aye\\"."
        "Swim" if True:
            m """
            The water is cold.

            Very cold.
            """
    return
'''
# A command of the game's own. It asks the engine for each line and string as playing would.
PROBE = """\
init python:
    def tell():
        import json
        renpy.arguments.takes_no_arguments()
        translator, told = renpy.game.script.translator, {}
        for language in sorted(renpy.known_languages()):
            _preferences.language = language
            shown = told[language] = {}
            for id, block in translator.default_translates.items():
                node = translator.lookup_translate(id)
                while not hasattr(node, "what"):
                    node = node.next
                shown[block.block[-1].what] = node.what % {}
            for text in ("Mira", "Pay 100% of it", "Swim"):
                shown[text] = renpy.translation.translate_string(text, language)
        with open(config.basedir + "/told.json", "w") as file:
            json.dump(told, file)
        return False

    renpy.arguments.register_command("tell", tell)
"""
# Debian's Ren'Py 8.0 leaves out the end positions that Python 3.11 demands of a syntax tree.
SITECUSTOMIZE = """\
import ast

def fix_missing_locations(tree, fix=ast.fix_missing_locations):
    for node in ast.walk(fix(tree)):
        if "lineno" in node._attributes:
            node.end_lineno, node.end_col_offset = node.lineno, node.col_offset
    return tree

ast.fix_missing_locations = fix_missing_locations
"""


@pytest.fixture
def renpy(game, tmp_path):
    program = shutil.which("renpy", path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
    if not program:
        absent = pytest.fail if os.environ.get("COTTON_TEST_REQUIRE_ENGINES") else pytest.skip
        absent("Ren'Py is not installed")
    home = tmp_path / "home"
    home.mkdir()
    (home / "sitecustomize.py").write_text(SITECUSTOMIZE)
    env = {"HOME": str(home), "PYTHONPATH": str(home), "SDL_AUDIODRIVER": "dummy", "SDL_VIDEODRIVER": "dummy"}

    def run(*arguments):
        command = [program, str(game.folder), *arguments]
        done = subprocess.run(command, env=env | {"PATH": os.defpath}, capture_output=True, timeout=300)
        assert done.returncode == 0, (done.stdout + done.stderr).decode()

    return run


@pytest.mark.long
def test_renpy_shows_the_translations_after_a_patch(game, renpy):
    game.write("game/script.rpy", SCRIPT)
    game.write("game/probe.rpy", PROBE)
    # The engine's own few hundred strings would only make the test slow.
    generate = ("translate", "german", "--max-priority", "30")
    renpy(*generate)
    assert game.json("init", "--to", "de,fr")["engine"] == "renpy"
    assert [one["problem"] for one in game.json("translate")["notices"]] == ["unmarked_name"] * 2
    keys = {line["source"]: key for key, line in game.lines().items()}
    by_hand = {
        "The fare rose by 5%%, [name].": 'Er stieg um 5%%,  "[name]".',
        "Pay 100% of it": "Alle 100% zahlen",
        "The water is cold.": "Das Wasser ist kalt.",
    }
    for source, text in by_hand.items():
        game("approve", keys[source], "--locale", "de", "--text", text)
    game("export", "--strict")

    game.replace("game/script.rpy", "water is cold.", "water is cold!")
    assert "changed_script" in game("export", "--strict", expect=3).stdout
    renpy(*generate)
    game("translate", expect=3)
    assert {run.source for run in game.last} == {"The water is cold!"}

    renpy("tell")
    told = json.loads(game.read("told.json"))
    for locale, language in (("de", "german"), ("fr", "french")):
        lines = game.lines(locale).values()
        assert len(lines) == 9
        assert told[language] == {line["source"]: line["translation"].replace("%%", "%") for line in lines}
    assert told["german"]["The fare rose by 5%%, [name]."] == 'Er stieg um 5%,  "[name]".'
    assert told["german"]["The water is cold!"] == "Das Wasser ist kalt."
    assert told["french"]["Swim"].startswith("Maschine")
