"""Reading and writing a project's lines in bulk."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter

from cotton.entries import Entry
from cotton.script.lines import ScriptLine, ScriptSegment
from db.attributes import ATTRIBUTE_COLUMNS, entry_of
from db.connection import Connection, allocate_ids, as_json, copy_rows, execute, fetch_all
from db.staging import assignments, staged

Lines = Sequence[tuple[ScriptSegment, ScriptLine]]
# A line's glossary rules as JSON.
Terms = Callable[[tuple[str, ...], str], str]

_TEXT = (
    *("state", "reason", "text", "origin", "made_from", "made_from_source", "pivot_locale"),
    *("proposal", "proposal_from", "approved_by"),
)
_LAST_SEEN = ("marks", "destination", "source", "imported")
_of_text, _of_last_seen = attrgetter(*_TEXT), attrgetter("id", *_LAST_SEEN)
_SEGMENTS_AT_ONCE = 5_000


async def load(conn: Connection, segments: Sequence[ScriptSegment]) -> None:
    """Gives the segments their lines."""
    by_id = {segment.id: segment for segment in segments}
    ids = list(by_id)
    for start in range(0, len(ids), _SEGMENTS_AT_ONCE):
        rows = await fetch_all(
            conn,
            f"""SELECT l.segment_id, l.locale, l.inputs, l.id, {", ".join(f"l.{name}" for name in _TEXT)},
                       nullif(l.waivers, '{{}}'),
                       {", ".join(f"coalesce(f.{name}, '')" for name in _LAST_SEEN)}
                FROM lines l
                LEFT JOIN LATERAL (SELECT * FROM filings WHERE line_id = l.id OFFSET 0) f ON true
                WHERE l.segment_id = ANY(CAST(:ids AS bigint[]))""",
            ids=ids[start : start + _SEGMENTS_AT_ONCE],
        )
        for row in rows:
            by_id[row[0]].lines[row[1]] = ScriptLine(*row[1:])


async def under_way(conn: Connection, project_id: int) -> set[int]:
    """The lines that a model is working on."""
    rows = await fetch_all(
        conn,
        """SELECT r.line_id FROM batches b JOIN runs r ON r.batch_id = b.id AND r.closed_at IS NULL
           WHERE b.project_id = :id AND b.account IS NOT NULL AND b.state <> 'cancelled'""",
        id=project_id,
    )
    return {row[0] for row in rows}


async def approved(
    conn: Connection, project_id: int, locales: Sequence[str], except_paths: Sequence[str], limit: int
) -> list[tuple[str, str, str]]:
    """Source, locale and text of approved lines. A removed segment's are as good a memory as any."""
    rows = await fetch_all(
        conn,
        """SELECT s.text, l.locale, l.text
           FROM lines l JOIN segments s ON s.id = l.segment_id JOIN files f ON f.id = s.file_id
           WHERE l.project_id = :id AND l.locale = ANY(:locales) AND l.state = 'approved'
             AND l.made_from = l.inputs AND l.text <> s.text
             AND (f.path <> ALL(CAST(:paths AS text[])) OR s.removed_at IS NOT NULL)
           ORDER BY l.id DESC LIMIT :limit""",
        id=project_id,
        locales=list(locales),
        paths=list(except_paths),
        limit=limit,
    )
    return [(source, locale, text) for source, locale, text in rows]


async def approved_texts(
    conn: Connection, project_id: int, locales: Sequence[str]
) -> dict[tuple[int, str], str]:
    """By segment id and locale, without the copies of a source."""
    statement = """SELECT segment_id, locale, text FROM lines
                   WHERE project_id = :id AND locale = ANY(:locales) AND state = 'approved'
                     AND reason IS DISTINCT FROM 'copy'"""
    rows = await fetch_all(conn, statement, id=project_id, locales=list(locales))
    return {(segment_id, locale): text for segment_id, locale, text in rows}


