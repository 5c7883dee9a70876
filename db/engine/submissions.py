"""Submissions: calls that the Message Batches API holds for a batch."""

import secrets
from dataclasses import dataclass
from datetime import datetime

from cotton.engine.states import Step
from db.connection import Connection, execute, fetch_all, fetch_one


@dataclass(frozen=True, slots=True)
class Submission:
    id: int
    batch_id: int
    account: str
    nonce: str
    requests: int
    # None until the provider is known to have it.
    provider_id: str | None
    created_at: datetime
    age_seconds: float
    # Its batch has ended or a person has paused it.
    unwanted: bool

    def custom_id(self, call_id: int) -> str:
        return f"{self.nonce}-{call_id}"


_SELECT = """
    SELECT s.id, s.batch_id, s.account, s.nonce, s.requests, s.provider_id, s.created_at,
           CAST(extract(epoch FROM clock_timestamp() - s.created_at) AS float),
           owner.ended_at IS NOT NULL OR owner.reason IS NOT DISTINCT FROM 'paused'
    FROM submissions s JOIN batches owner ON owner.id = s.batch_id"""


async def waiting_steps(conn: Connection, batch_id: int, limit: int) -> list[tuple[int, Step]]:
    """The first packs with runs that need a call. Pivots come last, since they may wait for the others."""
    waiting = """SELECT pack, step FROM runs WHERE batch_id = :batch AND closed_at IS NULL AND call_id IS NULL
                 AND step <> 'finalize' AND state <> 'needs_credential' AND twin_of IS NULL"""
    rows = await fetch_all(
        conn,
        f"""SELECT pack, step FROM ({waiting} AND in_window UNION {waiting} AND NOT in_window) w
            ORDER BY step = 'pivot', pack, step DESC LIMIT :limit""",
        batch=batch_id,
        limit=limit,
    )
    return [(row.pack, Step(row.step)) for row in rows]


async def prefixes_tried(conn: Connection, batch_id: int) -> dict[str, bool]:
    """The prefixes of the batch's calls, and whether a call with each has come back."""
    statement = (
        "SELECT prefix, bool_or(outcome IS NOT NULL) FROM calls WHERE batch_id = :batch GROUP BY prefix"
    )
    return {row.prefix: row[1] for row in await fetch_all(conn, statement, batch=batch_id)}


async def create(conn: Connection, batch_id: int, account: str) -> int:
    row = await fetch_one(
        conn,
        """INSERT INTO submissions (batch_id, account, nonce, requests)
           VALUES (:batch, :account, :nonce, 0) RETURNING id""",
        batch=batch_id,
        account=account,
        nonce=secrets.token_hex(8),
    )
    return int(row.id)


async def seal(conn: Connection, submission_id: int, requests: int) -> Submission:
    """Stamps a submission that has all its calls and is about to be sent."""
    statement = "UPDATE submissions SET requests = :requests, created_at = clock_timestamp() WHERE id = :id"
    await execute(conn, statement, id=submission_id, requests=requests)
    return Submission(*await fetch_one(conn, f"{_SELECT} WHERE s.id = :id", id=submission_id))


async def identify(conn: Connection, submission_id: int, provider_id: str) -> None:
    statement = "UPDATE submissions SET provider_id = :provider_id WHERE id = :id"
    await execute(conn, statement, id=submission_id, provider_id=provider_id)


async def end(conn: Connection, submission_id: int) -> None:
    await execute(conn, "UPDATE submissions SET ended_at = now() WHERE id = :id", id=submission_id)


async def awaited(conn: Connection, batch_id: int) -> list[Submission]:
    """A batch's open submissions, oldest first.

    They include those that other batches left behind, which may have no worker of their own: any that holds
    a run that this batch has adopted, and those of the project's ended batches on the same account.
    """
    rows = await fetch_all(
        conn,
        f"""{_SELECT} JOIN batches b ON b.id = :batch AND b.project_id = owner.project_id
            WHERE s.ended_at IS NULL AND (
                s.batch_id = b.id OR owner.ended_at IS NOT NULL AND s.account = b.account
                OR EXISTS (SELECT FROM calls c JOIN runs r ON r.call_id = c.id
                           WHERE c.outcome IS NULL AND c.submission_id = s.id AND r.batch_id = b.id))
            ORDER BY s.id""",
        batch=batch_id,
    )
    return [Submission(*row) for row in rows]


async def identified(conn: Connection, provider_ids: list[str]) -> set[str]:
    """Those of the provider's batches that are known to be some submission's."""
    statement = "SELECT provider_id FROM submissions WHERE provider_id = ANY (:ids)"
    return {row.provider_id for row in await fetch_all(conn, statement, ids=provider_ids)}


async def open_calls(conn: Connection, submission_id: int) -> list[int]:
    statement = "SELECT id FROM calls WHERE submission_id = :id AND outcome IS NULL ORDER BY id"
    return [row.id for row in await fetch_all(conn, statement, id=submission_id)]
