"""Drawing a sample, and reading what became of its lines.

A line's outcome is worked out from its decisions each time, so that an undo or a file's edit needs no
bookkeeping here.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from cotton.delivery.sampling import Outcome, Population, SampleFigures, Tries, figures_of, outcome_of
from db.connection import Connection, execute, fetch_all, fetch_one, fetch_optional

_IN_LOCALE = "l.project_id = :project AND l.locale = :locale"
_OF_LOCALE = f"""{_IN_LOCALE}
                 AND NOT EXISTS (SELECT FROM segments WHERE id = l.segment_id AND removed_at IS NOT NULL)"""
_MACHINE = "l.state = 'translated' AND l.origin = 'machine'"
# Text that ships on the machine's word alone. Flagged lines ship too, so they belong here.
_UNREVIEWED = f"{_MACHINE} AND l.reason IS DISTINCT FROM 'skipped'"
_FRESH = "(l.made_from <> l.inputs) IS NOT TRUE"
_DIGEST = "CAST(md5(l.text) AS uuid)"
# Appending nothing unpacks the array once, instead of for each line. The ids ascend.
_LINE_IDS, _DIGESTS = (
    f"(SELECT {name} || '{{}}' FROM samples WHERE id = :sample)" for name in ("line_ids", "digests")
)
# Joins each line to its place among those that the sample was drawn from, and to any later run.
_WITH_MEMBERS = """lines l LEFT JOIN (SELECT m.* FROM samples, unnest(line_ids, digests) m (line_id, digest)
                                      WHERE id = :sample) m ON m.line_id = l.id
                   LEFT JOIN (SELECT DISTINCT line_id FROM runs WHERE locale = :locale AND NOT proposal
                              AND id > (SELECT after_run FROM samples WHERE id = :sample)) redo
                          ON redo.line_id = l.id"""
_COVERED = f"(m.digest = {_DIGEST} AND {_FRESH} AND redo.line_id IS NULL) IS TRUE"
_SINCE_DRAW = "d.line_id = sl.line_id AND d.id > sl.after_decision AND NOT d.undone"
_CHANGES = """(d.action = 'send_back'
               OR d.action <> 'conflict' AND d.text_after IS DISTINCT FROM d.text_before)"""


@dataclass(frozen=True, slots=True)
class Drawn:
    line_id: int
    # As it was drawn.
    text: str
    outcome: Outcome


@dataclass(frozen=True, slots=True)
class Sample:
    id: int
    figures: SampleFigures
    # In the order of the draw.
    lines: Sequence[Drawn]
    tries: Tries

    @property
    def waiting(self) -> list[int]:
        return [line.line_id for line in self.lines if line.outcome is Outcome.WAITING]


async def latest_id(conn: Connection, project_id: int, locale: str) -> int | None:
    statement = "SELECT max(id) AS id FROM samples WHERE project_id = :project AND locale = :locale"
    found: int | None = (await fetch_one(conn, statement, project=project_id, locale=locale)).id
    return found


async def latest(conn: Connection, project_id: int, locale: str) -> Sample | None:
    sample_id = await latest_id(conn, project_id, locale)
    if sample_id is None:
        return None
    lines = await drawn(conn, sample_id)
    # A line that was sent back as faulty is counted as that already, whatever its next text is.
    faulty = [line.line_id for line in lines if line.outcome in (Outcome.MAJOR, Outcome.UNMARKED)]
    population = await _population(conn, project_id, locale, sample_id, faulty)
    statement = "SELECT grown_from, set_aside FROM samples WHERE id = :sample"
    tries = Tries(*await fetch_one(conn, statement, sample=sample_id))
    outcomes = [line.outcome for line in lines]
    return Sample(sample_id, figures_of(outcomes, population, tries), lines, tries)


async def _population(
    conn: Connection, project_id: int, locale: str, sample_id: int, faulty: Sequence[int]
) -> Population:
    """From the stored counts, and the few lines of which those say too little."""
    row = await fetch_one(
        conn,
        f"""WITH removed AS MATERIALIZED (
                SELECT l.* FROM files f JOIN segments s ON s.file_id = f.id,
                     LATERAL (SELECT * FROM lines WHERE segment_id = s.id AND locale = :locale OFFSET 0) l
                WHERE f.project_id = :project AND s.removed_at IS NOT NULL AND l.project_id = :project),
            machine (lines, stale) AS (
                SELECT lines, stale FROM line_counts l WHERE {_IN_LOCALE} AND {_MACHINE}
                UNION ALL
                SELECT -1, -CAST(NOT {_FRESH} AS int) FROM (
                    SELECT id, state, origin, made_from, inputs FROM removed UNION
                    SELECT id, state, origin, made_from, inputs FROM lines l
                    WHERE {_IN_LOCALE} AND reason = 'skipped') l WHERE {_MACHINE}),
            changed AS (
                SELECT l.id, l.live, ({_UNREVIEWED}) IS TRUE AS unreviewed,
                       ({_DIGESTS}[place] = {_DIGEST} AND {_FRESH} AND NOT l.redone) IS TRUE AS covered
                FROM (SELECT line_id FROM sample_changes l WHERE {_IN_LOCALE} UNION SELECT id FROM removed) c
                     CROSS JOIN width_bucket(c.line_id, {_LINE_IDS}) place
                     LEFT JOIN LATERAL (
                         SELECT l.*, {_OF_LOCALE} AS live,
                                EXISTS (SELECT FROM runs WHERE line_id = l.id AND NOT proposal
                                        AND id > (SELECT after_run FROM samples WHERE id = :sample)) AS redone
                         FROM lines l WHERE id = c.line_id OFFSET 0) l ON true
                WHERE {_LINE_IDS}[place] = c.line_id)
            SELECT (SELECT cardinality(line_ids) FROM samples WHERE id = :sample) AS members,
                   (SELECT CAST(coalesce(sum(lines), 0) AS bigint) FROM machine) AS unreviewed,
                   (SELECT CAST(coalesce(sum(stale), 0) AS bigint) FROM machine) AS stale,
                   count(*) AS changed, count(*) FILTER (WHERE live AND NOT unreviewed) AS others,
                   count(*) FILTER (WHERE live AND unreviewed
                                    AND (covered OR id = ANY (CAST(:faulty AS bigint[])))) AS accounted
            FROM changed""",
        sample=sample_id,
        project=project_id,
        locale=locale,
        faulty=list(faulty),
    )
    uncovered = row.unreviewed - (row.members - row.changed) - row.accounted
    return Population(row.members, uncovered, row.unreviewed + row.others, row.stale)


async def figures_by_locale(conn: Connection, project_id: int) -> dict[str, SampleFigures]:
    """How the latest sample stands, for each locale that has one."""
    rows = await fetch_all(conn, "SELECT DISTINCT locale FROM samples WHERE project_id = :id", id=project_id)
    return {row.locale: one.figures for row in rows if (one := await latest(conn, project_id, row.locale))}


async def drawn(conn: Connection, sample_id: int) -> list[Drawn]:
    rows = await fetch_all(
        conn,
        f"""SELECT sl.line_id, sl.text, d.marks, d.approved,
                   l.inputs <> sl.inputs
                   OR EXISTS (SELECT FROM runs r WHERE r.line_id = l.id AND r.id > sample.after_run
                              AND NOT EXISTS (SELECT FROM decisions own
                                              WHERE own.line_id = l.id AND own.batch_id = r.batch_id))
                   OR coalesce(d.first_read, l.text) IS DISTINCT FROM sl.text
                   OR d.first_read IS NULL
                      AND (s.removed_at IS NOT NULL OR l.state NOT IN ('translated', 'needs_review'))
                   AS redone
            FROM samples sample JOIN sample_lines sl ON sl.sample_id = sample.id
            JOIN lines l ON l.id = sl.line_id JOIN segments s ON s.id = l.segment_id,
            LATERAL (SELECT array_agg(d.major) FILTER (WHERE {_CHANGES}) AS marks, count(*) > 0 AS approved,
                            (array_agg(d.text_before ORDER BY d.id))[1] AS first_read
                     FROM decisions d WHERE {_SINCE_DRAW} AND d.action <> 'undo'
                       AND ({_CHANGES} OR d.state_after = 'approved' AND d.action <> 'conflict')) d
            WHERE sample.id = :sample ORDER BY sl.position""",
        sample=sample_id,
    )
    return [
        Drawn(
            row.line_id, row.text, outcome_of(redone=row.redone, approved=row.approved, marks=row.marks or ())
        )
        for row in rows
    ]


async def unreviewed(conn: Connection, project_id: int, locale: str) -> int:
    statement = f"SELECT count(*) FROM lines l WHERE {_OF_LOCALE} AND {_UNREVIEWED}"
    return int((await fetch_one(conn, statement, project=project_id, locale=locale))[0])


async def create(conn: Connection, project_id: int, locale: str, *, actor: str, set_aside: int) -> int | None:
    """Writes down the lines that a new sample is drawn from. None if there are none."""
    row = await fetch_optional(
        conn,
        f"""INSERT INTO samples (project_id, locale, actor, set_aside, line_ids, digests, after_run)
            SELECT :project, :locale, :actor, :set_aside, array_agg(l.id ORDER BY l.id),
                   array_agg({_DIGEST} ORDER BY l.id), (SELECT coalesce(max(id), 0) FROM runs)
            FROM lines l WHERE {_OF_LOCALE} AND {_UNREVIEWED} AND {_FRESH} HAVING count(*) > 0
            RETURNING id""",
        project=project_id,
        locale=locale,
        actor=actor,
        set_aside=set_aside,
    )
    if row:
        statement = f"DELETE FROM sample_changes l WHERE {_IN_LOCALE}"
        await execute(conn, statement, project=project_id, locale=locale)
    return row.id if row else None


async def note_growth(conn: Connection, sample_id: int, size_before: int) -> None:
    await execute(
        conn, "UPDATE samples SET grown_from = :size WHERE id = :id", id=sample_id, size=size_before
    )


async def undrawn(conn: Connection, project_id: int, locale: str, sample_id: int) -> list[int]:
    """The lines that the sample may still take: as they were at its first draw, and picked by nobody."""
    rows = await fetch_all(
        conn,
        f"""SELECT l.id FROM {_WITH_MEMBERS} WHERE {_OF_LOCALE} AND {_UNREVIEWED} AND {_COVERED}
            AND l.id NOT IN (SELECT line_id FROM sample_lines WHERE sample_id = :sample) ORDER BY l.id""",
        sample=sample_id,
        project=project_id,
        locale=locale,
    )
    return [row.id for row in rows]


async def add_lines(conn: Connection, sample_id: int, line_ids: Sequence[int]) -> None:
    await execute(
        conn,
        """INSERT INTO sample_lines (sample_id, line_id, position, text, inputs, after_decision)
           SELECT :sample, l.id, place + (SELECT count(*) FROM sample_lines WHERE sample_id = :sample),
                  l.text, l.inputs, (SELECT coalesce(max(id), 0) FROM decisions)
           FROM unnest(CAST(:ids AS bigint[])) WITH ORDINALITY AS chosen (id, place)
           JOIN lines l USING (id)""",
        sample=sample_id,
        ids=list(line_ids),
    )


async def mark_decision(conn: Connection, decision_id: int, major: bool, *, actor: str) -> bool:
    """False if the decision neither changed the text nor sent it back."""
    statement = f"""UPDATE decisions d SET major = :major, marked_by = :actor
                    WHERE id = :id AND {_CHANGES} RETURNING id"""
    return bool(await fetch_all(conn, statement, id=decision_id, major=major, actor=actor))


async def mark_changes(conn: Connection, line_id: int, major: bool, *, actor: str) -> bool:
    """Marks all that was changed in a line since the latest sample drew it. False if nothing was."""
    rows = await fetch_all(
        conn,
        f"""UPDATE decisions d SET major = :major, marked_by = :actor
            FROM lines l JOIN sample_lines sl ON sl.line_id = l.id
            WHERE l.id = :id AND {_SINCE_DRAW} AND d.action <> 'undo' AND {_CHANGES}
              AND sl.sample_id = (SELECT max(id) FROM samples
                                  WHERE project_id = l.project_id AND locale = l.locale)
            RETURNING d.id""",
        id=line_id,
        major=major,
        actor=actor,
    )
    return bool(rows)
