"""A batch's window: the packs that are being worked on."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from cotton.engine.states import LineState, Step
from cotton.engine.window import OpenRun, Window
from db.connection import Connection, execute, fetch_all, fetch_one

_WINDOW = "r.batch_id = :batch AND r.closed_at IS NULL AND r.in_window"
_BACKLOG = "r.batch_id = :batch AND r.closed_at IS NULL AND NOT r.in_window"
# Apart from twins, which enter the window only once they have their result.
_TO_CALL = f"{_BACKLOG} AND r.twin_of IS NULL"
_NEXT_PACK = f"""SELECT pack FROM runs r WHERE {_BACKLOG} AND (twin_of IS NULL OR step = 'finalize')
                 ORDER BY pack LIMIT 1"""
# A run that the next pack of its chain waits for. Any failure, and any pause, lets that pack go ahead.
_AWAITED = """r.batch_id = :batch AND r.closed_at IS NULL AND r.step IN ('pivot', 'generate') AND r.turn = 1
              AND r.state <> 'needs_credential' AND r.failures = 0 AND r.bad_replies = 0
              AND r.pack_limit IS NULL AND r.ending IS NULL AND r.twin_of IS NULL"""


@dataclass(frozen=True, slots=True)
class Start:
    run_id: int
    workflow_id: str
    locale: str
    # It had a workflow before, which may still be waiting.
    again: bool


@dataclass(frozen=True, slots=True)
class Silent:
    run_id: int
    workflow_id: str
    dispatched_at: datetime


async def look(conn: Connection, batch_id: int, patience_seconds: float) -> Window:
    """A run that stays pending after its start was never started."""
    rows = await fetch_all(
        conn,
        f"""SELECT id, pack, step, state, started,
                   started AND (call_id IS NOT NULL OR progress_at > since) AS advancing, gathering, backlog
            FROM (SELECT now() - make_interval(secs => :patience) AS since,
                         ({_NEXT_PACK}) IS NOT NULL AS backlog OFFSET 0) t
                 LEFT JOIN runs r ON {_WINDOW},
                 LATERAL (SELECT coalesce(dispatched_at > since OR dispatched_at <= since AND state = 'draft',
                                          false) AS started) s
            ORDER BY id""",
        batch=batch_id,
        patience=patience_seconds,
    )
    return Window([_open_run(*row[:-1]) for row in rows if row[0] is not None], rows[0].backlog)


@lru_cache(maxsize=16_384)
def _open_run(run_id: int, pack: int, step: str, state: str, *facts: bool) -> OpenRun:
    """Most of a window is the same from one cycle to the next."""
    return OpenRun(run_id, pack, Step(step), LineState(state), *facts)


async def open_runs(conn: Connection, batch_id: int, patience_seconds: float) -> list[OpenRun]:
    """For programs that import it."""
    return (await look(conn, batch_id, patience_seconds)).runs


async def admit(conn: Connection, batch_id: int, packs: int, pivot: str | None = None) -> int:
    """Moves the next whole packs whose turn has come into the window, and returns the number of runs.

    No pack overtakes one of the `pivot` locale, since it would then make a pivot of its own.
    """
    return await execute(
        conn,
        f"""WITH head AS (SELECT locale FROM runs r WHERE {_TO_CALL} ORDER BY pack LIMIT 1),
            due AS (SELECT pack, locale
                    FROM (SELECT DISTINCT ON (pack) pack, follows, locale FROM runs r WHERE {_TO_CALL}
                          ORDER BY pack) p
                    WHERE NOT EXISTS (SELECT FROM runs r WHERE {_AWAITED} AND r.pack = p.follows OFFSET 0)
                    ORDER BY pack LIMIT :packs)
            UPDATE runs r SET in_window = true WHERE {_TO_CALL} AND pack = ANY (array(
                SELECT pack FROM due, head
                WHERE head.locale IS DISTINCT FROM :pivot OR due.locale = head.locale))""",
        batch=batch_id,
        packs=packs,
        pivot=pivot,
    )


async def admit_ready(conn: Connection, batch_id: int, limit: int) -> int:
    """Moves runs into the window whose results were stored ahead of it."""
    return await execute(
        conn,
        f"""UPDATE runs SET in_window = true WHERE id = ANY (array(
                SELECT id FROM runs r WHERE {_BACKLOG} AND step = 'finalize' LIMIT :limit))""",
        batch=batch_id,
        limit=limit,
    )


async def admit_runs(conn: Connection, run_ids: Sequence[int]) -> None:
    """Ahead of their turn. A twin or a retry among them stops waiting for others."""
    statement = """UPDATE runs SET in_window = true, gathering = false,
                          twin_of = CASE WHEN step = 'finalize' THEN twin_of END
                   WHERE id = ANY (:runs)"""
    await execute(conn, statement, runs=list(run_ids))


async def has_backlog(conn: Connection, batch_id: int) -> bool:
    """For programs that import it."""
    return bool(await fetch_all(conn, _NEXT_PACK, batch=batch_id))


async def mark_started(conn: Connection, run_ids: Sequence[int], project: str) -> list[Start]:
    if not run_ids:
        return []
    rows = await fetch_all(
        conn,
        """UPDATE runs r SET dispatched_at = now(), progress_at = now(), workflow_id = coalesce(
                  r.workflow_id, concat_ws('/', 'line', CAST(:project AS text), r.locale, s.short_id, r.id))
           FROM segments s, runs old WHERE r.id = ANY (:runs) AND s.id = r.segment_id AND old.id = r.id
           RETURNING r.id, r.workflow_id, r.locale, old.workflow_id IS NOT NULL""",
        runs=list(run_ids),
        project=project,
    )
    return [Start(*row) for row in rows]


async def forget_starts(conn: Connection, batch_id: int) -> None:
    statement = f"UPDATE runs r SET dispatched_at = NULL WHERE {_WINDOW} AND dispatched_at IS NOT NULL"
    await execute(conn, statement, batch=batch_id)


async def take_silent(conn: Connection, batch_id: int, seconds: float, limit: int) -> list[Silent]:
    """Started runs that nobody has heard from or asked after for so long. Asking is recorded."""
    rows = await fetch_all(
        conn,
        f"""UPDATE runs SET swept_at = now() WHERE id = ANY (array(
                SELECT id FROM runs r WHERE {_WINDOW} AND dispatched_at IS NOT NULL AND call_id IS NULL
                AND workflow_id IS NOT NULL
                AND greatest(progress_at, swept_at) < now() - make_interval(secs => :seconds)
                ORDER BY greatest(progress_at, swept_at) LIMIT :limit FOR NO KEY UPDATE SKIP LOCKED))
            RETURNING id, workflow_id, dispatched_at""",
        batch=batch_id,
        seconds=seconds,
        limit=limit,
    )
    return [Silent(*row) for row in rows]


async def forget_start(conn: Connection, silent: Silent, workflow_id: str) -> None:
    """Has the run started again under this id, unless that has happened since it was found silent."""
    await execute(
        conn,
        """UPDATE runs SET dispatched_at = NULL, workflow_id = :workflow
           WHERE id = :id AND dispatched_at = :at AND closed_at IS NULL""",
        id=silent.run_id,
        at=silent.dispatched_at,
        workflow=workflow_id,
    )


async def idle_runs(conn: Connection, batch_id: int, states: Sequence[LineState]) -> list[int]:
    """The window's runs in these states that are in no call. One with all its results is left to finish."""
    rows = await fetch_all(
        conn,
        f"""SELECT id FROM runs r WHERE {_WINDOW} AND state = ANY (:states) AND call_id IS NULL
            AND (step <> 'finalize' OR state = 'needs_credential') ORDER BY id FOR NO KEY UPDATE""",
        batch=batch_id,
        states=[state.value for state in states],
    )
    return [row.id for row in rows]


