"""Statements that run on the driver give SQLAlchemy's rows and errors."""

import asyncio

import pytest
from sqlalchemy import Row
from sqlalchemy.exc import DataError, MultipleResultsFound, NoResultFound

from db.connection import UNREACHABLE, execute, fetch_all, fetch_one, on_disk_full, ping, reading
from db.script.deciding import last_decision
from tests.support.processes import eventually_async

PREPARED = "SELECT count(*) FROM pg_prepared_statements WHERE statement = 'SELECT 41 + 1'"


async def test_a_row_has_names_and_a_value_stays_text(database):
    async with database.connect() as conn:
        row = await fetch_one(conn, "SELECT 7 % 4 AS rest, CAST(:said AS text) AS said", said="50% :off")
        assert isinstance(row, Row)
        assert (row, row.said, row._asdict()["rest"]) == ((3, "50% :off"), "50% :off", 3)
        with pytest.raises(NoResultFound):
            await fetch_one(conn, "SELECT WHERE false")
        with pytest.raises(MultipleResultsFound):
            await fetch_one(conn, "VALUES (1), (2)")
        with pytest.raises(DataError) as raised:
            await execute(conn, "SELECT 1 / 0, CAST(:said AS text)", said="a secret")
        assert "secret" not in str(raised.value)


async def test_only_a_commit_keeps_a_write_even_after_a_read_without_a_transaction(database):
    async with reading(database) as conn:
        await execute(conn, "SELECT 1")
    async with database.connect() as conn:
        await execute(conn, "INSERT INTO projects (name) VALUES ('kept')")
        await conn.commit()
        await execute(conn, "INSERT INTO projects (name) VALUES ('dropped')")
    async with reading(database) as conn:
        assert await fetch_all(conn, "SELECT name FROM projects") == [("kept",)]


async def test_statements_stay_prepared_through_reads_and_a_look_at_the_decisions(database):
    for _ in range(3):
        async with reading(database) as conn:
            await execute(conn, "SELECT 41 + 1")
    async with database.begin() as conn:
        await last_decision(conn, 1)
        held = "SELECT FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()"
        assert await fetch_all(conn, held) == []
        assert await fetch_one(conn, PREPARED) == (1,)


async def test_one_lost_connection_has_the_whole_pool_replaced(database):
    await asyncio.gather(*(ping(database) for _ in range(4)))
    async with database.connect() as conn:
        others = "pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        assert await execute(conn, f"SELECT pg_terminate_backend(pid, 60000) FROM {others}") >= 2
        with pytest.raises(UNREACHABLE):
            await execute(conn, "SELECT pg_terminate_backend(pg_backend_pid())")

    await asyncio.gather(*(ping(database) for _ in range(4)))


async def test_a_cancelled_statement_leaves_the_pool_in_order(database):
    async def sleep():
        async with database.begin() as conn:
            await execute(conn, "SELECT pg_sleep(600)")

    async def sleepers():
        async with reading(database) as conn:
            statement = "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
            return await execute(conn, f"{statement} AND datname = current_database()")

    task = asyncio.create_task(sleep())
    await eventually_async(sleepers)
    task.cancel()
    await asyncio.wait([task])

    assert task.cancelled()
    assert await sleepers() == 0


async def test_a_full_disk_is_told_although_the_error_is_caught(database):
    told = []
    on_disk_full(database, lambda: told.append("full"))
    async with database.connect() as conn:
        with pytest.raises(UNREACHABLE):
            await execute(conn, "DO $$ BEGIN RAISE disk_full; END $$")
    assert told == ["full"]
