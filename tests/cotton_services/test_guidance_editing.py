"""Guidance that is edited without the checkout, and then meets the checkout's files."""

import asyncio

import pytest

from cotton.checkout.guidance_edits import Edit, export
from cotton.checkout.guidance_rows import Style
from cotton.guidance.cast import CastEntry
from cotton.guidance.terms import Term
from cotton_services.guidance import editing
from cotton_services.withdrawing import remove_locale
from db.connection import open_database
from db.script import projects

LAMP, LIGHT = (Term("lantern", "de", (word,)) for word in ("Laterne", "Leuchte"))
HEADER = "term,locale,translation\n"


def on_database(game, work):
    async def run():
        async with open_database(game.database_url) as database:
            return await work(database)

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(run())


def edit(game, *edits, **options):
    return on_database(game, lambda database: editing.edit(database, "game", edits, actor="olga", **options))


def project(game):
    async def find(database):
        async with database.connect() as conn:
            return await projects.find(conn, "game")

    return on_database(game, find)


def stale(game):
    return sorted(key for key, line in game.lines().items() if line["stale"])


@pytest.fixture
def harbor(game):
    game.write("script.csv", "key,speaker,text\na,Ada,The lantern is out.\nb,Bo,A thief!\nc,Bo,Good night.\n")
    game.write("glossary.csv", f"{HEADER}lantern,de,Laterne\n")
    game.configure(glossary="glossary.csv")
    game("translate")
    return game


def test_the_preview_tells_what_the_next_command_redoes_and_for_how_much(harbor):
    edits = Edit(LAMP, LIGHT), Edit(after=CastEntry("Bo", "male")), Edit(after=Style("de", "Short."))
    preview = edit(harbor, *edits, dry_run=True)
    assert (preview.stale, stale(harbor)) == ({"de": 3}, [])

    edit(harbor, *edits)
    assert stale(harbor) == ["a", "b", "c"]
    inputs = harbor.sql("SELECT inputs, terms FROM lines ORDER BY id")
    assert harbor.json("translate", "--dry-run")["cost_usd"] == float(preview.redoing.cost_usd)
    assert "3 edits" in harbor("translate").stdout
    assert (harbor.asked, harbor.sql("SELECT inputs, terms FROM lines ORDER BY id")) == (
        ["a", "b", "c"],
        inputs,
    )
    assert project(harbor).guidance.styles == {"de": "Short."}
    assert len(harbor.json("translate")["unfiled_guidance"]) == 3
    assert harbor.asked == []


def test_edits_of_different_terms_both_hold_until_the_file_has_them_all(harbor):
    edit(harbor, Edit(LAMP, LIGHT))
    harbor.write("glossary.csv", f"{HEADER}lantern,de,Laterne\nthief,de,Dieb\n")
    harbor("translate")
    assert (harbor.asked, project(harbor).guidance.terms) == (
        ["a", "b"],
        (LIGHT, Term("thief", "de", ("Dieb",))),
    )

    harbor.write(*export(project(harbor).guidance, "glossary"))
    assert harbor.json("translate")["unfiled_guidance"] == []
    assert (harbor.asked, editing.unfiled(project(harbor))) == ([], [])
    harbor.replace("glossary.csv", "Leuchte", "Fackel")
    harbor("translate")
    assert project(harbor).guidance.terms[0].translations == ("Fackel",)


@pytest.mark.parametrize("command", ["translate", "export"])
def test_edits_of_one_term_stop_a_command_until_one_is_taken_back(harbor, command):
    edit(harbor, Edit(LAMP, LIGHT))
    harbor.replace("glossary.csv", "Laterne", "Fackel")
    files = harbor.files()
    refusal = " ".join(harbor(command, expect=2).stderr.split())
    assert "the term lantern in de is 'Fackel' in glossary.csv and 'Leuchte' in the app" in refusal
    assert (harbor.files(), project(harbor).guidance.terms) == (files, (LIGHT,))

    assert edit(harbor, Edit(LIGHT, LAMP)).restored == 1
    harbor(command, expect=None)
    assert project(harbor).guidance.terms[0].translations == ("Fackel",)


def test_a_sheet_that_the_checkout_names_only_later_does_not_wipe_the_apps(harbor):
    edit(harbor, Edit(after=CastEntry("Bo", "male")))
    harbor("translate")
    harbor.write("cast.csv", "speaker,gender\nAda,female\n")
    harbor("translate", "--cast", "cast.csv")
    assert [entry.speaker for entry in project(harbor).guidance.cast] == ["Ada", "Bo"]


def test_a_speaker_that_was_derived_makes_stale_what_a_command_would(game):
    game.write("story.ink", "=== gate ===\nAda: Who goes there?\nBo: A friend.\n-> END\n")
    game.configure(sources=["story.ink"])
    game("translate")
    effect = edit(game, Edit(after=CastEntry("Ada", "female")))
    inputs = game.sql("SELECT inputs FROM lines ORDER BY id")
    game("translate")
    assert (len(game.asked), game.sql("SELECT inputs FROM lines ORDER BY id")) == (
        sum(effect.stale.values()),
        inputs,
    )


def test_a_first_glossary_leaves_imported_work_alone(game):
    game.write("script.csv", "key,text,de\na,The lantern is out.,Die Laterne ist aus.\n")
    game.configure()
    game("translate")
    assert (edit(game, Edit(after=LAMP)).stale, stale(game)) == ({}, [])
    effect = edit(game, Edit(LAMP, LIGHT))
    assert (effect.stale, effect.protected) == ({"de": 1}, 1)


def test_a_removed_locale_is_neither_counted_nor_priced(harbor):
    async def remove(database):
        async with database.begin() as conn:
            await remove_locale(conn, "game", "fr", actor="olga")

    harbor("translate", "--to", "de,fr")
    on_database(harbor, remove)
    assert edit(harbor, Edit(after=CastEntry("Bo", "male"))).stale == {"de": 2}
