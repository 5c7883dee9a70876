"""Cotton translates a small game's table and template, and Godot 3 says which texts it would show."""

import json
import os
import shutil
import subprocess

import pytest

LOCALES = {"de": "de", "es": "es", "es-419": "es_MX", "zh-Hant": "zh_TW"}
TABLE = 'keys,en\nGATE,"The gate, ""old"" as it is, stands open."\nFARE,"Fare:\n[b]%d[/b] coins"\n'
TEMPLATE = '# res://dock.tscn\nmsgid ""\nmsgstr ""\n\n#: dock.tscn\nmsgid "Say \\"aye\\"."\nmsgstr ""\n'
PROBE = """\
extends SceneTree

func _init():
    var told = {}
    for locale in %s:
        TranslationServer.set_locale(locale)
        told[locale] = [tr("GATE"), tr("FARE"), tr('Say "aye".')]
    var file = File.new()
    file.open("res://told.json", File.WRITE)
    file.store_string(to_json(told))
    file.close()
    quit()
"""


@pytest.fixture
def godot(tmp_path):
    if missing := [name for name in ("godot3", "godot3-server", "xvfb-run") if not shutil.which(name)]:
        (pytest.fail if os.environ.get("COTTON_TEST_REQUIRE_ENGINES") else pytest.skip)(f"needs {missing}")
    # The editor keeps its settings in the home folder.
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    return lambda folder, *command: subprocess.run(
        [*command, "--path", folder], env=env, capture_output=True, text=True, timeout=120, check=False
    )


def test_godot_loads_the_table_and_the_catalogues(game, godot):
    game.write("project.godot", "config_version=4\n")
    game.write("text/ui.csv", TABLE)
    game.write("text/dock.pot", TEMPLATE)
    game("init", "--to", ",".join(LOCALES))
    game("translate")

    # The editor may abort on its way out, after it has imported.
    editor = ("xvfb-run", "-a", "godot3", "--video-driver", "GLES2", "--audio-driver", "Dummy", "-e", "-q")
    imported = godot(game.folder, *editor)
    files = [name for code in LOCALES.values() for name in (f"text/ui.{code}.translation", f"text/{code}.po")]
    assert set(files) <= game.files().keys(), imported
    listed = ", ".join(f'"res://{name}"' for name in files)
    game.write("project.godot", f"config_version=4\n[locale]\ntranslations=PoolStringArray( {listed} )\n")
    game.write("probe.gd", PROBE % json.dumps(list(LOCALES.values())))
    played = godot(game.folder, "godot3-server", "-s", "probe.gd")
    assert played.returncode == 0, played

    lines = {code: game.lines(locale) for locale, code in LOCALES.items()}
    keys = ("GATE", "FARE", 'Say "aye".')
    told = json.loads(game.read("told.json"))
    assert told == {
        code: [of_locale[key]["translation"] for key in keys] for code, of_locale in lines.items()
    }
    assert len({text for texts in told.values() for text in texts}) == len(keys) * len(LOCALES)
