"""The shared line through which a segment reaches its other locales."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cotton.digests import digest
from db.connection import Connection, execute, fetch_all, fetch_one

# A pivot depends on the source and its note: the first two parts of a fingerprint.
_SOURCE_AND_NOTE = "left(r.inputs, 17)"
# The pivot locale's own line, unless it was made for an earlier source.
_OWN_LINE = """
    (SELECT text FROM lines l WHERE l.segment_id = r.segment_id AND l.locale = :locale
       AND l.state IN ('approved', 'translated') AND l.origin <> 'pseudo'
       AND left(l.made_from, 8) = left(r.inputs, 8))"""


@dataclass(frozen=True, slots=True)
class Found:
    text: str | None
    failed: bool
    # The pivot locale's line, or a call for the pivot, is under way. A run in the window waits for no line
    # outside it, which it could be keeping out.
    coming: bool


async def find(conn: Connection, run_ids: Sequence[int], locale: str) -> dict[int, Found]:
    rows = await fetch_all(
        conn,
        f"""SELECT r.id, coalesce({_OWN_LINE}, p.text) AS text,
                   coalesce(p.text IS NULL AND p.batch_id = r.batch_id, false) AS failed,
                   EXISTS (SELECT FROM lines l JOIN runs o ON o.line_id = l.id AND o.closed_at IS NULL
                           WHERE l.segment_id = r.segment_id AND o.batch_id = r.batch_id
                             AND (o.step = 'pivot' AND o.call_id IS NOT NULL OR l.locale = :locale
                                  AND o.pack < r.pack AND (o.in_window OR NOT r.in_window) AND NOT o.proposal
                                  AND o.state <> 'needs_credential')) AS coming
            FROM runs r LEFT JOIN pivots p
                 ON p.segment_id = r.segment_id AND p.locale = :locale AND p.made_from = {_SOURCE_AND_NOTE}
            WHERE r.id = ANY (:runs)""",
        runs=list(run_ids),
        locale=locale,
    )
    return {row.id: Found(row.text, row.failed, row.coming) for row in rows}


async def store(conn: Connection, texts: Mapping[int, str | None], locale: str) -> None:
    """Stores the pivots that runs made, or failed to make, for all locales."""
    if not texts:
        return
    await execute(
        conn,
        f"""INSERT INTO pivots (segment_id, locale, made_from, text, batch_id)
            SELECT r.segment_id, :locale, {_SOURCE_AND_NOTE}, t.text, r.batch_id
            FROM unnest(CAST(:runs AS bigint[]), CAST(:texts AS text[])) t (id, text) JOIN runs r USING (id)
            ON CONFLICT (segment_id, locale) DO UPDATE
            SET made_from = excluded.made_from, text = excluded.text, batch_id = excluded.batch_id
            WHERE pivots.text IS NULL OR pivots.made_from <> excluded.made_from""",
        runs=list(texts),
        texts=list(texts.values()),
        locale=locale,
    )


async def fix(conn: Connection, texts: Mapping[int, str]) -> None:
    """Gives runs the pivot that all their turns will use."""
    await execute(
        conn,
        """UPDATE runs r SET pivot = t.text
           FROM unnest(CAST(:runs AS bigint[]), CAST(:texts AS text[])) t (id, text) WHERE r.id = t.id""",
        runs=list(texts),
        texts=list(texts.values()),
    )


async def used_and_current(conn: Connection, run_id: int, locale: str) -> tuple[str, str] | None:
    """The pivot that a run used and what it is now, or None if it used none."""
    statement = f"SELECT pivot, coalesce({_OWN_LINE}, pivot) AS current FROM runs r WHERE id = :id"
    row = await fetch_one(conn, statement, id=run_id, locale=locale)
    return None if row.pivot is None else (row.pivot, row.current)


async def text_changed(conn: Connection, changes: Sequence[tuple[int, str, str]]) -> None:
    """Given (segment id, locale, new text), makes the lines that were made through other text stale."""
    if not changes:
        return
    await execute(
        conn,
        """UPDATE lines l SET inputs = left(l.inputs, -8) || c.digest
           FROM unnest(CAST(:segments AS bigint[]), CAST(:locales AS text[]), CAST(:digests AS text[]))
                c (segment_id, locale, digest)
           WHERE l.segment_id = c.segment_id AND l.pivot_locale = c.locale""",
        segments=[segment_id for segment_id, _, _ in changes],
        locales=[locale for _, locale, _ in changes],
        digests=[digest(text) for _, _, text in changes],
    )
