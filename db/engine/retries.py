"""The runs that have failed a turn, and gather for a new pack."""

from collections.abc import Sequence

from cotton.engine.retries import Retry
from db.connection import Connection, execute, fetch_all


async def lock_gathered(conn: Connection, batch_id: int, patience_seconds: float) -> list[Retry]:
    """In script order. One that is locked is left for the next time, so this cannot deadlock."""
    rows = await fetch_all(
        conn,
        """SELECT r.id, r.locale,
                  concat_ws(' ', coalesce(s.source_locale, f.source_locale), coalesce(s.markup, f.markup),
                            f.patterns, r.pivot IS NULL),
                  octet_length(r.source), r.progress_at < now() - make_interval(secs => :patience)
           FROM runs r JOIN segments s ON s.id = r.segment_id JOIN files f ON f.id = s.file_id
           WHERE r.batch_id = :batch AND r.gathering AND r.closed_at IS NULL
             AND r.step = 'generate' AND r.state <> 'needs_credential'
           ORDER BY r.id FOR NO KEY UPDATE OF r SKIP LOCKED""",
        batch=batch_id,
        patience=patience_seconds,
    )
    return [Retry(*row) for row in rows]


async def growing_locales(conn: Connection, batch_id: int, *, admitting: bool) -> set[str]:
    """Those in which more may fail soon: their lines are at work in the window, or next to enter it."""
    rows = await fetch_all(
        conn,
        """SELECT locale FROM runs WHERE batch_id = :batch AND closed_at IS NULL AND in_window
                  AND NOT gathering AND step <> 'finalize' AND state <> 'needs_credential'
           UNION (SELECT locale FROM runs WHERE batch_id = :batch AND closed_at IS NULL AND NOT in_window
                         AND twin_of IS NULL AND :admitting ORDER BY pack LIMIT 1)""",
        batch=batch_id,
        admitting=admitting,
    )
    return {row.locale for row in rows}


async def repack(conn: Connection, packs: Sequence[Sequence[int]]) -> None:
    await execute(
        conn,
        """UPDATE runs r SET pack = p.pack, follows = NULL, gathering = false, progress_at = now()
           FROM unnest(CAST(:runs AS bigint[]), CAST(:packs AS bigint[])) p (id, pack)
           WHERE r.id = ANY (:runs) AND r.id = p.id""",
        runs=[run_id for pack in packs for run_id in pack],
        packs=[pack[0] for pack in packs for _ in pack],
    )