async def approved_for(
    conn: Connection,
    project_id: int,
    locales: Sequence[str],
    except_paths: Sequence[str],
    sources: Iterable[str],
) -> list[tuple[Entry, str, str, str]]:
    """Entry, locale, inputs and text of the approved lines with these sources, the latest approval last."""
    rows = await fetch_all(
        conn,
        f"""SELECT s.key, s.text AS source, {ATTRIBUTE_COLUMNS}, l.locale, l.inputs, l.text
            FROM lines l JOIN segments s ON s.id = l.segment_id JOIN files f ON f.id = s.file_id
            WHERE l.project_id = :id AND l.locale = ANY(:locales) AND l.state = 'approved'
              AND l.made_from = l.inputs AND l.text <> s.text AND s.text = ANY(:sources)
              AND (f.path <> ALL(CAST(:paths AS text[])) OR s.removed_at IS NOT NULL)
            ORDER BY l.approved_at""",
        id=project_id,
        locales=list(locales),
        paths=list(except_paths),
        sources=list(sources),
    )
    return [(entry_of(row, row.source), row.locale, row.inputs, row.text) for row in rows]


async def insert(conn: Connection, project_id: int, lines: Lines, terms: Terms) -> None:
    """Adds the lines as pending, and gives them their ids."""
    for (_, line), id_ in zip(lines, await allocate_ids(conn, "lines", len(lines)), strict=True):
        line.id = id_
    rows = (
        (line.id, project_id, segment.id, line.locale, line.inputs, terms(segment.terms, line.locale))
        for segment, line in lines
    )
    await copy_rows(conn, "lines", ("id", "project_id", "segment_id", "locale", "inputs", "terms"), rows)


async def refresh(conn: Connection, lines: Lines, terms: Terms) -> None:
    """Writes the lines' inputs. The version goes up, so that nobody approves a source they have not seen."""
    columns = ("id", "inputs", "made_from", "terms")
    rows = ((line.id, line.inputs, line.made_from, terms(one.terms, line.locale)) for one, line in lines)
    if lines:
        async with staged(conn, "lines", columns, rows):
            update = f"UPDATE lines l SET {assignments(columns[1:])}, version = l.version + 1"
            await execute(conn, f"{update} FROM staged WHERE l.id = staged.id")


async def rewrite(conn: Connection, lines: Lines, actor: str) -> None:
    """Writes the lines' text and state, with a log row for each change of state."""
    if not lines:
        return
    columns = (*_TEXT, "inputs", "waivers")
    rows = (
        (
            *_of_text(line),
            line.inputs,
            as_json(line.waivers or {}),
            line.id,
            as_json(line.findings) if line.decisions else None,
        )
        for _, line in lines
    )
    async with staged(conn, "lines", (*columns, "id", "findings"), rows):
        await execute(
            conn,
            """INSERT INTO state_log (line_id, from_state, to_state, reason, actor)
               SELECT l.id, l.state, staged.state, coalesce(staged.reason, 'restored'), :actor
               FROM staged JOIN lines l ON l.id = staged.id WHERE l.state <> staged.state""",
            actor=actor,
        )
        await execute(
            conn,
            f"""UPDATE lines l SET {assignments(columns)}, version = l.version + 1,
                    score = CASE WHEN l.text = staged.text THEN l.score END,
                    findings = coalesce(staged.findings,
                                        CASE WHEN l.text = staged.text THEN l.findings END, '[]'),
                    approved_at = CASE WHEN staged.state <> 'approved' THEN NULL
                                       WHEN (l.text, l.made_from, l.approved_by)
                                          = (staged.text, staged.made_from, staged.approved_by)
                                       THEN coalesce(l.approved_at, now()) ELSE now() END
                FROM staged WHERE l.id = staged.id""",
        )


async def save_last_seen(conn: Connection, lines: Sequence[ScriptLine]) -> None:
    if not lines:
        return
    async with staged(conn, "filings", ("line_id", *_LAST_SEEN), map(_of_last_seen, lines)):
        await execute(
            conn,
            f"""INSERT INTO filings (line_id, {", ".join(_LAST_SEEN)}) SELECT * FROM staged
                ON CONFLICT (line_id) DO UPDATE SET {assignments(_LAST_SEEN, "excluded")}""",
        )
    for line in lines:
        line.filed = False
