"""Changing many rows with one statement."""

from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager

from db.connection import Connection, copy_rows, execute


@asynccontextmanager
async def staged(
    conn: Connection, like: str, columns: Sequence[str], rows: Iterable[Sequence[object]]
) -> AsyncIterator[None]:
    """Puts the rows in a temporary table, `staged`, with those columns of the table `like`."""
    names = ", ".join(columns)
    await execute(conn, f"CREATE TEMPORARY TABLE staged AS SELECT {names} FROM {like} WITH NO DATA")
    await copy_rows(conn, "staged", columns, rows)
    await execute(conn, "ANALYZE staged")
    yield
    await execute(conn, "DROP TABLE staged")


def assignments(columns: Sequence[str], origin: str = "staged") -> str:
    return ", ".join(f"{column} = {origin}.{column}" for column in columns)
