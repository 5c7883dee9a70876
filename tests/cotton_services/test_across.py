"""Warnings across lines on translations that come from files."""

import asyncio
import random

from cotton_services.across import compare
from db.connection import open_database

STORED = "SELECT line_id, check_id, finding::text FROM findings_across ORDER BY 1, 2, 3"


def checks(game, key):
    return [finding["check"] for finding in game.json("show", key, "--locale", "de")["findings"]]


def test_imported_lines_are_compared_and_a_patch_or_a_returned_file_ends_the_warning(game):
    rows = [
        {"key": "a", "text": "Open the gate.", "de": "Öffne das Tor."},
        {"key": "b", "text": "Open the gate.", "de": "Mach das Tor auf."},
        {"key": "c", "text": "Open the gate.", "de": "Tor auf!"},
    ]
    game.write_table("script.csv", rows)
    game.configure()
    game("translate")
    assert [checks(game, key) for key in "abc"] == [[], ["inconsistent"], ["inconsistent"]]

    game("export", "--review", "queue.xlf", "--locale", "de", "--state", "approved")
    assert game.read("queue.xlf").count("The same source is `Öffne das Tor.`") == 2
    game.replace("queue.xlf", ">Öffne das Tor.</target>", ">Tor auf!</target>")
    game("import", "--review", "queue.xlf")
    assert [checks(game, key) for key in "abc"] == [[], ["inconsistent"], []]

    rows[0]["text"] = rows[2]["text"] = "Shut the gate."
    game.write_table("script.csv", rows)
    game("translate", expect=None)
    assert checks(game, "b") == []


def test_check_holds_a_file_against_the_cast_sheet(game):
    game.write("script.csv", "key,speaker,text,de\na,Bram,Come.,Kommen Sie.\nb,Bram,Are you?,Bist du es?\n")
    game.write("cast.csv", "speaker,de\nBram,Sie\n")
    game.configure(cast="cast.csv")
    assert [(f["key"], f["check"]) for f in game.json("check", "script.csv")["findings"]] == [
        ("b", "address")
    ]


def test_after_each_edit_the_findings_are_those_of_comparing_the_whole_locale(game):
    chance = random.Random(13)
    sources = [
        "Fire Rune",
        "Ice Rune",
        "Sword",
        "Shield",
        "Are you coming with us?",
        "The bridge fell at dawn.",
    ]
    texts = ["Feuerrune", "Eiszeichen", "Schwert", "Kommst du mit uns mit?", "Kommen Sie mit uns mit?"]
    rows = [
        {"key": f"k{n}", "speaker": "Bram", "listener": chance.choice(["Odo", "Pip"]), "text": source}
        | {"de": chance.choice(texts)}
        for n, source in enumerate(sources * 2)
    ]
    game.write_table("script.csv", rows)
    game.configure()
    game("translate")

    async def compare_all():
        async with open_database(game.database_url) as database, database.begin() as conn:
            await compare(conn, game.sql("SELECT id FROM projects")[0][0], {"de": []}, patched=True)

    seen = set()
    for _ in range(12):
        game("approve", chance.choice(rows)["key"], "--text", chance.choice(texts))
        found = game.sql(STORED)
        asyncio.run(compare_all())
        assert found == game.sql(STORED)
        seen |= {check for _, check, _ in found}
    assert seen == {"inconsistent", "same_name", "same_text", "term_drift", "address"}


def test_a_check_that_cannot_run_in_a_locale_is_said(game):
    game.write("script.csv", "key,text,gl\na,Come.,Vén.\nb,Go.,\n")
    game.configure(to=["gl", "de"])
    assert "wrong_language does not run for gl." in game("translate").stdout
    assert "does not run for gl." in game.json("check", "script.csv")["not_run"][0]
