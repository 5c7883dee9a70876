"""Connecting to Postgres and running statements."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager

import psycopg
import sqlalchemy as sa
from psycopg import sql
from pydantic_core import to_json
from sqlalchemy.engine import AdaptedConnection
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from cotton.errors import InputError
from db import driver
from db.migrations import migrate

Connection = AsyncConnection
Database = AsyncEngine
Row = driver.Row
# Errors after which the same work may well succeed: Postgres is away, busy, or chose it in a deadlock.
UNREACHABLE = (sa.exc.OperationalError, sa.exc.TimeoutError)

if sys.platform == "win32":
    # psycopg cannot work on Windows' default event loop.
    asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())

# Planning costs Postgres more than most of a worker's statements do. psycopg would keep only 100 plans.
_PREPARE_AFTER, _MOST_PREPARED = 2, 500


def as_json(value: object) -> str:
    """Dataclasses, models and containers as text, for `CAST(:value AS jsonb)`."""
    return to_json(value).decode()


def pool(url: sa.URL, size: int, *, overflow: int) -> Database:
    engine = create_async_engine(
        url,
        pool_size=size,
        max_overflow=overflow,
        pool_timeout=120,
        # The connections that are used most have their statements prepared.
        pool_use_lifo=True,
        # Errors are logged and reach histories, where script text must not.
        hide_parameters=True,
        connect_args={"connect_timeout": 10, "client_encoding": "utf8"},
    )

    @sa.event.listens_for(engine.sync_engine, "connect")
    def _(connection: AdaptedConnection, _record: object) -> None:
        connection.driver_connection.prepare_threshold = _PREPARE_AFTER
        connection.driver_connection.prepared_max = _MOST_PREPARED

    # For commits, which do not go through the driver module.
    @sa.event.listens_for(engine.sync_engine, "handle_error")
    def _(context: sa.engine.ExceptionContext) -> None:
        driver.tell_watchers(engine.sync_engine, context.original_exception)

    return engine


def spare_pool(database: Database, size: int) -> Database:
    """Connections that the database's other work cannot use up. Its watchers hear of their errors too."""
    spare = pool(database.url, size, overflow=0)
    driver.watchers[spare.sync_engine] = driver.watchers.setdefault(database.sync_engine, [])
    return spare


def is_disk_full(error: BaseException) -> bool:
    return isinstance(getattr(error, "orig", error), psycopg.errors.DiskFull)


def on_disk_full(database: Database, notify: Callable[[], None]) -> None:
    """Calls `notify` for every statement that fails for want of space, whoever deals with the error."""

    def watch(error: BaseException) -> None:
        if is_disk_full(error):
            notify()

    driver.watchers.setdefault(database.sync_engine, []).append(watch)


@asynccontextmanager
async def open_database(url: str) -> AsyncIterator[Database]:
    """A pool on a database that is migrated to the current schema."""
    try:
        address = sa.make_url(url).set(drivername="postgresql+psycopg")
    except (sa.exc.ArgumentError, ValueError):
        remedy = "Give one such as postgresql://USER:PASSWORD@HOST:5432/cotton."
        raise InputError("COTTON_DATABASE_URL is not a URL", remedy) from None
    engine = pool(address, 15, overflow=0)
    try:
        async with engine.begin() as conn:
            await conn.run_sync(migrate)
        yield engine
    finally:
        await engine.dispose()


@asynccontextmanager
async def snapshot(database: Database) -> AsyncIterator[Connection]:
    """For a read of several statements that must agree. It sees one moment, whatever commits meanwhile."""
    async with database.connect() as conn:
        yield await conn.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)


@asynccontextmanager
async def reading(database: Database) -> AsyncIterator[Connection]:
    """For a worker's reads that need not agree with each other.

    It spares a transaction's round trips, and the rollback at which psycopg forgets what it has prepared.
    """
    async with database.connect() as conn:
        yield await conn.execution_options(isolation_level="AUTOCOMMIT")


async def execute(conn: Connection, statement: str, /, **values: object) -> int:
    """Runs a statement and returns the number of rows that it changed."""
    return await driver.count(conn, statement, values)


async def fetch_all(conn: Connection, statement: str, /, **values: object) -> Sequence[Row]:
    return await driver.rows(conn, statement, values)


async def fetch_one(conn: Connection, statement: str, /, **values: object) -> Row:
    row = await fetch_optional(conn, statement, **values)
    if row is None:
        raise sa.exc.NoResultFound("The statement gave no row.")
    return row


async def fetch_optional(conn: Connection, statement: str, /, **values: object) -> Row | None:
    rows = await driver.rows(conn, statement, values)
    if len(rows) > 1:
        raise sa.exc.MultipleResultsFound("The statement gave several rows.")
    return rows[0] if rows else None


async def ping(database: Database) -> None:
    """Raises unless Postgres answers."""
    async with database.connect() as conn:
        await execute(conn, "SELECT 1")


async def allocate_ids(conn: Connection, table: str, count: int) -> list[int]:
    """Ascending ids for rows that `copy_rows` is about to insert."""
    if not count:
        return []
    row = await fetch_one(
        conn,
        """WITH s AS MATERIALIZED (SELECT CAST(pg_get_serial_sequence(:name, 'id') AS regclass) AS seq)
           SELECT array(SELECT nextval(seq) FROM s, generate_series(1, :count)) AS ids""",
        name=table,
        count=count,
    )
    return sorted(row.ids)


async def copy_rows(
    conn: Connection, table: str, columns: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Bulk insert inside the connection's transaction."""
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    statement = sql.SQL("COPY {} ({}) FROM STDIN").format(sql.Identifier(table), names)
    async with driver.cursor(conn) as cursor, cursor.copy(statement) as copy:
        for row in rows:
            await copy.write_row(row)
