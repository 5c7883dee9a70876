"""The lines that the checks across lines compare, and what they find."""

from collections.abc import Sequence

from cotton.checks.findings import Finding
from cotton.checks.waivers import key_of
from db.connection import Connection, Row, as_json, execute, fetch_all
from db.tables.across import HAS_HEAD, HEAD, SOURCE, TALK, TEXT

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
# The texts that the changed lines have or had. Only a decision keeps the text that it replaced, so after
# any other change every text that has a finding is looked at again.
_TEXTS = f"""SELECT text FROM changed
             UNION SELECT d.text_before FROM decisions d WHERE d.line_id = ANY (:ids)
             UNION SELECT l.text FROM findings_across x JOIN lines l ON l.id = x.line_id
                   WHERE x.check_id IN ('same_name', 'same_text') AND {_IN_LOCALE}
                     AND EXISTS (SELECT FROM changed c WHERE c.text IS DISTINCT FROM (
                         SELECT text_after FROM decisions WHERE line_id = c.id ORDER BY id DESC LIMIT 1))"""
_SOURCES = "SELECT source AS text FROM changed UNION SELECT made_from_source FROM changed"
# No joins here: the planner expects groups so large that it would read the other table whole.
_IDS = {
    "l.": f"SELECT l.id FROM lines l WHERE {_IN_LOCALE} AND",
    "s.": f"SELECT (SELECT l.id FROM lines l WHERE segment_id = s.id AND {_IN_LOCALE}) FROM segments s WHERE",
}


def _sharing(key: str, table: str, rows: str, condition: str = "TRUE") -> str:
    """The ids of the lines that share a key with the rows. A clash of hashes only adds a whole group."""
    keys = f"ARRAY (SELECT DISTINCT {key.format('c.')} FROM ({rows}) c WHERE {condition.format('c.')})"
    return f"{_IDS[table]} {key.format(table)} = ANY ({keys}) AND {condition.format(table)}"


# For some checks, the lines that have a bearing on one another together with the changed ones.
_GROUPS = {
    "inconsistent": _sharing(SOURCE, "s.", _SOURCES),
    "same_name,same_text": _sharing(TEXT, "l.", _TEXTS, "{0}text IS NOT NULL"),
    "term_drift": _sharing(HEAD, "s.", _SOURCES, HAS_HEAD),
    "address": _sharing(TALK, "s.", "SELECT * FROM changed", "{0}speaker <> ''"),
}


async def of_locale(conn: Connection, project_id: int, locale: str) -> Sequence[Row]:
    statement = f"SELECT {_COLUMNS} FROM {_LINES} WHERE {_IN_LOCALE} AND {_COMPARABLE} {_SCRIPT_ORDER}"
    return await fetch_all(conn, statement, project=project_id, locale=locale)


async def related(conn: Connection, project_id: int, locale: str, line_ids: Sequence[int]) -> Sequence[Row]:
    """The lines whose findings may depend on these, each with the `checks` for which that is so."""
    groups = " UNION ALL ".join(
        f"SELECT id, '{checks}' AS checks FROM ({group}) g (id)" for checks, group in _GROUPS.items()
    )
    grouped = await fetch_all(
        conn,
        f"""WITH changed AS MATERIALIZED (
                SELECT {_COLUMNS}, l.made_from_source FROM {_LINES} WHERE l.id = ANY (:ids))
            SELECT id, string_agg(checks, ',') AS checks FROM ({groups}) g GROUP BY id""",
        project=project_id,
        locale=locale,
        ids=list(line_ids),
    )
    return await fetch_all(
        conn,
        f"""SELECT {_COLUMNS}, string_to_array(g.checks, ',') AS checks
            FROM {_LINES}
            JOIN unnest(CAST(:ids AS bigint[]), CAST(:checks AS text[])) g (id, checks) ON g.id = l.id
            WHERE {_COMPARABLE} {_SCRIPT_ORDER}""",
        ids=[row.id for row in grouped],
        checks=[row.checks for row in grouped],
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


async def of_batches(conn: Connection, batch_ids: Sequence[int]) -> Sequence[Row]:
    """By batch and `locale`, the `ids` of the lines on which it has done its work.

    Each row also has the batch's `id`, its `spent_usd`, and whether it has `ended` all its runs.
    """
    return await fetch_all(
        conn,
        """SELECT b.id, b.spent_usd, r.locale, array_agg(r.line_id) AS ids, b.id <> ALL (array(
                      SELECT batch_id FROM runs WHERE batch_id = ANY (:ids) AND closed_at IS NULL)) AS ended
           FROM batches b JOIN runs r ON r.batch_id = b.id
           WHERE r.batch_id = ANY (:ids) AND r.closed_at IS NOT NULL GROUP BY b.id, r.locale""",
        ids=list(batch_ids),
    )


async def forget_locale(conn: Connection, project_id: int, locale: str) -> None:
    statement = f"DELETE FROM findings_across x USING lines l WHERE l.id = x.line_id AND {_IN_LOCALE}"
    await execute(conn, statement, project=project_id, locale=locale)


async def forget(conn: Connection, line_ids: Sequence[int], checked: Sequence[tuple[int, str]]) -> None:
    """Every finding of the lines, and those of the pairs of line and check."""
    await execute(
        conn,
        """DELETE FROM findings_across
           WHERE line_id = ANY (CAST(:lines AS bigint[]) || CAST(:ids AS bigint[]))
             AND (line_id = ANY (CAST(:lines AS bigint[])) OR (line_id, check_id) IN (
                  SELECT * FROM unnest(CAST(:ids AS bigint[]), CAST(:checks AS text[]))))""",
        lines=list(line_ids),
        ids=[line_id for line_id, _ in checked],
        checks=[check for _, check in checked],
    )


async def add(conn: Connection, found: Sequence[tuple[Row, Finding]]) -> None:
    if not found:
        return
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
