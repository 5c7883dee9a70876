"""Candidates, judgments and citations, and the result that a run leaves on its line."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from decimal import Decimal

from pydantic import TypeAdapter

from cotton.checks.findings import Finding
from cotton.engine.states import LineState, Origin
from cotton.engine.verdict import Candidate, Citation, Report, Verdict
from db.connection import Connection, Row, as_json, execute, fetch_all

_FINDINGS = TypeAdapter(tuple[Finding, ...])


@dataclass(frozen=True, slots=True)
class Generated:
    run_id: int
    turn: int
    text: str
    findings: Sequence[Finding]


@dataclass(frozen=True, slots=True)
class Judged:
    run_id: int
    turn: int
    verdict: Verdict
    critique: Sequence[str]
    spent_usd: Decimal
    report: Report | None = None
    # With whether the quote is in either text.
    citations: Sequence[tuple[Citation, bool]] = ()


async def add_candidates(
    conn: Connection, project_id: int, call_id: int | None, rows: Sequence[Generated]
) -> None:
    if not rows:
        return
    await execute(
        conn,
        """WITH added AS (
               INSERT INTO candidates (run_id, turn, text, findings, call_id)
               SELECT run_id, turn, text, findings, :call FROM jsonb_to_recordset(CAST(:rows AS jsonb))
                      AS c (run_id bigint, turn int, text text, findings jsonb)
               ON CONFLICT DO NOTHING RETURNING run_id, turn)
           INSERT INTO events (project_id, run_id, type, turn)
           SELECT :project, run_id, 'translation.generated', turn FROM added""",
        project=project_id,
        call=call_id,
        rows=as_json(rows),
    )


async def add_judgments(conn: Connection, call_id: int | None, rows: Sequence[Judged]) -> None:
    """A judgment that is already there stays, and gains no citations."""
    if not rows:
        return
    records = [
        {
            "run_id": row.run_id,
            "turn": row.turn,
            **asdict(row.verdict),
            "gates": dict(row.report.gates) if row.report else {},
            "scores": dict(row.report.scores) if row.report else {},
            "critique": row.critique,
            "spent_usd": row.spent_usd,
            "citations": [
                {**asdict(citation), "position": position, "verified": verified}
                for position, (citation, verified) in enumerate(row.citations)
            ],
        }
        for row in rows
    ]
    await execute(
        conn,
        """WITH j AS (SELECT * FROM jsonb_to_recordset(CAST(:rows AS jsonb)) AS j (
                   run_id bigint, turn int, passed boolean, score float, mean float, failed_gates jsonb,
                   gates jsonb, scores jsonb, critique jsonb, spent_usd numeric, citations jsonb,
                   flagged boolean)),
           added AS (
               INSERT INTO judgments (run_id, turn, passed, score, mean, failed_gates, gates, scores,
                                      critique, spent_usd, call_id, flagged)
               SELECT run_id, turn, passed, score, mean, failed_gates, gates, scores,
                      critique, spent_usd, :call, flagged
               FROM j ON CONFLICT DO NOTHING RETURNING run_id, turn)
           INSERT INTO citations (run_id, turn, position, quote, explanation, category, severity, verified)
           SELECT run_id, turn, c.* FROM added JOIN j USING (run_id, turn), jsonb_to_recordset(j.citations)
                  AS c (position int, quote text, explanation text, category text, severity text,
                        verified boolean)""",
        call=call_id,
        rows=as_json(records),
    )


def findings_of(row: Row) -> tuple[Finding, ...]:
    """Those of the row's candidate. Most have none."""
    return _FINDINGS.validate_python(row.findings) if row.findings else ()


async def candidates(conn: Connection, run_ids: Sequence[int]) -> dict[int, list[Candidate]]:
    rows = await fetch_all(
        conn,
        """SELECT c.run_id, c.turn, c.text, c.findings, j.passed, j.score, j.failed_gates, j.mean, j.flagged
           FROM candidates c
           LEFT JOIN judgments j ON (j.run_id, j.turn) = (c.run_id, c.turn) AND j.run_id = ANY (:runs)
           WHERE c.run_id = ANY (:runs) ORDER BY c.turn""",
        runs=list(run_ids),
    )
    found: dict[int, list[Candidate]] = {run_id: [] for run_id in run_ids}
    for row in rows:
        verdict = (
            None
            if row.passed is None
            else Verdict(row.passed, row.score, tuple(row.failed_gates), row.mean, row.flagged)
        )
        found[row.run_id].append(Candidate(row.turn, row.text, findings_of(row), verdict))
    return found


