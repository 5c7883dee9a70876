"""Exports that come back to a checkout, and files that lose their text."""

import json
import shutil

import pytest

from cotton.engine.pseudo import looks_pseudo
from tests.cotton_services.test_people import facts

EXPORT = "translations/script.csv"


def states_of(game):
    return {key: facts(line) for key, line in game.lines().items()}


def test_no_copy_of_any_age_changes_a_line_and_the_way_back_is_named(translated):
    game, copies = translated, [translated.read(EXPORT)]
    for text in ("Das Tor steht offen.", "Das Tor ist offen."):
        game("approve", "gate", "--text", text)
        game("translate", "--redo", "--state", "translated")
        copies.append(game.read(EXPORT))
    before, first = states_of(game), game.paid[0].text
    game.write("returned.csv", copies[0])
    assert game.json("import", "script.csv", "returned.csv")["found"]["outdated"] == 3
    for copy in copies[:2]:
        game.write(EXPORT, copy)
        said = game("export").stdout
        assert (states_of(game), game.read(EXPORT)) == (before, copies[-1])
    assert "approve KEY --locale L --text" in said and "gate  de  outdated: Das Tor steht offen." in said

    game("approve", "gate", "--text", first)
    game("export")
    assert game.table()["gate"]["de"] == first

    game.lose_database()
    game.write(EXPORT, copies[0])
    game("export")
    assert [states_of(game)[key][:2] for key in ("lamp", "boat")] == [("translated", "machine")] * 2


def test_an_edit_in_an_old_copy_is_a_conflict_only_where_its_editor_missed_something(game):
    game.configure()
    game.script(corrected="Gate", reworded="Lamp", redone="Boat", untouched="Bell")
    game("translate")
    old = game.read(EXPORT)
    game("approve", "corrected", "--text", "Tor")
    game.replace("script.csv", "Lamp", "Candle")
    game("translate", "--redo", "--state", "translated")
    game.write(EXPORT, old)
    for key in ("corrected", "reworded", "redone"):
        game.edit(key, f"Neu {key}")
    result = game.json("export", expect=3)
    assert [[one["key"] for one in result[kind]] for kind in ("conflicts", "outdated")] == [
        ["corrected", "reworded"],
        ["untouched"],
    ]
    lines = game.lines()
    assert (lines["corrected"]["translation"], lines["corrected"]["proposal"]) == ("Tor", "Neu corrected")
    assert facts(lines["redone"]) == ("approved", "human", "Neu redone")


def test_an_old_out_folder_with_its_record_does_not_undo_a_correction(translated):
    game = translated
    game("approve", "gate", "--text", "Das Tor steht offen.")
    game("export")
    game("export", "--out", "build")
    game("approve", "gate", "--text", "Das Tor ist offen.")
    game("export")
    game.lose_database()
    game("export", "--out", "build")
    assert game.table("build/script.csv")["gate"]["de"] == "Das Tor ist offen."


def test_a_copy_from_before_keys_were_renumbered_is_no_edit(game):
    tips = ["Keep left.", "Mind the gap.", "Never swim."]
    game.configure(sources=["en.json"])
    game.write("en.json", json.dumps({"tips": tips}))
    game("translate")
    old = game.read("translations/de.json")
    game.write("en.json", json.dumps({"tips": ["Look up.", *tips]}))
    game("translate")
    before = states_of(game)
    game.write("translations/de.json", old)
    game("export")
    assert states_of(game) == before


def test_a_pseudo_export_is_nobodys_work_even_while_the_lines_hold_it(game):
    game.configure()
    game.script(gate="The gate is open.")
    [path] = game.json("translate", "--model", "pseudo", expect=None)["files"]
    shutil.copy(game.folder / path, game.folder / EXPORT)
    assert looks_pseudo(game.table()["gate"]["de"])
    game("translate")
    assert (game.asked, states_of(game)["gate"][:2]) == (["gate"], ("translated", "machine"))


def test_importing_a_review_queue_or_an_export_saved_on_windows_approves_nothing(game):
    game.configure()
    game.script(gate="The gate\nis open.", lamp="Light the lamp.")
    game.failing = {"lamp"}
    game("translate", expect=3)
    before = states_of(game)
    game("export", "--review", "de.xlsx")
    game("import", "script.csv", "de.xlsx", "--locale", "de", expect=2)
    game.write("windows.csv", game.read(EXPORT).replace("\n", "\r\n"))
    game("import", "script.csv", "windows.csv")
    assert states_of(game) == before


@pytest.mark.parametrize("lost", [False, True])
def test_a_file_is_emptied_only_when_confirmed(game, lost):
    game.configure(sources=["script.csv", "menu.csv"])
    game.script(gate="Gate", lamp="Lamp")
    game.script("menu.csv", start="Start")
    game("translate")
    game.write("script.csv", "key,text\n")
    before = game.files()
    if lost:
        game.lose_database()
    assert "script.csv loses 2 of its 2 segments" in game("translate", "--dry-run").stdout
    for command in (["translate"], ["translate", "script.csv"], ["export"]):
        assert "--yes" in game(*command, expect=2).stderr
    assert game.files() == before
    game("translate", "--yes")
    game("export")
    assert (list(game.lines()), game.table()) == (["start"], {})


def test_an_export_to_another_folder_says_what_the_usual_one_held(translated):
    game, old = translated, translated.read(EXPORT)
    game("approve", "gate", "--text", "Das Tor steht offen.")
    game("export")
    game.write(EXPORT, old)
    game.script(gate="The gate is open.")
    result = game.json("export", "--out", "build")
    assert [one["key"] for one in result["outdated"]] == ["gate"]
    assert result["removals"] == [{"file": "script.csv", "removed": 2, "total": 3, "emptied": False}]
    assert result["patch"]["removed"] == 2
