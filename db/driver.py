"""Running statements on psycopg itself, inside SQLAlchemy's connections and transactions.

SQLAlchemy's own execution takes twice the CPU, and statements are most of a worker's work. Rows and errors
are still SQLAlchemy's.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import lru_cache
from typing import Any, cast
from weakref import WeakKeyDictionary

import psycopg
import sqlalchemy as sa
from cachetools import LRUCache
from psycopg.rows import RowMaker, no_result
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.ext.asyncio import AsyncConnection

Row = sa.Row[*tuple[Any, ...]]
# By engine, those who want to hear of every error, whoever deals with it.
watchers: WeakKeyDictionary[sa.Engine, list[Callable[[BaseException], None]]] = WeakKeyDictionary()

# For each connection.
_MOST_CURSORS = 60
# A cursor holds on to its last values, so one with a longer text or list is not kept.
_LONGEST_KEPT = 100_000
_DIALECT = DefaultDialect(paramstyle="pyformat")
_row_maker = lru_cache(maxsize=1024)(sa.result_tuple)


def tell_watchers(engine: sa.Engine, error: BaseException) -> None:
    for watcher in watchers.get(engine, ()):
        watcher(error)


@lru_cache(maxsize=1024)
def _for_driver(statement: str) -> bytes:
    return str(sa.text(statement).compile(dialect=_DIALECT)).encode()


def _rows(cursor: psycopg.AsyncCursor[Any]) -> RowMaker[Row]:
    if (result := cursor.pgresult) is None:
        return no_result
    names = tuple((result.fname(index) or b"").decode() for index in range(result.nfields))
    return cast(RowMaker[Row], _row_maker(names))


@asynccontextmanager
async def cursor(conn: AsyncConnection, statement: str = "") -> AsyncIterator[psycopg.AsyncCursor[Row]]:
    """A cursor that has run the `statement` before has its adapters ready, which saves a third of the CPU."""
    if not conn.in_transaction():
        await conn.begin()
    # Only connecting again needs the await, which would take a quarter of a short statement's time.
    raw = (
        await conn.get_raw_connection()
        if conn.invalidated
        else cast(sa.Connection, conn.sync_connection).connection
    )
    driver = cast(psycopg.AsyncConnection[Any], raw.driver_connection)
    if "cursors" not in raw.info:
        raw.info["cursors"] = LRUCache(_MOST_CURSORS)
    kept = raw.info["cursors"]
    one = kept.pop(statement, None) or driver.cursor(row_factory=_rows)
    try:
        yield one
    except psycopg.Error as error:
        tell_watchers(conn.sync_engine, error)
        if driver.closed:
            # Finding that out itself, SQLAlchemy replaces all of the pool's connections.
            with suppress(sa.exc.DBAPIError):
                await conn.exec_driver_sql("SELECT")
        raise sa.exc.DBAPIError.instance(
            None, None, error, psycopg.Error, connection_invalidated=driver.closed
        ) from error
    except (asyncio.CancelledError, KeyboardInterrupt):
        # The connection may be left in the middle of a COPY, where it cannot even roll back.
        await conn.invalidate()
        raise
    if statement:
        if one.pgresult:
            one.pgresult.clear()
        kept[statement] = one


def _to_keep(statement: str, values: Mapping[str, object]) -> str:
    sizes = (len(value) for value in values.values() if isinstance(value, str | bytes | list))
    return statement if sum(sizes) <= _LONGEST_KEPT else ""


async def count(conn: AsyncConnection, statement: str, values: Mapping[str, object]) -> int:
    async with cursor(conn, _to_keep(statement, values)) as one:
        return (await one.execute(_for_driver(statement), values)).rowcount


async def rows(conn: AsyncConnection, statement: str, values: Mapping[str, object]) -> Sequence[Row]:
    async with cursor(conn, _to_keep(statement, values)) as one:
        return await (await one.execute(_for_driver(statement), values)).fetchall()
