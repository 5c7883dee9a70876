"""People's decisions on lines, and the changes that they make."""

from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Literal, NamedTuple, cast

from cotton.checks.findings import Finding
from cotton.engine.reviewing import Action
from cotton.engine.states import Origin
from db.attributes import ATTRIBUTE_COLUMNS
from db.connection import Connection, Row, as_json, execute, fetch_all, fetch_one, fetch_optional
from db.script import across, fonts

# The columns of a line that a decision may change and an undo puts back.
_RESTORED = """state, reason, text, origin, score, findings, waivers, made_from, made_from_source,
               proposal, proposal_from, approved_by, approved_at"""

# An undo never overwrites what came later. A send-back's own run changes the version, but not yet the text.
UNDOABLE = """d.earlier IS NOT NULL AND NOT d.undone AND (d.version = l.version OR EXISTS (
                  SELECT FROM runs r
                  WHERE r.line_id = l.id AND r.batch_id = d.batch_id AND r.closed_at IS NULL
                    AND NOT EXISTS (SELECT FROM decisions later
                                    WHERE later.line_id = l.id AND later.id > d.id
                                      AND later.action <> 'conflict')))"""

# A decision and the run that it closed bear the time of one transaction.
_INTERRUPTED = """decisions d JOIN runs r ON r.line_id = d.line_id
                  WHERE r.state = 'superseded' AND r.closed_at = d.created_at"""


class Deed(NamedTuple):
    """A decision to write down, with its line as it was."""

    before: Row
    action: Action
    waivers: Mapping[str, str]
    batch_id: int | None = None


async def project_of(conn: Connection, line_id: int) -> int:
    return int((await fetch_one(conn, "SELECT project_id FROM lines WHERE id = :id", id=line_id)).project_id)


async def load_line(conn: Connection, line_id: int) -> Row:
    """A line with all that a decision needs to know about its segment and file, and with its `box`."""
    [line] = await load_lines(conn, [line_id])
    return line


async def load_lines(conn: Connection, line_ids: Sequence[int]) -> list[Row]:
    """In the order of the ids."""
    rows = await fetch_all(
        conn,
        f"""SELECT l.*, to_jsonb(l) AS snapshot, s.text AS source, s.key, {ATTRIBUTE_COLUMNS},
                  s.removed_at, s.file_id, {across.FINDINGS} AS findings_across,
                  s.locked_text IS NOT NULL AS locked, s.terms AS headwords, f.path, f.patterns, f.options,
                  coalesce(s.source_locale, f.source_locale) AS source_locale,
                  coalesce(s.markup, f.markup) AS markup
           FROM unnest(CAST(:ids AS bigint[])) WITH ORDINALITY AS wanted (id, place)
           JOIN lines l ON l.id = wanted.id
           JOIN segments s ON s.id = l.segment_id JOIN files f ON f.id = s.file_id ORDER BY wanted.place""",
        ids=list(line_ids),
    )
    boxed = zip(rows, await fonts.boxes(conn, rows), strict=True)
    return [cast(Row, SimpleNamespace(**row._asdict(), box=box)) for row, box in boxed]


async def candidate_origin(conn: Connection, line_id: int, text: str) -> Origin | None:
    """None if no run of the line has made this text."""
    row = await fetch_one(
        conn,
        """SELECT bool_and(b.account IS NULL) AS pseudo
           FROM runs r JOIN candidates c ON c.run_id = r.id JOIN batches b ON b.id = r.batch_id
           WHERE r.line_id = :id AND c.text = :text""",
        id=line_id,
        text=text,
    )
    if row.pseudo is None:
        return None
    return Origin.PSEUDO if row.pseudo else Origin.MACHINE


async def set_approved(conn: Connection, line_id: int, text: str, origin: Origin, actor: str) -> None:
    await set_all_approved(conn, [(line_id, text, origin)], actor)


