"""A game's font, from cotton.toml to the model's next turn, a reviewer's edit and the release."""

import asyncio

import pytest

from cotton_services import decisions
from cotton_services.wrapping import Wrapped, wrapped
from db.connection import open_database
from tests.support.fonts import LATIN, opentype, text_bmfont

BOX = {"font": "ui.ttf", "font_size": 10, "max_width": 200, "max_lines": 2}


def set_up(game, **box):
    game.write("ui.ttf", opentype())
    game.configure(**BOX | box)
    game.script(gate="The gate is open.")


def problems(game):
    found = game.json("export", "--strict", expect=None)["problems"]
    return [one["detail"].partition(":")[0] for one in found]


def with_line(game, act):
    async def run():
        async with open_database(game.database_url) as database:
            return await act(database, game.sql("SELECT id FROM lines")[0][0])

    return asyncio.run(run())


def test_each_turn_is_told_what_to_change(live_game, standin):
    set_up(live_game)
    texts = iter(
        ["Das Tor ist geöffnet.", "Das Tor, von dem wir sprachen, steht nun offen.", "Es ist offen."]
    )
    standin.translate = lambda line, task: next(texts)

    live_game("translate")

    first, second, third = (request.lines[0] for request in standin.asked("translate"))
    assert first["max_lines"] == 2
    assert "has no `ö`" in str(second["critique"])
    assert "wraps to 3 lines of 200 px and the limit is 2. `offen.` does not fit" in str(third["critique"])
    assert len(standin.asked("judge")) == 1 and live_game.table()["gate"]["de"] == "Es ist offen."


def test_a_reviewer_needs_no_checkout_to_be_checked_and_to_see_the_rows(game):
    set_up(game)
    game("translate")
    (game.folder / "ui.ttf").unlink()

    async def review(database, line_id):
        with pytest.raises(decisions.ChecksFailed, match="missing_glyph"):
            await decisions.approve(database, line_id, actor="ada", text="Es ist geöffnet.")
        await decisions.approve(database, line_id, actor="ada", text="Das alte Tor steht nun offen.")
        async with database.connect() as conn:
            return await wrapped(conn, line_id), await wrapped(conn, line_id, "Offen.")

    stored, draft = with_line(game, review)
    assert stored == Wrapped([("Das alte Tor steht", 180), ("nun offen.", 100)], 10, 200, 2)
    assert draft.rows == [("Offen.", 60)]


def test_a_font_makes_no_line_stale_and_the_release_is_held_to_the_current_one(game):
    game.configure()
    game.script(gate="The gate is open.")
    game("translate")
    game.edit("gate", "Es ist geöffnet.")
    assert problems(game) == []

    set_up(game)
    assert problems(game) == ["missing_glyph"]
    game("translate", expect=None)
    assert game.asked == []

    # Nothing but the font has changed, and the stored copy follows.
    game.write("ui.ttf", opentype(LATIN | {"ö": 10}))
    game("translate")
    with_line(
        game, lambda database, line_id: decisions.approve(database, line_id, actor="ada", text="Schön.")
    )
    assert problems(game) == []

    game.configure()
    (game.folder / "ui.ttf").unlink()
    game.edit("gate", "Süß.")
    assert problems(game) == []


def test_a_line_has_its_own_width_and_a_patch_changes_it(game):
    set_up(game)
    row = {"key": "gate", "text": "Gate", "max_lines": 1}
    game.write_table("script.csv", [row | {"Max width": 400}])
    game("translate")
    assert problems(game) == []
    game.write_table("script.csv", [row | {"Max width": 50}])
    assert problems(game) == ["max_width"]
    assert game.sql("SELECT max_width FROM segments") == [(50,)]


def test_a_width_that_no_font_goes_with_is_reported(game):
    game.configure()
    game.write_table("script.csv", [{"key": "gate", "text": "Gate", "max_width": 50, "de": "Tor"}])
    assert [one["problem"] for one in game.json("translate")["notices"]] == ["unmeasured_width"]
    for command in (["check", "script.csv"], ["translate"], ["export", "--strict"]):
        result = game(*command)
        assert "max_width column is not checked" in result.stdout + result.stderr, command


@pytest.mark.parametrize(
    ("box", "said"),
    [
        ({"font": "gone.ttf"}, "gone.ttf"),
        ({"font": "script.csv"}, "no font that Cotton reads"),
        ({"font": []}, "max_width is set, but no font for de"),
        ({"font_size": 0}, "font_size"),
    ],
)
def test_a_box_that_cannot_be_measured_is_refused_before_anything_is_paid_for(game, box, said):
    set_up(game, **box)
    assert said in game("translate", expect=2).stderr and game.paid == []


def test_the_charset_has_what_is_drawn_and_the_source_of_lines_that_fall_back(game):
    game.configure(to=["de", "fr"], markup="unity+braces")
    game.script(gate="<b>Go</b> {0}", lamp="Zap")
    game.failing = {"lamp"}
    game("translate", expect=None)
    game.edit("gate", "<b>Tür</b> {0}")
    game.edit("gate", "<b>Va</b>\u202f{0}", "fr")

    assert game.json("export", "--charset")["charset"] == {"de": " TZaprü", "fr": "VZap\u202f"}
    assert game("export", "--charset").stdout == "de:  TZaprü\nfr: VZap\u202f\n"
    alone = game("export", "--charset", "--locale", "de")
    assert alone.stdout == " TZaprü\n" and "Exported 1 of 2" in alone.stderr


def test_check_takes_a_font_its_fallbacks_and_a_box_from_flags(game):
    game.write("ui.ttf", opentype())
    game.write("more.fnt", text_bmfont({"ü": 30}))
    game.write_table("script.csv", [{"key": "door", "text": "Door", "de": "Tür zu"}])

    def found(*flags):
        report = game.json("check", "script.csv", "--font", "ui.ttf", *flags, expect=None)
        return [one["check"] for one in report["findings"]]

    box = ("--font", "more.fnt", "--font-size", 10, "--max-width")
    assert found() == ["missing_glyph"]
    assert found(*box, 80) == found(*box, 50, "--max-lines", 2) == []
    assert found(*box, 79) == ["max_width"]
    assert (
        "no font_size" in game("check", "script.csv", "--font", "ui.ttf", "--max-width", 9, expect=2).stderr
    )


def test_an_edit_made_while_a_batch_runs_is_checked_with_the_stored_font(live_game, standin):
    set_up(live_game)
    standin.translate = lambda line, task: "Es ist offen."
    live_game("translate")
    live_game.script(gate="The gate is open.", lamp="Light the lamp.")

    def translate(line, task):
        live_game.edit("gate", "Es ist geöffnet.")
        return "Mach Licht."

    standin.translate = translate
    live_game("translate", expect=None)

    [(findings,)] = live_game.sql("SELECT findings FROM lines WHERE text = 'Es ist geöffnet.'")
    assert [one["check"] for one in findings] == ["missing_glyph"]
    assert live_game.table()["lamp"]["de"] == "Mach Licht."
