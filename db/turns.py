"""Candidates, judgments and citations, and the result that a run leaves on its line."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from decimal import Decimal

from pydantic import TypeAdapter

from cotton.findings import Finding
from cotton.states import LineState, Origin
from cotton.verdict import Candidate, Citation, Report, Verdict
from db.connection import Connection, as_json, execute, fetch_all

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
                   gates jsonb, scores jsonb, critique jsonb, spent_usd numeric, citations jsonb)),
           added AS (
               INSERT INTO judgments (run_id, turn, passed, score, mean, failed_gates, gates, scores,
                                      critique, spent_usd, call_id)
               SELECT run_id, turn, passed, score, mean, failed_gates, gates, scores,
                      critique, spent_usd, :call
               FROM j ON CONFLICT DO NOTHING RETURNING run_id, turn)
           INSERT INTO citations (run_id, turn, position, quote, explanation, category, severity, verified)
           SELECT run_id, turn, c.* FROM added JOIN j USING (run_id, turn), jsonb_to_recordset(j.citations)
                  AS c (position int, quote text, explanation text, category text, severity text,
                        verified boolean)""",
        call=call_id,
        rows=as_json(records),
    )


async def candidates(conn: Connection, run_id: int) -> list[Candidate]:
    rows = await fetch_all(
        conn,
        """SELECT turn, c.text, c.findings, j.passed, j.score, j.failed_gates, j.mean
           FROM candidates c LEFT JOIN judgments j USING (run_id, turn) WHERE run_id = :run ORDER BY turn""",
        run=run_id,
    )
    return [
        Candidate(
            row.turn,
            row.text,
            _FINDINGS.validate_python(row.findings),
            None if row.passed is None else Verdict(row.passed, row.score, tuple(row.failed_gates), row.mean),
        )
        for row in rows
    ]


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


async def finalize(conn: Connection, run_id: int, ending: Ending, *, actor: str) -> None:
    """Closes an open run and writes its line, the log and the event. With no candidate, real text stays."""
    kept = ending.kept
    await execute(
        conn,
        """WITH run AS (
               UPDATE runs SET state = :state, reason = :reason, closed_at = now(), call_id = NULL
               WHERE id = :id AND closed_at IS NULL RETURNING line_id, proposal, inputs, source),
           proposed AS (
               UPDATE lines l SET proposal = :text, proposal_from = run.inputs
               FROM run WHERE l.id = run.line_id AND run.proposal),
           old AS (
               SELECT l.id, l.state, CAST(:text AS text) IS NULL AND l.origin <> 'pseudo' AS stays
               FROM lines l JOIN run ON l.id = run.line_id
               WHERE NOT run.proposal AND l.state <> 'approved' FOR NO KEY UPDATE OF l),
           line AS (
               UPDATE lines l SET state = :state, reason = :reason, score = :score, turns = :turns,
                      text = CASE WHEN old.stays THEN l.text ELSE :text END,
                      origin = CASE WHEN old.stays THEN l.origin ELSE :origin END,
                      findings = CAST(:findings AS jsonb), pivot_locale = :pivot_locale,
                      inputs = left(l.inputs, -8) || :pivot_now,
                      made_from = left(run.inputs, -8) || :pivot_used,
                      made_from_source = CASE WHEN old.stays THEN l.made_from_source ELSE run.source END,
                      proposal = NULL, proposal_from = NULL, version = l.version + 1
               FROM run, old WHERE l.id = old.id RETURNING l.id, l.project_id, old.state),
           logged AS (
               INSERT INTO state_log (line_id, from_state, to_state, reason, actor)
               SELECT id, state, :state, :reason, :actor FROM line)
           INSERT INTO events (project_id, run_id, type, turn)
           SELECT project_id, :id, 'translation.completed', :turns FROM line WHERE :completed""",
        id=run_id,
        state=ending.state.value,
        reason=ending.reason,
        text=kept and kept.text,
        origin=kept and ending.origin.value,
        score=kept.verdict.score if kept and kept.verdict and ending.origin is Origin.MACHINE else None,
        findings=as_json(kept.findings if kept else ()),
        turns=ending.turns,
        pivot_locale=ending.pivot_locale,
        pivot_used=ending.pivot_used,
        pivot_now=ending.pivot_now,
        completed=ending.state is LineState.TRANSLATED and ending.origin is Origin.MACHINE,
        actor=actor,
    )
