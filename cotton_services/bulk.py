"""Approving many lines in one step, and undoing such a step."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from cotton.engine.states import Origin
from cotton.errors import InputError
from cotton_services.across import compare_lines
from cotton_services.decisions import Conflict, Seen, require_in_script, vet
from cotton_services.recording import Vetted, compared, store_approvals, take_back
from db.connection import Connection, Database, Row
from db.locks import lock_project
from db.script import bulk, deciding, decisions
from db.views import View


@dataclass(frozen=True, slots=True)
class Outcome:
    """By line id, the decisions that were made and why the others were not. `change` undoes them all."""

    change: int | None
    decided: Mapping[int, int]
    refused: Mapping[int, InputError]


class Left(View):
    id: str
    key: str
    locale: str


class Undone(View):
    """`left` has the lines that changed again since, and stay as they are."""

    undone: int
    left: list[Left]
    batch_ids: list[int]


@asynccontextmanager
async def changing(
    database: Database, project_id: int, line_ids: Sequence[int], *, approving: bool = False
) -> AsyncIterator[tuple[Connection, list[Row]]]:
    """One transaction on the lines. The checks across lines follow it, since they may take a whole locale."""
    changed = defaultdict(list)
    async with database.begin() as conn:
        if approving:
            await deciding.hold_lines(conn, project_id, line_ids)
        else:
            await lock_project(conn, project_id, shared=False)
        lines = await decisions.load_lines(conn, line_ids)
        yield conn, lines
        for old, new in zip(lines, await decisions.load_lines(conn, line_ids), strict=True):
            if compared(old) != compared(new):
                changed[old.locale].append(old.id)
    await compare_lines(database, project_id, changed)


def require_as_seen(line: Row, seen: Seen) -> None:
    require_in_script(line)
    if not seen.matches(line):
        raise Conflict(None)


async def approve_all(
    database: Database, project_id: int, seen: Mapping[int, Seen], *, actor: str
) -> Outcome:
    """Approves lines as they stand. One that has changed or fails a check does not hold up the others."""
    passed: list[Vetted] = []
    refused: dict[int, InputError] = {}

    def sort(lines: Sequence[Row]) -> None:
        for line in lines:
            try:
                require_as_seen(line, seen[line.id])
                passed.append(vet(line, line.text, Origin(line.origin or Origin.MACHINE), {}))
            except InputError as error:
                refused[line.id] = error

    async with changing(database, project_id, list(seen), approving=True) as (conn, lines):
        await asyncio.to_thread(sort, lines)
        if not passed:
            return Outcome(None, {}, refused)
        decided = {row.line_id: row.id for row in await store_approvals(conn, passed, actor, "")}
        scenes = {one.line.scene for one in passed}
        summary = f"Approved in {scene}" if len(scenes) == 1 and (scene := scenes.pop()) else "Approved"
        change = await bulk.create(
            conn, project_id, "approval", list(decided.values()), actor=actor, summary=summary
        )
    return Outcome(change, decided, refused)


async def undo(database: Database, project_id: int, change_id: int, *, actor: str) -> Undone:
    """Takes a bulk change back in one transaction. The caller starts the batches that the result names."""
    async with database.connect() as conn:
        line_ids = [one.line_id for one in await bulk.decisions_of(conn, change_id)]
    async with changing(database, project_id, line_ids) as (conn, _):
        change = await bulk.get(conn, project_id, change_id)
        if change is None:
            raise InputError(
                f"The project has no bulk change {change_id}", "Use the number that it was given."
            )
        in_force = await bulk.decisions_of(conn, change_id)
        if change.undone_by is not None or not in_force:
            raise InputError("That change has already been undone", "There is nothing left to take back.")
        able = [one for one in in_force if one.undoable]
        if not able:
            raise InputError(
                "Each of its lines has changed since, so nothing was undone", "Edit them instead."
            )
        rows = await take_back(conn, able, actor)
        await bulk.set_undone(conn, change_id, actor)
    return Undone(
        undone=len(rows),
        left=[Left(id=one.short_id, key=one.key, locale=one.locale) for one in in_force if not one.undoable],
        batch_ids=sorted({row.batch_id for row in rows if row.batch_id is not None}),
    )
