"""An RPG Maker game, through exports, people's edits and patches."""

import json

import pytest

from cotton.formats import registry
from tests.cotton_services.test_sound_files import stored
from tests.support.rpgmaker import ITEMS, SYSTEM, command, map_of, message, windows

EXPORT = "translations/de/data/Map001.json"
FERRY = message(
    "The ferry leaves at dawn, and whoever is not", "on board by then stays here for the winter.", face="A"
)
LATE, BYE = message("Do not be late, stranger."), message("Farewell.")


@pytest.fixture
def game(game):
    game.configure(sources=["data/Map*.json", "data/System.json", "data/Items.json"])
    game.write("data/Map001.json", map_of(FERRY, LATE, BYE))
    game.write("data/System.json", json.dumps(SYSTEM))
    game.write("data/Items.json", json.dumps(ITEMS))
    game.write("data/Quests.json", '{"first": "Find the ferry"}')
    game("translate")
    return game


def rewrite(game, window, text, into=EXPORT):
    [row] = windows(game.read(EXPORT))[window]
    game.write(into, game.read(EXPORT).replace(json.dumps(row, ensure_ascii=False), json.dumps(text)))


def by_source(game):
    return {line["source"]: line for line in game.lines().values()}


def test_the_export_is_a_whole_folder_and_wrapping_is_no_edit(game):
    assert len(windows(game.read(EXPORT))[0]) > 2
    assert game.read("translations/de/data/Quests.json") == game.read("data/Quests.json")
    files, lines = game.files(), by_source(game)
    assert "Fit to ship" in game("export", "--strict").stdout
    game.lose_database()
    game("translate")
    assert not game.asked
    assert game.files() == files
    assert {(one["state"], one["translation"]) for one in game.lines().values()} == {
        ("translated", one["translation"]) for one in lines.values()
    }


def test_a_copy_follows_its_source_until_a_person_changes_it(game):
    game.write("data/Quests.json", "[1]")
    game("translate")
    assert game.read("translations/de/data/Quests.json") == "[1]"
    game.write("translations/de/data/Quests.json", "[2]")
    game.write("data/Quests.json", "[3]")
    game("export")
    assert game.read("translations/de/data/Quests.json") == "[2]"


@pytest.mark.parametrize("fresh", [False, True])
def test_an_edit_and_a_patch_in_the_same_week(game, fresh):
    rewrite(game, 1, "Komm nicht zu spät.")
    game.write("data/Map001.json", map_of(FERRY, command(230, 9), message("Listen."), LATE))
    if fresh:
        game.lose_database()
    game("translate")
    assert [run.source for run in game.last] == ["Listen."]
    assert windows(game.read(EXPORT))[2] == ["Komm nicht zu spät."]

    game.write("data/Map001.json", map_of(message("Do not be late, strangers."), FERRY))
    if fresh:
        game.lose_database()
    game("translate", expect=None)
    line = by_source(game)["Do not be late, strangers."]
    assert (line["translation"], line["stale"]) == ("Komm nicht zu spät.", True)
    assert windows(game.read(EXPORT))[0] == ["Komm nicht zu spät."]


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize("at", [0, 2, 3, 5])
def test_a_message_with_the_same_text_takes_nobodys_work(game, at, fresh):
    page = [message(text) for text in ("Ready?", "Yes.", "Tired?", "Yes.", "Then go.")]
    game.write("data/Map001.json", map_of(*page))
    game("translate")
    rewrite(game, 1, "Jawohl.")
    if at == 2:
        game("translate")
    rewrite(game, 3, "Leider.")
    keys = [key for key in game.lines() if key.startswith("event")]
    before = windows(game.read(EXPORT))
    game.write(
        "data/Map001.json", map_of(*page[:at], message("Cold?"), message("Yes."), message("Oh."), *page[at:])
    )
    if fresh:
        game.lose_database()
    game("translate")
    assert sorted(run.source for run in game.last) == ["Cold?", "Oh.", "Yes."]
    after = windows(game.read(EXPORT))
    assert after[:at] + after[at + 3 :] == before
    assert [key for key in game.lines() if key.startswith("event")][at + 3 :] == keys[at:]

    game.write("data/Map001.json", map_of(*page))
    if fresh:
        game.lose_database()
    game("translate")
    assert (game.asked, windows(game.read(EXPORT))) == ([], before)


