"""Drafts that were run without a checkout, and their rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import TypeAdapter

from cotton.drafting.proposals import Proposal
from db.connection import Connection, Row, as_json, copy_rows, execute, fetch_all, fetch_optional

Outcome = Literal["waiting", "accepted", "rejected"]


@dataclass(frozen=True, slots=True)
class DraftRow:
    """`by_model` is false for a candidate that code found and no model sorted."""

    id: int
    proposal: Proposal
    by_model: bool
    outcome: Outcome
    decided_by: str | None


_ROWS = TypeAdapter(list[DraftRow])


async def latest(conn: Connection, project_id: int) -> Row | None:
    statement = "SELECT * FROM drafts WHERE project_id = :id ORDER BY id DESC LIMIT 1"
    return await fetch_optional(conn, statement, id=project_id)


async def results(conn: Connection, project_id: int) -> list[object]:
    statement = "SELECT result FROM drafts WHERE project_id = :id AND result IS NOT NULL"
    return [row.result for row in await fetch_all(conn, statement, id=project_id)]


async def create(conn: Connection, project_id: int, batch_id: int | None, basis: str, *, actor: str) -> int:
    statement = """INSERT INTO drafts (project_id, batch_id, basis, actor)
                   VALUES (:id, :batch, :basis, :actor) RETURNING id"""
    [row] = await fetch_all(conn, statement, id=project_id, batch=batch_id, basis=basis, actor=actor)
    return int(row.id)


async def conclude(conn: Connection, draft_id: int, result: object) -> bool:
    """False if someone else has done so."""
    statement = (
        "UPDATE drafts SET result = CAST(:result AS jsonb), basis = '' WHERE id = :id AND result IS NULL"
    )
    return bool(await execute(conn, statement, id=draft_id, result=as_json(result)))


async def add_rows(conn: Connection, project_id: int, proposals: Sequence[Proposal], by_model: bool) -> None:
    added = ((project_id, as_json(one), by_model) for one in proposals)
    await copy_rows(conn, "draft_rows", ("project_id", "proposal", "by_model"), added)


async def delete_rows(conn: Connection, ids: Sequence[int]) -> None:
    statement = "DELETE FROM draft_rows WHERE id = ANY (CAST(:ids AS bigint[])) AND outcome = 'waiting'"
    await execute(conn, statement, ids=list(ids))


async def rows(conn: Connection, project_id: int) -> list[DraftRow]:
    statement = "SELECT * FROM draft_rows WHERE project_id = :id ORDER BY id"
    return _ROWS.validate_python([row._asdict() for row in await fetch_all(conn, statement, id=project_id)])


async def decide(conn: Connection, ids: Sequence[int], outcome: Outcome, *, actor: str) -> None:
    statement = """UPDATE draft_rows SET outcome = :outcome, decided_by = :actor
                   WHERE id = ANY (CAST(:ids AS bigint[]))"""
    await execute(conn, statement, ids=list(ids), outcome=outcome, actor=actor)


async def peoples_translations(conn: Connection, project_id: int, until: datetime) -> Sequence[Row]:
    """`path`, `locale`, `key` and `text` of what people wrote for the present source, approved by then."""
    return await fetch_all(
        conn,
        """SELECT f.path, l.locale, s.key, l.text
           FROM lines l JOIN segments s ON s.id = l.segment_id JOIN files f ON f.id = s.file_id
           WHERE l.project_id = :id AND l.state = 'approved' AND l.origin = 'human' AND s.removed_at IS NULL
             AND l.approved_at <= :until AND left(l.made_from, 8) = left(l.inputs, 8)
           ORDER BY l.locale""",
        id=project_id,
        until=until,
    )
