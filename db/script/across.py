"""The lines that the checks across lines compare, and what they find."""

from collections.abc import Sequence

from cotton.checks.findings import Finding
from cotton.checks.waivers import key_of
from db.connection import Connection, Row, as_json, execute, fetch_all

# The findings `x` that hold for the line `l`: made for its present text, and not waived.
_HOLDING = "FROM findings_across x WHERE x.line_id = l.id AND x.text_digest = md5(l.text)"
_UNWAIVED = f"{_HOLDING} AND NOT l.waivers ?| ARRAY[x.check_id, x.waiver]"
_LISTED = "(SELECT coalesce(jsonb_agg(x.finding ORDER BY x.check_id), '[]') {})"
FINDINGS, UNWAIVED_FINDINGS = _LISTED.format(_HOLDING), _LISTED.format(_UNWAIVED)
HAS_FINDING = f"(l.findings <> '[]' OR EXISTS (SELECT {_UNWAIVED}))"

_COLUMNS = """l.id, l.locale, l.text, md5(l.text) AS digest, s.file_id, s.position, s.key, s.text AS source,
              s.context, s.plural, s.speaker, s.listener, s.scene"""
_LINES = "lines l JOIN segments s ON s.id = l.segment_id"
# A translation of an earlier source says nothing about the present one.
_COMPARABLE = """l.origin <> 'pseudo' AND s.removed_at IS NULL AND NOT s.skip
                 AND l.reason IS DISTINCT FROM 'fuzzy' AND coalesce(l.made_from_source, s.text) = s.text"""
_IN_LOCALE = "l.project_id = :project AND l.locale = :locale"
_SCRIPT_ORDER = "ORDER BY s.file_id, s.position"
# For each check, the lines that have a bearing on one another together with the changed ones.
_SHARE_A_TEXT = """lower(btrim(l.text)) IN (SELECT lower(btrim(text)) FROM changed UNION
                       SELECT lower(btrim(o.text)) FROM findings_across x JOIN lines o ON o.id = x.line_id
                       WHERE x.check_id IN ('same_name', 'same_text')
                         AND o.project_id = :project AND o.locale = :locale)"""
_HEAD = "split_part({0}, ' ', CASE WHEN strpos({0}, ' of ') > 0 THEN 1 ELSE -1 END)"
_TALK = """lower({0}.speaker), lower({0}.listener),
           CASE WHEN {0}.listener = '' THEN {0}.file_id || '/' || {0}.scene ELSE '' END"""
_GROUPS = {
    "inconsistent": "s.text IN (SELECT source FROM changed UNION SELECT made_from_source FROM changed)",
    "same_name": _SHARE_A_TEXT,
    "same_text": _SHARE_A_TEXT,
    "term_drift": f"""length(s.text) <= 40 AND strpos(s.text, ' ') > 0
                      AND {_HEAD.format("s.text")} IN (SELECT {_HEAD.format("source")} FROM changed)""",
    "address": f"s.speaker <> '' AND ({_TALK.format('s')}) IN (SELECT {_TALK.format('c')} FROM changed c)",
}


async def of_locale(conn: Connection, project_id: int, locale: str) -> Sequence[Row]:
    statement = f"SELECT {_COLUMNS} FROM {_LINES} WHERE {_IN_LOCALE} AND {_COMPARABLE} {_SCRIPT_ORDER}"
    return await fetch_all(conn, statement, project=project_id, locale=locale)


async def related(conn: Connection, project_id: int, locale: str, line_ids: Sequence[int]) -> Sequence[Row]:
    """The lines whose findings may depend on these, each with the `checks` for which that is so."""
    checks = ", ".join(f"CASE WHEN {group} THEN '{check}' END" for check, group in _GROUPS.items())
    return await fetch_all(
        conn,
        f"""WITH changed AS MATERIALIZED (
                SELECT {_COLUMNS}, l.made_from_source FROM {_LINES} WHERE l.id = ANY (:ids))
            SELECT * FROM (SELECT {_COLUMNS}, array_remove(ARRAY[{checks}], NULL) AS checks
                           FROM {_LINES} WHERE {_IN_LOCALE} AND {_COMPARABLE} OFFSET 0) s
            WHERE checks <> '{{}}' {_SCRIPT_ORDER}""",
        project=project_id,
        locale=locale,
        ids=list(line_ids),
    )


async def nearby(conn: Connection, file_id: int, locale: str, first: int, last: int) -> Sequence[Row]:
    """The translated lines of a file from one position to another."""
    return await fetch_all(
        conn,
        f"""SELECT {_COLUMNS} FROM {_LINES}
            WHERE s.file_id = :file AND s.position BETWEEN :first AND :last AND l.locale = :locale
              AND {_COMPARABLE} {_SCRIPT_ORDER}""",
        file=file_id,
        locale=locale,
        first=first,
        last=last,
    )


async def of_batch(conn: Connection, batch_id: int) -> dict[str, list[int]]:
    """By locale, the lines on which the batch has done its work."""
    statement = """SELECT locale, array_agg(line_id) AS ids FROM runs
                   WHERE batch_id = :id AND closed_at IS NOT NULL GROUP BY 1"""
    return {row.locale: row.ids for row in await fetch_all(conn, statement, id=batch_id)}


async def forget_locale(conn: Connection, project_id: int, locale: str) -> None:
    statement = f"DELETE FROM findings_across x USING lines l WHERE l.id = x.line_id AND {_IN_LOCALE}"
    await execute(conn, statement, project=project_id, locale=locale)


async def forget(conn: Connection, line_ids: Sequence[int], checked: Sequence[tuple[int, str]]) -> None:
    """Every finding of the lines, and those of the pairs of line and check."""
    await execute(conn, "DELETE FROM findings_across WHERE line_id = ANY (:ids)", ids=list(line_ids))
    await execute(
        conn,
        """DELETE FROM findings_across WHERE (line_id, check_id) IN (
               SELECT * FROM unnest(CAST(:ids AS bigint[]), CAST(:checks AS text[])))""",
        ids=[line_id for line_id, _ in checked],
        checks=[check for _, check in checked],
    )


async def add(conn: Connection, found: Sequence[tuple[Row, Finding]]) -> None:
    rows = [
        {"id": line.id, "digest": line.digest, "waiver": key_of(finding), "finding": finding}
        for line, finding in found
    ]
    await execute(
        conn,
        """INSERT INTO findings_across (line_id, check_id, text_digest, waiver, finding)
           SELECT id, finding ->> 'check', digest, waiver, finding
           FROM jsonb_to_recordset(CAST(:rows AS jsonb))
                AS x (id bigint, digest text, waiver text, finding jsonb)""",
        rows=as_json(rows),
    )