def test_a_copy_of_last_weeks_export_is_imported_by_its_own_lines(game):
    rewrite(game, 2, "Leb wohl.", into="back/de/Map001.json")
    game.write("data/Map001.json", map_of(message("Listen."), FERRY, LATE, BYE))
    game("translate")
    game("import", "data/Map001.json", "back/de/Map001.json")
    approved = {
        source: one["translation"] for source, one in by_source(game).items() if one["state"] == "approved"
    }
    assert approved == {"Farewell.": "Leb wohl."}


def test_an_event_takes_its_translations_to_another_map(game):
    rewrite(game, 2, "Leb wohl.")
    (game.folder / "data/Map001.json").rename(game.folder / "data/Map002.json")
    game("translate")
    assert not game.asked
    assert windows(game.read(EXPORT.replace("001", "002")))[2] == ["Leb wohl."]


def test_a_description_is_wrapped_and_that_is_no_edit(game):
    source = "It holds a boat, a goat or a prisoner for a long time."
    game.replace("data/Items.json", "It holds.", source)
    game("translate")
    text = by_source(game)[source]["translation"]
    rows = json.loads(game.read("translations/de/data/Items.json"))[1]["description"].split("\n")
    assert (len(rows), " ".join(rows)) == (2, text)
    game.lose_database()
    game("translate")
    line = by_source(game)[source]
    assert (game.asked, line["state"], line["translation"]) == ([], "translated", text)


def test_plugin_text_is_counted(game):
    assert game.json("translate")["text_left"] == {"note tags": 1}
    assert "note tags (1)" in game("translate").stdout


def test_the_window_can_be_widened_at_no_cost(game):
    game.configure(sources=["data/Map001.json"], message_columns=[90, 80])
    game("translate")
    assert not game.asked
    assert len(windows(game.read(EXPORT))[0]) == 2


def test_the_exported_folder_is_checked_against_the_source_folder(game):
    (game.folder / "data/Quests.json").unlink()
    (game.folder / "translations/de/data/Quests.json").unlink()
    game.write("data/Troops.json", "[null]")
    report = game.json("check", "data", "translations/de/data")
    assert (report["checked"], report["unchecked"]) == (9, [])


def test_a_map_that_was_stored_as_plain_json_keeps_its_translations(game, monkeypatch):
    game.write("old/Map009.json", map_of(message("Ahoy.")))
    with monkeypatch.context() as earlier:
        earlier.setattr(
            registry.format_of, "__defaults__", ([one for one in registry.FORMATS if not one.recognizes],)
        )
        earlier.setattr("cotton.formats.json.document.game_data", lambda *_: "")
        game("translate", "old/Map009.json")
    [text] = [run.text for run in game.last if run.source == "Ahoy."]
    assert windows(json.dumps(stored(game, "old/Map009.json"))) == [[text]]


def test_a_compared_name_must_be_translated_as_the_name(game):
    game.write("data/Map002.json", map_of(command(320, 1, "Captain"), command(111, 4, 1, 1, "Captain")))
    game("translate")
    game.write(
        "translations/de/data/Map002.json", map_of(command(320, 1, "Kapitän"), command(111, 4, 1, 1, "Chef"))
    )
    assert [one["problem"] for one in game.json("export", "--strict", expect=3)["problems"]] == [
        "compared_name"
    ]
    game.replace("translations/de/data/Map002.json", "Chef", "Kapitän")
    game("export", "--strict")
