"""Connecting to Postgres and running statements."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import Any, cast

import psycopg
import sqlalchemy as sa
from psycopg import sql
from pydantic_core import to_json
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from cotton.errors import InputError
from db.migrations import migrate

Connection = AsyncConnection
Database = AsyncEngine
Row = sa.Row[*tuple[Any, ...]]
# Errors after which the same work may well succeed: Postgres is away, busy, or chose it in a deadlock.
UNREACHABLE = (sa.exc.OperationalError, sa.exc.TimeoutError)

if sys.platform == "win32":
    # psycopg cannot work on Windows' default event loop.
    asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())

_statement = lru_cache(maxsize=1024)(sa.text)


def as_json(value: object) -> str:
    """Dataclasses, models and containers as text, for `CAST(:value AS jsonb)`."""
    return to_json(value).decode()


def pool(url: sa.URL, size: int, *, overflow: int) -> Database:
    return create_async_engine(
        url,
        pool_size=size,
        max_overflow=overflow,
        pool_timeout=120,
        # Errors are logged and reach histories, where script text must not.
        hide_parameters=True,
        connect_args={"connect_timeout": 10, "client_encoding": "utf8"},
    )


def is_disk_full(error: BaseException) -> bool:
    return isinstance(getattr(error, "orig", error), psycopg.errors.DiskFull)


def on_disk_full(database: Database, notify: Callable[[], None]) -> None:
    """Calls `notify` for every statement that fails for want of space, whoever deals with the error."""

    @sa.event.listens_for(database.sync_engine, "handle_error")
    def _(context: sa.engine.ExceptionContext) -> None:
        if is_disk_full(context.original_exception):
            notify()


@asynccontextmanager
async def open_database(url: str) -> AsyncIterator[Database]:
    """A pool on a database that is migrated to the current schema."""
    try:
        address = sa.make_url(url).set(drivername="postgresql+psycopg")
    except (sa.exc.ArgumentError, ValueError):
        remedy = "Give one such as postgresql://USER:PASSWORD@HOST:5432/cotton."
        raise InputError("COTTON_DATABASE_URL is not a URL", remedy) from None
    engine = pool(address, 10, overflow=5)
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


async def execute(conn: Connection, statement: str, /, **values: object) -> int:
    """Runs a statement and returns the number of rows that it changed."""
    return (await conn.execute(_statement(statement), values)).rowcount


async def fetch_all(conn: Connection, statement: str, /, **values: object) -> Sequence[Row]:
    return (await conn.execute(_statement(statement), values)).all()


async def fetch_one(conn: Connection, statement: str, /, **values: object) -> Row:
    return (await conn.execute(_statement(statement), values)).one()


async def fetch_optional(conn: Connection, statement: str, /, **values: object) -> Row | None:
    return (await conn.execute(_statement(statement), values)).one_or_none()


async def ping(database: Database) -> None:
    """Raises unless Postgres answers."""
    async with database.connect() as conn:
        await execute(conn, "SELECT 1")


async def allocate_ids(conn: Connection, table: str, count: int) -> list[int]:
    """Ascending ids for rows that `copy_rows` is about to insert."""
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
    driver = cast(psycopg.AsyncConnection[Any], (await conn.get_raw_connection()).driver_connection)
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    statement = sql.SQL("COPY {} ({}) FROM STDIN").format(sql.Identifier(table), names)
    try:
        async with driver.cursor() as cursor, cursor.copy(statement) as copy:
            for row in rows:
                await copy.write_row(row)
    except psycopg.OperationalError as error:
        # As any other statement would raise it.
        raise sa.exc.OperationalError(None, None, error) from None
    except (asyncio.CancelledError, KeyboardInterrupt):
        # The connection may be left in the middle of the COPY, where it cannot even roll back.
        await conn.invalidate()
        raise
