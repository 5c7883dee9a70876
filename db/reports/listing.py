"""Lines as commands list and count them."""

from collections.abc import Sequence

from cotton.engine.states import LineState, Origin
from cotton.script.inputs import stale_causes
from db.attributes import attributes_among
from db.connection import Connection, Row, fetch_all, fetch_one
from db.views import Amount, View

_LINES = "lines l JOIN segments s ON s.id = l.segment_id JOIN files f ON f.id = s.file_id"
_OF_PROJECT = "l.project_id = :project_id AND s.removed_at IS NULL"
_OF_BATCHES = """
    (SELECT DISTINCT s.id AS segment_id, unnest(b.locales) AS locale
     FROM batches b JOIN segments s ON s.file_id = ANY(b.file_ids)
     WHERE b.id = ANY(:batch_ids) AND b.segment_ids IS NULL AND s.removed_at IS NULL
     UNION
     SELECT s.id, unnest(b.locales) FROM batches b JOIN segments s ON s.id = ANY(b.segment_ids)
     WHERE b.id = ANY(:batch_ids) AND s.removed_at IS NULL) scope
    JOIN lines l USING (segment_id, locale)"""
_ORDER = "ORDER BY f.path, s.position, l.locale"


class ListedLine(View):
    id: str
    file: str
    key: str
    locale: str
    source: str
    translation: str | None
    origin: Origin | None
    state: LineState
    reason: str | None
    score: float | None
    turns: int
    cost_usd: Amount
    stale: bool
    stale_causes: list[str]
    proposal: str | None
    approved_by: str | None
    locked: bool
    rerecord: bool


_COLUMNS = f"""
    {", ".join(["s.key", *attributes_among(ListedLine.model_fields)])},
    s.short_id AS id, f.path AS file, l.locale, s.text AS source, l.text AS translation,
    l.origin, l.state, l.reason, l.score, l.turns, l.made_from, l.inputs, l.proposal, l.approved_by,
    s.locked_text IS NOT NULL AS locked, coalesce(s.locked_text <> s.text, false) AS rerecord,
    (SELECT coalesce(sum(r.cost_usd), 0) FROM runs r WHERE r.line_id = l.id) AS cost_usd"""


def _listed(row: Row) -> ListedLine:
    causes = stale_causes(row.made_from, row.inputs) if row.made_from != row.inputs else []
    return ListedLine.of(row, stale=bool(causes), stale_causes=causes)


async def lines(
    conn: Connection,
    project_id: int,
    *,
    segment_ids: Sequence[int] | None = None,
    locales: Sequence[str] = (),
    states: Sequence[str] = (),
    stale: bool = False,
    rerecord: bool = False,
) -> list[ListedLine]:
    conditions = {
        "s.id = ANY(:segment_ids)": segment_ids is not None,
        "l.locale = ANY(:locales)": locales,
        "l.state = ANY(:states)": states,
        "l.made_from <> l.inputs": stale,
        "s.locked_text <> s.text": rerecord,
    }
    where = " AND ".join([_OF_PROJECT, *(condition for condition, asked in conditions.items() if asked)])
    rows = await fetch_all(
        conn,
        f"SELECT {_COLUMNS} FROM {_LINES} WHERE {where} {_ORDER}",
        project_id=project_id,
        segment_ids=list(segment_ids or ()),
        locales=list(locales),
        states=list(states),
    )
    return [_listed(row) for row in rows]


async def lines_of_batch(conn: Connection, batch_id: int) -> list[ListedLine]:
    joins = "JOIN segments s ON s.id = l.segment_id JOIN files f ON f.id = s.file_id"
    rows = await fetch_all(
        conn, f"SELECT {_COLUMNS} FROM {_OF_BATCHES} {joins} {_ORDER}", batch_ids=[batch_id]
    )
    return [_listed(row) for row in rows]


