"""`Fit to ship` is said only of files that the game can load."""

import asyncio
import json

from cotton.formats.json.document import Json
from cotton_services import export
from db.connection import open_database
from db.script import projects
from tests.cotton.formats.test_game_data import MAP


def stored(game, path):
    async def fetch():
        async with open_database(game.database_url) as database, database.begin() as conn:
            return await export.stored(conn, (await projects.find(conn, "game")).id, path, "de")

    return json.loads(asyncio.run(fetch())[1])


def test_strict_compares_the_written_file_with_its_source(game, monkeypatch):
    game.configure(sources=["en.json"])
    game.write("en.json", '{"gate": "The gate is open.", "limits": {"stack": 99}}')
    game("translate")
    assert "Fit to ship" in game("export", "--strict").stdout
    assert json.loads(game.read("translations/de.json"))["limits"] == {"stack": 99}

    game.replace("translations/de.json", "99", "50")
    assert "limits.stack  de  replaced_value: was 50" in game("export").stdout
    assert "99" in game.read("translations/de.json")

    write = Json._write
    monkeypatch.setattr(Json, "_write", lambda *given: write(*given).replace(b"99", b"1"))
    [problem] = game.json("export", "--strict", expect=3)["problems"]
    assert (problem["problem"], problem["key"]) == ("structure", "limits.stack")


def test_game_data_costs_nothing_until_its_text_fields_are_named(game):
    game.configure(sources=["harbor.json"])
    game.write("harbor.json", json.dumps(MAP))
    assert "RPG Maker data" in game("translate", expect=2).stderr
    assert not game.paid

    game("translate", "--text-fields", "displayName")
    assert game.asked == ["displayName"]
    expected = MAP | {"displayName": game.last[0].text}
    assert "Fit to ship" in game("export", "--strict").stdout
    assert json.loads(game.read("translations/de/harbor.json")) == stored(game, "harbor.json") == expected

    game.configure(sources=["harbor.json"], text_fields=["displayName", "*.note"])
    game("translate")
    assert game.asked == ["events.1.note"]


def test_game_data_that_is_already_stored_opens_but_is_not_fit_to_ship(game, monkeypatch):
    game.configure(sources=[])
    game.write("harbor.json", json.dumps(MAP))
    with monkeypatch.context() as lenient:
        lenient.setattr("cotton.formats.json.document.game_data", lambda *_: "")
        game("translate", "harbor.json")
    (game.folder / "harbor.json").unlink()
    assert stored(game, "harbor.json")["tilesetId"] == 1
    assert [one["problem"] for one in game.json("export", "--strict", expect=3)["problems"]] == ["game_data"]


def test_a_repeated_key_is_reported_by_every_command(game):
    game.configure()
    game.write("script.csv", "keys,en\nbuy,Buy a horse\nbuy,Sell a horse\n")
    assert "repeated_key: The key has different texts (at 2, 3)" in game("translate").stdout
    assert [one["key"] for one in game.json("translate")["repeated_keys"]] == ["buy"]
    assert {one["problem"] for one in game.json("export", "--strict", expect=3)["problems"]} == {
        "repeated_key"
    }
    [finding] = game.json("check", "translations/script.csv", expect=3)["findings"][:1]
    assert (finding["check"], finding["key"]) == ("repeated_key", "buy")

    game.write("en.json", '{"buy": "Buy a horse"}')
    game.write("de.json", '{"buy": "Pferd kaufen",\n"buy": "Pferd verkaufen"}')
    [finding] = game.json("check", "en.json", "de.json", expect=3)["findings"]
    assert (finding["check"], finding["file"], finding["row"]) == ("repeated_key", "de.json", 2)
    game("check", "en.json", "de.json", "--skip", "buy")
