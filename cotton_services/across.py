"""Keeps a project's findings across lines up to date, for its review."""

import asyncio
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cache, partial

from cotton.checks.across import check_across, translated
from cotton.checks.address import address_of
from cotton.checks.findings import Finding
from cotton.guidance.cast import Cast
from db.connection import Connection, Database, Row, reading
from db.engine.batches import Batch
from db.locks import lock_comparison, lock_project, try_comparison
from db.reports import overview
from db.script import across

# Past this many changed lines, it is quicker to compare the whole locale.
_FEW = 100


async def compare(
    conn: Connection, project_id: int, changed: Mapping[str, Sequence[int]], *, patched: bool = False
) -> None:
    """`changed` has the ids of lines by locale. The caller holds the project's lock.

    After a patch the whole locale is compared, since nothing says which lines were related before it.
    """
    if not changed:
        return
    await lock_comparison(conn, project_id)
    cast = Cast(await overview.cast_sheet(conn, project_id))
    for locale, line_ids in changed.items():
        if patched or len(line_ids) > _FEW:
            rows = await across.of_locale(conn, project_id, locale)
            found = await asyncio.to_thread(_check, rows, cast)
            await across.forget_locale(conn, project_id, locale)
        else:
            rows = await across.related(conn, project_id, locale, line_ids)
            # For any other check, a row's fellows may be missing.
            every = await asyncio.to_thread(_check, rows, cast)
            found = [(row, finding) for row, finding in every if finding.check in row.checks]
            await across.forget(conn, line_ids, [(row.id, check) for row in rows for check in row.checks])
        await across.add(conn, found)


async def compare_decided(conn: Connection, line: Row) -> None:
    """Only a registration can be comparing meanwhile, and that looks at the line before it commits."""
    if await try_comparison(conn, line.project_id):
        await compare(conn, line.project_id, {line.locale: [line.id]})


async def compare_batch(database: Database, batch: Batch) -> None:
    async with reading(database) as conn:
        rows = await across.of_batches(conn, [batch.id])
    await compare_lines(database, batch.project_id, {row.locale: row.ids for row in rows})


async def compare_ended(database: Database, project_id: int, batch_ids: Sequence[int]) -> dict[int, Decimal]:
    """Compares those of the small batches that have no open run, and returns what each of them has spent."""
    async with reading(database) as conn:
        rows = await across.of_batches(conn, batch_ids)
    # A batch that a later command has joined may no longer be small.
    grown = {row.id for row in rows if len(row.ids) > _FEW}
    rows = [row for row in rows if row.ended and row.id not in grown]
    for locale in sorted({row.locale for row in rows}):
        ids = sorted({line_id for row in rows if row.locale == locale for line_id in row.ids})
        for at in range(0, len(ids), _FEW):
            await compare_lines(database, project_id, {locale: ids[at : at + _FEW]})
    return {row.id: row.spent_usd for row in rows}


async def compare_lines(database: Database, project_id: int, changed: Mapping[str, Sequence[int]]) -> None:
    """A transaction for each locale, so that a reviewer's decision never waits for them all."""
    for locale, line_ids in changed.items():
        async with database.begin() as conn:
            await lock_project(conn, project_id, shared=True)
            await compare(conn, project_id, {locale: line_ids})


def _check(rows: Sequence[Row], cast: Cast) -> list[tuple[Row, Finding]]:
    address = cache(partial(address_of, cast))
    lines = [translated(row, row.source, row.text, row.locale, address, str(row.file_id)) for row in rows]
    return [(rows[index], finding) for index, finding in check_across(lines)]
