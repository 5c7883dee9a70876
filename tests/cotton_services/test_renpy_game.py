"""A Ren'Py game with its scripts, week by week."""

import asyncio

import pytest

from cotton_services import register
from db.connection import open_database
from db.script import projects
from tests.support.renpy import block, strings

TL = "game/tl/german/script.rpy"
SCRIPT = """define m = Character(_("Mira"))
label dock:
    m "Welcome too the harbor."
    menu:
        "Sail at once":
            m "Nobody sails tonight."
"""
WELCOME, FIXED = 'm "Welcome too the harbor."', 'm "Welcome to the harbor."'
REST = block("dock", 'm "Nobody sails tonight."') + strings("Mira", "Sail at once")


@pytest.fixture
def novel(game):
    game.configure(sources=["game/tl/german"], in_place=True)
    game.write("game/script.rpy", SCRIPT)
    game.write(TL, block("dock", WELCOME) + REST)
    return game


def line(game, start, locale="de"):
    [found] = (one for one in game.lines(locale).values() if one["source"].startswith(start))
    return found


def speakers(game):
    return {speaker for (speaker,) in game.sql("SELECT speaker FROM segments")}


def fix_typo(game):
    game.replace("game/script.rpy", WELCOME, FIXED)
    game.write(TL, game.read(TL) + block("dock", FIXED))


def test_reading_the_scripts_gives_context_and_makes_nothing_stale(novel):
    (novel.folder / "game/script.rpy").unlink()
    novel("translate")
    assert speakers(novel) == {"m", ""}
    novel.write("game/script.rpy", SCRIPT)
    novel("translate")
    assert novel.asked == []
    assert novel.sql("SELECT text, speaker, scene, note FROM segments ORDER BY position") == [
        ("Welcome too the harbor.", "Mira", "dock", ""),
        ("Sail at once", "", "dock", 'A menu choice, in answer to Mira: "Welcome too the harbor."'),
        ("Nobody sails tonight.", "Mira", "dock", 'Follows the choice "Sail at once".'),
        ("Mira", "", "", "A character's name."),
    ]
    novel("export", "--strict")


def test_a_cast_sheet_may_go_on_naming_the_variable(novel):
    novel.write("cast.csv", "speaker,gender\nm,female\n")
    novel("translate", "--cast", "cast.csv")
    assert speakers(novel) == {"m", ""}


def test_a_changed_script_is_told_and_stops_a_release(novel):
    assert novel.json("translate")["notices"] == []
    novel.replace("game/script.rpy", WELCOME, FIXED)
    [notice] = novel.json("translate")["notices"]
    assert (notice["file"], notice["key"], notice["problem"]) == (
        "game/script.rpy",
        "line 3",
        "changed_script",
    )
    assert "renpy . translate german" in novel("export", "--strict", expect=3).stdout


@pytest.mark.parametrize("lost", [False, True])
def test_a_persons_text_follows_a_typo_fix_and_the_orphan_goes(novel, lost):
    novel.configure(sources=["game/tl/german"], in_place=True, to=["de", "ja"])
    novel("translate")
    for locale, text in (("de", "Willkommen."), ("ja", "ようこそ。")):
        novel("approve", line(novel, "Welcome")["key"], "--locale", locale, "--text", text)
    novel("export")
    fix_typo(novel)
    if lost:
        novel.lose_database()
    novel("translate", expect=3)
    assert [(run.source, run.proposal) for run in novel.last] == [("Welcome to the harbor.", True)] * 2
    assert 'm "Willkommen."' in novel.read(TL)
    assert 'm "ようこそ。"' in novel.read("game/tl/japanese/script.rpy")
    assert "Welcome too" not in novel.read(TL) + novel.read("game/tl/japanese/script.rpy")


def test_an_orphan_from_before_cotton_is_offered_to_its_successor(novel):
    novel.write(TL, block("dock", WELCOME, 'm "Willkommen."') + REST)
    fix_typo(novel)
    for _ in range(2):
        novel("translate", expect=None)
        offered = line(novel, "Welcome")
        assert (offered["translation"], offered["state"]) == ("Willkommen.", "needs_review")
        novel.lose_database()


def test_a_stored_file_is_read_as_it_was_registered(novel):
    novel.configure(sources=["game/tl/german"])
    fix_typo(novel)
    novel("translate")

    async def stored():
        async with open_database(novel.database_url) as database, database.connect() as conn:
            return await register.stored_sources(conn, (await projects.find(conn, "game")).id, ["de"])

    [source] = asyncio.run(stored())
    assert [(one.text[:10], one.speaker) for one in source.entries[:2]] == [
        ("Welcome to", "Mira"),
        ("Sail at on", ""),
    ]
    assert len(source.entries) == 4
    assert source.entries[0].as_stated().speaker == "m"


def test_a_pair_that_would_be_there_twice_is_refused(novel):
    novel.write("game/tl/japanese/names.rpy", strings(("Mira", "ミラ"), language="japanese"))
    assert "names.rpy, line 4" in novel("translate", "--to", "ja", expect=2).stderr
