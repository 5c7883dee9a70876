"""What a request shows around its lines. It is read as the call is made, and is no input of any line."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from cotton.entries import Entry
from cotton.guidance.synopsis import Synopsis, names_of
from db.connection import Connection, fetch_all

# A line's text was made for the source as it is now.
_CURRENT = "l.origin <> 'pseudo' AND left(coalesce(l.made_from, l.inputs), 8) = left(l.inputs, 8)"

# A file's id and a position in it.
Spot = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Nearby:
    entry: Entry
    translation: str
    approved: bool


async def segments_at(conn: Connection, spots: Collection[Spot], locale: str) -> dict[Spot, Nearby]:
    """Each with its finished translation, or else the candidate that is on its way and has not failed."""
    rows = await fetch_all(
        conn,
        f"""SELECT s.file_id, s.position, s.key, s.text, s.speaker, s.scene,
                   coalesce(done.text, coming.text, '') AS translation, done.approved IS TRUE AS approved
            FROM unnest(CAST(:files AS bigint[]), CAST(:positions AS int[])) spot (file_id, position),
                 LATERAL (SELECT * FROM segments WHERE file_id = spot.file_id AND position = spot.position
                          AND removed_at IS NULL AND NOT skip AND plural IN ('', 'other') OFFSET 0) s
            LEFT JOIN LATERAL (SELECT * FROM lines WHERE segment_id = s.id AND locale = :locale OFFSET 0) l
                 ON true
            LEFT JOIN LATERAL (SELECT l.text, l.state = 'approved' AS approved
                               WHERE l.state IN ('approved', 'translated') AND {_CURRENT}) done ON true
            LEFT JOIN LATERAL (
                 SELECT c.text FROM runs r JOIN candidates c ON c.run_id = r.id AND c.turn = r.turn
                 WHERE r.line_id = l.id AND r.closed_at IS NULL AND NOT r.proposal
                   AND (SELECT account IS NOT NULL FROM batches WHERE id = r.batch_id)
                   AND NOT EXISTS (SELECT FROM judgments j
                                   WHERE j.run_id = r.id AND j.turn = r.turn AND NOT j.passed)
                 LIMIT 1) coming ON true""",
        files=[file_id for file_id, _ in spots],
        positions=[position for _, position in spots],
        locale=locale,
    )
    return {
        (row.file_id, row.position): Nearby(
            Entry(row.key, row.text, speaker=row.speaker, scene=row.scene), row.translation, row.approved
        )
        for row in rows
    }


async def approved_texts(conn: Connection, segment_ids: Sequence[int]) -> dict[int, dict[str, str]]:
    """By segment and locale."""
    rows = await fetch_all(
        conn,
        f"""SELECT l.segment_id, l.locale, l.text FROM lines l
            WHERE l.segment_id = ANY (:segments) AND l.state = 'approved' AND {_CURRENT}""",
        segments=list(segment_ids),
    )
    texts: dict[int, dict[str, str]] = defaultdict(dict)
    for row in rows:
        texts[row.segment_id][row.locale] = row.text
    return texts


async def synopsis_of(conn: Connection, project_id: int, scenes: Iterable[tuple[str, str]]) -> Synopsis:
    """The part of the project's synopsis that may fit these files and scenes. Headings are stored folded."""
    rows = await fetch_all(
        conn,
        """WITH stored AS MATERIALIZED (SELECT synopsis -> 'scenes' AS scenes FROM projects WHERE id = :id)
           SELECT name, scenes ->> name AS text FROM stored, unnest(CAST(:names AS text[])) name""",
        id=project_id,
        names=sorted({name for file, scene in scenes for name in names_of(file, scene)}),
    )
    return Synopsis("", {row.name: row.text for row in rows if row.text is not None})