@dataclass(frozen=True, slots=True)
class Ending:
    state: LineState
    reason: str | None
    kept: Candidate | None
    origin: Origin
    turns: int
    pivot_locale: str | None
    # Digests of the pivot that was used, and of the pivot as it is now.
    pivot_used: str
    pivot_now: str


def _record(run_id: int, ending: Ending) -> dict[str, object]:
    kept, judged = ending.kept, ending.origin is Origin.MACHINE
    return {
        "run_id": run_id,
        "state": ending.state,
        "reason": ending.reason,
        "text": kept and kept.text,
        "origin": kept and ending.origin,
        "score": kept.verdict.score if kept and kept.verdict and judged else None,
        "findings": kept.findings if kept else (),
        "turns": ending.turns,
        "pivot_locale": ending.pivot_locale,
        "pivot_used": ending.pivot_used,
        "pivot_now": ending.pivot_now,
        "completed": ending.state is LineState.TRANSLATED and judged,
    }


async def finalize(conn: Connection, endings: Mapping[int, Ending], *, actor: str) -> None:
    """Closes open runs and writes their lines, the log and the events. With no candidate, real text stays."""
    await execute(
        conn,
        """WITH run AS (
               UPDATE runs r SET state = e.state, reason = e.reason, closed_at = now(), call_id = NULL
               FROM jsonb_to_recordset(CAST(:endings AS jsonb)) AS e (
                   run_id bigint, state text, reason text, text text, origin text, score float, turns int,
                   findings jsonb, pivot_locale text, pivot_used text, pivot_now text, completed boolean)
               WHERE r.id = ANY (:runs) AND r.id = e.run_id AND r.closed_at IS NULL
               RETURNING e.*, r.line_id, r.proposal, r.inputs, r.source),
           old AS (
               SELECT id, state, origin <> 'pseudo' AS real FROM lines
               WHERE id = ANY (array(SELECT line_id FROM run)) ORDER BY id FOR NO KEY UPDATE),
           proposed AS (
               UPDATE lines l SET proposal = run.text, proposal_from = run.inputs, version = l.version + 1
               FROM run WHERE l.id = ANY (array(SELECT id FROM old)) AND l.id = run.line_id AND run.proposal),
           line AS (
               UPDATE lines l SET state = run.state, reason = run.reason, score = run.score,
                      text = CASE WHEN stays THEN l.text ELSE run.text END,
                      origin = CASE WHEN stays THEN l.origin ELSE run.origin END,
                      turns = run.turns, findings = run.findings, pivot_locale = run.pivot_locale,
                      inputs = left(l.inputs, -8) || run.pivot_now,
                      made_from = left(run.inputs, -8) || run.pivot_used,
                      made_from_source = CASE WHEN stays THEN l.made_from_source ELSE run.source END,
                      proposal = NULL, proposal_from = NULL, version = l.version + 1
               FROM run JOIN old ON old.id = run.line_id,
                    LATERAL (SELECT run.text IS NULL AND old.real AS stays) s
               WHERE l.id = ANY (array(SELECT id FROM old)) AND l.id = old.id
                 AND NOT run.proposal AND old.state <> 'approved'
               RETURNING l.id, l.project_id, old.state AS was, run.state, run.reason, run.run_id, run.turns,
                         run.completed),
           logged AS (
               INSERT INTO state_log (line_id, from_state, to_state, reason, actor)
               SELECT id, was, state, reason, :actor FROM line)
           INSERT INTO events (project_id, run_id, type, turn)
           SELECT project_id, run_id, 'translation.completed', turns FROM line WHERE completed""",
        runs=list(endings),
        endings=as_json([_record(run_id, ending) for run_id, ending in endings.items()]),
        actor=actor,
    )