async def set_all_approved(conn: Connection, texts: Sequence[tuple[int, str, Origin]], actor: str) -> None:
    """An approval that still holds, of this text for these inputs, keeps its author and its time."""
    holds = "l.state = 'approved' AND l.text = c.text AND coalesce(l.made_from, l.inputs) = l.inputs"
    await execute(
        conn,
        f"""UPDATE lines l
           SET state = 'approved', reason = NULL, text = c.text, origin = c.origin,
               score = CASE WHEN l.text = c.text THEN l.score END,
               made_from = l.inputs, made_from_source = s.text, proposal = NULL, proposal_from = NULL,
               approved_by = CASE WHEN {holds} THEN l.approved_by ELSE :actor END,
               approved_at = CASE WHEN {holds} THEN l.approved_at ELSE now() END
           FROM segments s, unnest(CAST(:ids AS bigint[]), CAST(:texts AS text[]), CAST(:origins AS text[]))
                            AS c (id, text, origin)
           WHERE l.id = c.id AND s.id = l.segment_id""",
        ids=[line_id for line_id, _, _ in texts],
        texts=[text for _, text, _ in texts],
        origins=[str(origin) for _, _, origin in texts],
        actor=actor,
    )


async def set_checked(
    conn: Connection, line_id: int, findings: Sequence[Finding], waivers: Mapping[str, str]
) -> None:
    await set_all_checked(conn, [(line_id, findings, waivers)])


async def set_all_checked(
    conn: Connection, checked: Sequence[tuple[int, Sequence[Finding], Mapping[str, str]]]
) -> None:
    await execute(
        conn,
        """UPDATE lines l SET findings = c.findings, waivers = l.waivers || c.waivers
           FROM unnest(CAST(:ids AS bigint[]), CAST(:findings AS jsonb[]), CAST(:waivers AS jsonb[]))
                AS c (id, findings, waivers) WHERE l.id = c.id""",
        ids=[line_id for line_id, _, _ in checked],
        findings=[as_json(findings) for _, findings, _ in checked],
        waivers=[as_json(dict(waivers)) for _, _, waivers in checked],
    )


async def drop_proposal(conn: Connection, line_id: int) -> None:
    """`proposal_from` stays, so that the next batch does not pay for the same proposal again."""
    await execute(conn, "UPDATE lines SET proposal = NULL WHERE id = :id", id=line_id)


async def drop_waivers(conn: Connection, line_id: int, keys: Sequence[str]) -> None:
    statement = "UPDATE lines SET waivers = waivers - CAST(:keys AS text[]) WHERE id = :id"
    await execute(conn, statement, id=line_id, keys=list(keys))


async def undoable(conn: Connection, line_id: int) -> Row | None:
    return await fetch_optional(
        conn,
        f"""SELECT d.id, d.line_id, d.actor, d.action FROM decisions d JOIN lines l ON l.id = d.line_id
            WHERE l.id = :id AND {UNDOABLE} ORDER BY d.id DESC LIMIT 1""",
        id=line_id,
    )


async def interrupted_run(conn: Connection, decision_id: int) -> Row | None:
    """The run that a decision closed, if any."""
    statement = f"SELECT r.batch_id, r.brief, r.proposal FROM {_INTERRUPTED} AND d.id = :id"
    return await fetch_optional(conn, statement, id=decision_id)


async def interrupting(conn: Connection, decision_ids: Sequence[int]) -> set[int]:
    """Those of the decisions that have an `interrupted_run`."""
    statement = f"SELECT d.id FROM {_INTERRUPTED} AND d.id = ANY (:ids)"
    return {row.id for row in await fetch_all(conn, statement, ids=list(decision_ids))}


async def restore(conn: Connection, decision_id: int) -> None:
    await restore_all(conn, [decision_id])


async def restore_all(conn: Connection, decision_ids: Sequence[int]) -> None:
    await execute(
        conn,
        f"""WITH d AS (UPDATE decisions SET undone = true WHERE id = ANY (:ids) RETURNING line_id, earlier)
            UPDATE lines
            SET ({_RESTORED})
              = (SELECT {_RESTORED} FROM jsonb_populate_record(CAST(NULL AS lines), d.earlier))
            FROM d WHERE lines.id = d.line_id""",
        ids=list(decision_ids),
    )


async def log_state(conn: Connection, line_id: int, from_state: str, *, reason: str, actor: str) -> None:
    await log_states(conn, [(line_id, from_state, reason)], actor)