async def tally_of_batches(conn: Connection, batch_ids: Sequence[int]) -> Sequence[Row]:
    """For each state: `lines`, and how many of them are `stale`, `pseudo` and `flagged`."""
    return await fetch_all(
        conn,
        f"""SELECT l.state, count(*) AS lines, count(*) FILTER (WHERE l.made_from <> l.inputs) AS stale,
                   count(*) FILTER (WHERE l.origin = 'pseudo') AS pseudo,
                   count(*) FILTER (WHERE l.state = 'translated' AND l.reason = 'flagged') AS flagged
            FROM {_OF_BATCHES} GROUP BY 1""",
        batch_ids=list(batch_ids),
    )


async def is_for_whole_files(conn: Connection, batch_id: int) -> bool:
    return bool(
        (await fetch_one(conn, "SELECT segment_ids IS NULL FROM batches WHERE id = :id", id=batch_id))[0]
    )


async def spending(conn: Connection, project_id: int) -> Row:
    return await fetch_one(
        conn,
        """SELECT coalesce(sum(spent_usd), 0) AS cost_usd, coalesce(sum(uncertain_usd), 0) AS uncertain_usd
           FROM batches WHERE project_id = :id""",
        id=project_id,
    )


async def to_rerecord(conn: Connection, project_id: int) -> int:
    row = await fetch_one(
        conn,
        """SELECT count(*) FROM files f JOIN segments s ON s.file_id = f.id
           WHERE f.project_id = :id AND s.removed_at IS NULL AND s.locked_text <> s.text""",
        id=project_id,
    )
    return int(row[0])


async def keys(conn: Connection, project_id: int, named: str | None = None) -> Sequence[Row]:
    """Where all the segments are, or those with that key or short id."""
    return await fetch_all(
        conn,
        """SELECT s.id, f.project_id, s.short_id, f.path AS file, s.key, s.removed_at IS NOT NULL AS removed
           FROM files f JOIN segments s ON s.file_id = f.id
           WHERE f.project_id = :id AND (CAST(:named AS text) IS NULL OR :named IN (s.key, s.short_id))
           ORDER BY f.path, s.position""",
        id=project_id,
        named=named,
    )


async def line_ids(conn: Connection, segment_id: int) -> dict[str, int]:
    rows = await fetch_all(
        conn, "SELECT locale, id FROM lines WHERE segment_id = :id ORDER BY 1", id=segment_id
    )
    return {row.locale: row.id for row in rows}


async def ids_named(
    conn: Connection, project_id: int, names: Sequence[str], locales: Sequence[str]
) -> list[int]:
    """The lines whose segments have one of the names as key or short id."""
    rows = await fetch_all(
        conn,
        f"""SELECT l.id FROM {_LINES} WHERE l.project_id = :id AND l.locale = ANY(:locales)
              AND (s.short_id = ANY(:names) OR s.key = ANY(:names))""",
        id=project_id,
        names=list(names),
        locales=list(locales),
    )
    return [row.id for row in rows]


async def undecided(
    conn: Connection, project_id: int, paths: Sequence[str], locales: Sequence[str], states: Sequence[str]
) -> Sequence[Row]:
    """`id`, and the judge's `critique` of its text, for each line that awaits a person."""
    return await fetch_all(
        conn,
        f"""SELECT l.id, (SELECT j.critique FROM runs r JOIN candidates c ON c.run_id = r.id
                          JOIN judgments j ON j.run_id = r.id AND j.turn = c.turn
                          WHERE r.line_id = l.id AND c.text = l.text
                          ORDER BY r.id DESC, c.turn DESC LIMIT 1) AS critique
            FROM {_LINES}
            WHERE {_OF_PROJECT} AND f.path = ANY(:paths) AND l.locale = ANY(:locales)
              AND l.origin IS DISTINCT FROM 'pseudo' AND l.reason IS DISTINCT FROM 'skipped'
              AND (l.state = ANY(:states) OR :any_state AND (l.state IN ('translated', 'needs_review')
                   OR l.state = 'approved' AND l.made_from <> l.inputs))
            ORDER BY l.locale, f.path, s.position""",
        project_id=project_id,
        paths=list(paths),
        locales=list(locales),
        states=list(states),
        any_state=not states,
    )
