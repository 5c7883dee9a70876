"""Files that an earlier Cotton read in another way keep people's work, and go stale only where they must."""

import json
import re
from contextlib import contextmanager

import pytest

from cotton.formats import registry
from cotton.formats.json import several_locales
from cotton.formats.json.document import Json
from tests.support.rpgmaker import ITEMS, choices, map_of, message, windows

ROW = "events.1.pages.0.list.{}.parameters.0"
TEMPLATE = """\
#. Line: The gate is shut.
#: res://gate.dialogue
msgctxt "dialogue"
msgid "GATE"
msgstr ""

#. Line: Come back at dawn.
#: res://gate.dialogue
msgctxt "dialogue"
msgid "DAWN"
msgstr ""
"""

pytestmark = pytest.mark.parametrize("fresh", [False, True])


@contextmanager
def as_plain_json(game, monkeypatch):
    with monkeypatch.context() as earlier:
        plain = [one for one in registry.FORMATS if not one.recognizes]
        earlier.setattr(registry.format_of, "__defaults__", (plain,))
        earlier.setattr(several_locales, "parse", Json)
        earlier.setattr("cotton.formats.json.document.game_data", lambda *_: "")
        yield
    [record] = (name for name in game.files() if name.endswith(".cotton/fr.tsv"))
    game.write(record, re.sub(r".*with contexts.*\n", "", game.read(record)))


def upgrade(game, fresh):
    if fresh:
        game.lose_database()
    game("translate", expect=None)
    lines = game.lines("fr").values()
    assert not any(line["stale"] for line in lines)
    return {
        one["source"]: (one["state"], one["translation"]) for one in lines if one["state"] != "translated"
    }


def retype(game, name, source, text):
    game.write(name, re.sub(rf"Maschine \d+: {source}", text, game.read(name)))


@pytest.mark.parametrize("in_place", [False, True])
def test_json_with_several_locales(game, monkeypatch, fresh, in_place):
    game.configure(sources=["ui.json"], to=["fr"], in_place=in_place)
    texts = {"a": {"en": "Open", "de": "Auf"}, "b": {"en": "Close"}, "c": {"en": "Wait", "de": "Warte"}}
    game.write("ui.json", json.dumps(texts))
    folder = "" if in_place else "translations/"
    with as_plain_json(game, monkeypatch):
        game("translate")
        game("approve", "a.en", "--locale", "fr", "--text", "Ouvre")
        game("export")
    retype(game, f"{folder}fr/ui.json", "Close", "Ferme")
    assert upgrade(game, fresh) == {"Open": ("approved", "Ouvre"), "Close": ("approved", "Ferme")}
    assert not game.asked
    assert json.loads(game.read(f"{folder}ui.json"))["b"] == {"en": "Close", "fr": "Ferme"}


@pytest.mark.parametrize("folder", ["data", "maps"])
def test_rpg_maker(game, monkeypatch, fresh, folder):
    game.configure(sources=[folder], to=["fr"])
    ferry, rope = message("The ferry leaves", "at dawn.", face="Ann"), message("Bring a rope", "and a lamp.")
    rest = message("Nobody reads", "these rows."), message("Farewell.", face="Ann"), choices("Stay here")
    game.write(f"{folder}/Map001.json", map_of(ferry, rope, *rest))
    game.write(f"{folder}/Items.json", json.dumps(ITEMS))
    with as_plain_json(game, monkeypatch):
        game("translate")
        game("approve", ROW.format(1), "--locale", "fr", "--text", "Le bac part")
        game("approve", ROW.format(4), "--locale", "fr", "--text", "Prends une corde")
        game("export")
        lamp = game.lines("fr")[ROW.format(5)]["translation"]
    retype(game, "translations/fr/Map001.json", "at dawn.", "demain.")
    retype(game, "translations/fr/Map001.json", "Farewell.", "Adieu.")
    retype(game, "translations/fr/Items.json", "Rope", "Corde")
    expected = {
        "The ferry leaves\nat dawn.": ("approved", "Le bac part\ndemain."),
        "Bring a rope\nand a lamp.": ("needs_review", f"Prends une corde\n{lamp}"),
        "Farewell.": ("approved", "Adieu."),
        "Rope": ("approved", "Corde"),
    }
    assert upgrade(game, fresh) == expected
    assert [run.source for run in game.last if not run.proposal] == ["Nobody reads\nthese rows."]
    export = game.read(f"translations/fr/{'data/' * (folder == 'data')}Map001.json")
    assert windows(export)[0] == ["Le bac part", "demain."]
    assert export.count('"Ann"') == 2
    assert (upgrade(game, False), game.asked) == (expected, [])


def test_a_static_id_that_was_taken_for_the_source(game, monkeypatch, fresh):
    game.configure(sources=["dialogue.pot"], to=["fr"])
    game.write("dialogue.pot", TEMPLATE)
    with monkeypatch.context() as earlier:
        earlier.setattr("cotton.formats.po.document.holds_dialogue", lambda _: False)
        game("translate")
        assert sorted(run.source for run in game.last) == ["DAWN", "GATE"]
        game("approve", "dialogue|GATE", "--locale", "fr", "--text", "La porte est close.")
        game("export")
    assert upgrade(game, fresh) == {"The gate is shut.": ("approved", "La porte est close.")}
    assert [run.source for run in game.last] == ["Come back at dawn."]
    game.replace("dialogue.pot", "is shut", "is open")
    game("translate", expect=3)
    assert game.lines("fr")["dialogue|GATE"]["stale"]
