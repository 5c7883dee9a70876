"""An Ink game, through exports, people's edits and patches."""

import pytest

from tests.support.ink import STATE, STORY

SOURCE, EXPORT = "story/main.ink", "translations/de/story/main.ink"


@pytest.fixture
def game(game):
    game.configure(sources=["story"])
    for name, text in STORY.items():
        game.write(f"story/{name}", text)
    game("translate")
    return game


def line(game, source):
    [found] = (one for one in game.lines().values() if one["source"] == source)
    return found


def rewrite(game, source, text):
    game.replace(EXPORT, line(game, source)["translation"], text)


def test_every_file_is_copied_and_a_fresh_machine_pays_nothing(game):
    assert game.read("translations/de/story/parts/state.ink") == STATE
    assert "Fit to ship" in game("export", "--strict").stdout
    files = game.files()
    game.lose_database()
    game("translate")
    assert not game.asked
    assert game.files() == files
    assert {one["state"] for one in game.lines().values()} == {"translated"}


@pytest.mark.parametrize("fresh", [False, True])
def test_an_edit_and_a_patch_in_the_same_week(game, fresh):
    rewrite(game, "You are late, {name}.", "Zu spät, {name}.")
    game.replace(SOURCE, "Mira:", "Rain falls.\nMira:")
    game.replace(SOURCE, "{&A gull cries.||The bell rings.}", "{&A gull cries.||}")
    if fresh:
        game.lose_database()
    game("translate")
    assert [run.source for run in game.last] == ["Rain falls."]
    assert "\nMira: Zu spät, {name}. //" in game.read(EXPORT)
    assert [one["translation"] for one in game.lines().values() if one["state"] == "approved"] == [
        "Zu spät, {name}."
    ]

    game.replace(SOURCE, "You are late,", "You are so late,")
    if fresh:
        game.lose_database()
    game("translate", expect=None)
    reworded = line(game, "You are so late, {name}.")
    assert (reworded["translation"], reworded["stale"]) == ("Zu spät, {name}.", True)
    assert "\nMira: Zu spät, {name}. //" in game.read(EXPORT)


def test_a_persons_text_whose_variable_is_gone_is_kept_but_not_written(game):
    rewrite(game, "You are late, {name}.", "Zu spät, {name}.")
    game.replace(SOURCE, "late, {name}", "late, {hero}")
    game("translate", expect=None)
    assert "\nMira: You are late, {hero}. //" in game.read(EXPORT)
    assert "Zu spät, {name}." in game("export", "--strict", expect=3).stdout
    game.lose_database()
    game("translate", expect=None)
    assert line(game, "You are late, {hero}.")["translation"] == "Zu spät, {name}."


def test_a_renamed_knot_in_a_renamed_file_keeps_its_translations(game):
    rewrite(game, "He spits.", "Er spuckt.")
    game.write("story/start.ink", game.read(SOURCE).replace("quay", "pier"))
    (game.folder / SOURCE).unlink()
    game("translate")
    assert not game.asked
    assert "- Er spuckt." in game.read(EXPORT.replace("main", "start"))


def test_without_a_configuration_a_file_without_text_is_still_exported(game):
    (game.folder / "cotton.toml").unlink()
    game.replace("story/parts/state.ink", "coins = 3", "coins = 4")
    game("export", "--project", "game")
    assert "coins = 4" in game.read("translations/de/story/parts/state.ink")


def test_init_finds_the_story_and_a_bare_translate_copies_it(game):
    (game.folder / "cotton.toml").unlink()
    assert game.json("init", "--to", "ja")["engine"] == "ink"
    game("translate")
    assert {name for name in game.files() if name.startswith("translations/ja/")} == {
        f"translations/ja/story/{name}" for name in STORY
    }