async def last_error(conn: Connection, batch_id: int) -> str | None:
    statement = f"""SELECT (SELECT error FROM runs r WHERE {_WINDOW} AND error IS NOT NULL
                            ORDER BY progress_at DESC LIMIT 1)"""
    error: str | None = (await fetch_one(conn, statement, batch=batch_id))[0]
    return error


async def is_quiet(conn: Connection, batch_id: int) -> bool:
    """No direct call is in flight, and no stored result is left to finalize.

    After an error nothing is finalized, and perhaps nothing closes a call whose lease has lapsed.
    """
    row = await fetch_one(
        conn,
        f"""SELECT (halted OR NOT EXISTS (SELECT FROM runs r WHERE {_WINDOW} AND state <> 'needs_credential'
                                          AND step = 'finalize')
                          AND NOT EXISTS (SELECT FROM runs r WHERE {_BACKLOG} AND step = 'finalize'))
               AND NOT EXISTS (SELECT FROM calls WHERE batch_id = :batch AND outcome IS NULL
                               AND lease_until IS NOT NULL AND (lease_until > now() OR NOT halted)) AS quiet
            FROM (SELECT EXISTS (SELECT FROM batches WHERE id = :batch AND reason = 'error') AS halted) b""",
        batch=batch_id,
    )
    return bool(row.quiet)


async def held_elsewhere(conn: Connection, batch_id: int) -> dict[int, list[int]]:
    """By owning batch, the open runs of other batches on this batch's lines."""
    rows = await fetch_all(
        conn,
        """SELECT o.id, array_agg(r.id) AS run_ids
           FROM batches b JOIN batches o ON o.project_id = b.project_id AND o.id <> b.id
                     AND (o.state IN ('running', 'paused') OR o.state = 'cancelled' AND o.id < b.id)
                     AND o.file_ids && b.file_ids AND o.locales && b.locales
                JOIN runs r ON r.batch_id = o.id AND r.closed_at IS NULL AND r.locale = ANY (b.locales)
                JOIN segments s ON s.id = r.segment_id AND s.file_id = ANY (b.file_ids)
           WHERE b.id = :batch AND (b.segment_ids IS NULL OR s.id = ANY (b.segment_ids)) GROUP BY o.id""",
        batch=batch_id,
    )
    return {row.id: row.run_ids for row in rows}


async def open_count(conn: Connection, batch_id: int) -> int:
    row = await fetch_one(
        conn,
        f"""SELECT (SELECT count(*) FROM runs r WHERE {_WINDOW})
                 + (SELECT count(*) FROM runs r WHERE {_BACKLOG})
                 + (SELECT count(*) FROM questions WHERE batch_id = :batch AND NOT closed)""",
        batch=batch_id,
    )
    return int(row[0])
