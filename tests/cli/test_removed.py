"""A checkout that still has what someone removed in the review app."""

import asyncio

import pytest

from cotton_services import withdrawing
from db.connection import open_database


async def remove(url):
    async with open_database(url) as database, database.begin() as conn:
        await withdrawing.remove_file(conn, "game", "shop.csv", actor="pia")
        await withdrawing.remove_locale(conn, "game", "fr", actor="pia")


@pytest.mark.parametrize("command", ["translate", "export"])
def test_a_command_says_what_it_brings_back(game, command):
    game.script(gate="The gate is open.")
    game.script("shop.csv", buy="Buy a lamp.")
    game.configure(sources=["script.csv", "shop.csv"], to=["de", "fr"])
    game("translate")
    asyncio.run(remove(game.database_url))

    for said in (game("translate", "--dry-run").stderr, game(command, "--json").stderr):
        assert "pia removed the file shop.csv" in said and "pia removed the locale fr" in said

    assert set(game.lines("fr")) == {"gate", "buy"}
    assert "removed" not in game(command).stderr