async def log_states(conn: Connection, changes: Sequence[tuple[int, str, str]], actor: str) -> None:
    """Each change is a line's id, the state that it has left, and the reason."""
    await execute(
        conn,
        """INSERT INTO state_log (line_id, from_state, to_state, reason, actor)
           SELECT l.id, c.state, l.state, c.reason, :actor
           FROM unnest(CAST(:ids AS bigint[]), CAST(:states AS text[]), CAST(:reasons AS text[]))
                AS c (id, state, reason) JOIN lines l USING (id)""",
        ids=[line_id for line_id, _, _ in changes],
        states=[str(state) for _, state, _ in changes],
        reasons=[str(reason) for _, _, reason in changes],
        actor=actor,
    )


async def record(
    conn: Connection,
    before: Row,
    action: Action,
    *,
    actor: str,
    comment: str = "",
    waivers: Mapping[str, str] | None = None,
    batch_id: int | None = None,
) -> Row:
    [row] = await record_all(
        conn, [Deed(before, action, waivers or {}, batch_id)], actor=actor, comment=comment
    )
    return row


async def record_all(conn: Connection, deeds: Sequence[Deed], *, actor: str, comment: str = "") -> list[Row]:
    """Gives lines that have just been changed their next version, and writes down the decisions."""
    told = [
        {"line": before.snapshot, "action": action, "waivers": dict(waivers), "batch_id": batch_id}
        for before, action, waivers, batch_id in deeds
    ]
    rows = await fetch_all(
        conn,
        """WITH l AS (UPDATE lines SET version = version + 1 WHERE id = ANY (:ids) RETURNING *)
           INSERT INTO decisions (line_id, action, actor, comment, waivers, text_before, text_after,
                                  state_before, state_after, score, earlier, version, batch_id)
           SELECT l.id, d.action, :actor, :comment, d.waivers, d.line ->> 'text', l.text,
                  d.line ->> 'state', l.state, CAST(d.line ->> 'score' AS float),
                  CASE WHEN d.action <> 'undo' THEN d.line END, l.version, d.batch_id
           FROM jsonb_to_recordset(CAST(:told AS jsonb))
                AS d (line jsonb, action text, waivers jsonb, batch_id bigint)
           JOIN l ON l.id = CAST(d.line ->> 'id' AS bigint)
           RETURNING id, line_id, action, text_after AS text, state_after AS state, version, batch_id""",
        ids=[deed.before.id for deed in deeds],
        told=as_json(told),
        actor=actor,
        comment=comment,
    )
    by_line = {row.line_id: row for row in rows}
    return [by_line[deed.before.id] for deed in deeds]


async def record_changes(
    conn: Connection,
    action: Literal["import", "file_edit", "conflict"],
    changes: Sequence[tuple[int, str, str]],
    *,
    actor: str,
) -> None:
    """Writes down people's texts as (line id, text, state). Call it before the lines are updated."""
    await execute(
        conn,
        """INSERT INTO decisions (line_id, action, actor, text_before, text_after, state_before, state_after,
                                  score)
           SELECT l.id, :action, :actor, l.text, c.change ->> 1, l.state, c.change ->> 2, l.score
           FROM jsonb_array_elements(CAST(:changes AS jsonb)) AS c (change)
           JOIN lines l ON l.id = CAST(c.change ->> 0 AS bigint)""",
        action=action,
        actor=actor,
        changes=as_json(changes),
    )


async def last_real_batch(conn: Connection, project_id: int, locale: str) -> Row | None:
    """The latest batch that used a model, if possible one for this locale."""
    return await fetch_optional(
        conn,
        """SELECT settings FROM batches WHERE project_id = :project_id AND account IS NOT NULL
           AND kind = 'translate'
           ORDER BY :locale = ANY(locales) DESC, id DESC LIMIT 1""",
        project_id=project_id,
        locale=locale,
    )


async def project_guides(conn: Connection, project_id: int) -> Row:
    statement = "SELECT glossary, cast_sheet, styles, synopsis FROM projects WHERE id = :id"
    return await fetch_one(conn, statement, id=project_id)
