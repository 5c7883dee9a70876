"""Statements that run on the driver give SQLAlchemy's rows and errors."""

import asyncio
import tracemalloc

import pytest
from sqlalchemy import Row
from sqlalchemy.exc import DataError, MultipleResultsFound, NoResultFound

from db.connection import UNREACHABLE, execute, fetch_all, fetch_one, on_disk_full, ping, reading, spare_pool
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


async def test_a_statement_that_is_run_again_keeps_nothing_of_its_last_run(database):
    statement = "SELECT 6 / n FROM unnest(CAST(:numbers AS numeric[])) n WHERE CAST(:on AS text) IS NOT NULL"
    async with reading(database) as conn:

        async def quotients(numbers, on=True):
            return [row[0] for row in await fetch_all(conn, statement, numbers=numbers, on=on)]

        assert await quotients([1, 2]) == [6, 3]
        assert await quotients([]) == await quotients([1], on=None) == []
        assert await quotients([0.5], on="yes") == [12]
        with pytest.raises(DataError):
            await quotients([0])
        assert await quotients([-3 * 2**40, 3]) == [pytest.approx(0, abs=1e-9), 2]
        assert await asyncio.gather(quotients([1]), quotients([2])) == [[6], [3]]


async def test_a_connection_holds_on_to_no_long_value_and_no_rows(database):
    size = 5_000_000
    async with reading(database) as conn:
        tracemalloc.start()
        try:
            assert await fetch_one(conn, "SELECT length(CAST(:text AS text))", text="x" * size) == (size,)
            assert tracemalloc.get_traced_memory()[0] < size / 2
        finally:
            tracemalloc.stop()
        statement = "SELECT repeat('x', :size)"
        assert await fetch_one(conn, statement, size=size) == ("x" * size,)
        assert conn.info["cursors"][statement].pgresult.ntuples == 0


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


async def test_a_full_disk_at_a_spare_pools_commit_is_told_too(database):
    told, spare = [], spare_pool(database, 1)
    on_disk_full(database, lambda: told.append("full"))
    with pytest.raises(UNREACHABLE):
        async with spare.begin() as conn:
            for statement in (
                "CREATE TABLE notes (n int)",
                "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$",
                """CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON notes INITIALLY DEFERRED
                   FOR EACH ROW EXECUTE FUNCTION fail()""",
                "INSERT INTO notes VALUES (1)",
            ):
                await execute(conn, statement)
    await spare.dispose()
    assert told == ["full"]
