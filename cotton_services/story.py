"""A line's whole story: its runs, turns, calls, changes of state and people's decisions."""

from datetime import datetime
from itertools import takewhile

from cotton.checks.findings import Finding
from cotton.engine.reviewing import Action
from cotton.engine.states import LineState
from db.connection import Connection
from db.reports import story as queries
from db.reports.reading import Line, get_line
from db.views import Amount, View


class Citation(View):
    quote: str
    explanation: str
    category: str
    severity: str
    verified: bool


class Turn(View):
    """A candidate and its judgment. `passed` is null while it has none."""

    turn: int
    text: str
    findings: list[Finding]
    passed: bool | None
    score: float | None
    failed_gates: list[str]
    gates: dict[str, bool]
    scores: dict[str, float]
    critique: list[str]
    citations: list[Citation]
    cost_usd: Amount
    created_at: datetime
    # Only a major finding kept it from passing.
    flagged: bool = False


class Call(View):
    """A model request. Tokens and `cost_usd` are the whole pack's; `share_usd` is this line's part."""

    id: int
    turn: int
    step: str
    model: str
    prompt_version: str
    outcome: str | None
    error: str | None
    request_id: str | None
    lines: int
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cost_usd: Amount
    share_usd: Amount
    created_at: datetime


class Run(View):
    id: int
    batch_id: int
    workflow_id: str | None
    model: str
    state: str
    reason: str | None
    error: str | None
    source: str
    pivot: str | None
    proposal: bool
    comment: str
    attempts: int
    cost_usd: Amount
    created_at: datetime
    closed_at: datetime | None
    turns: list[Turn]
    calls: list[Call]
    # The key of the twin whose turns it shares, and which bears their cost.
    twin_of: str | None = None


class Change(View):
    from_state: str
    to_state: str
    reason: str | None
    actor: str
    created_at: datetime


class Decision(View):
    """`score` is the judge's, for `text_before`. In a conflict, `text_after` was not applied."""

    id: int
    action: Action
    actor: str
    comment: str
    waivers: dict[str, str]
    text_before: str | None
    text_after: str | None
    state_before: LineState
    state_after: LineState
    score: float | None
    undone: bool
    undoable: bool
    created_at: datetime
    # Whether an edit or a send-back was for a major fault, if someone said.
    major: bool | None = None
    marked_by: str | None = None


class Story(View):
    """Every list is oldest first."""

    line: Line
    runs: list[Run]
    log: list[Change]
    decisions: list[Decision]

    def turn_of(self, text: str | None) -> Turn | None:
        """The latest turn that made a text, unless a person wrote it."""
        turns = (turn for run in reversed(self.runs) for turn in reversed(run.turns))
        return next((turn for turn in turns if turn.text == text), None)

    @property
    def kept(self) -> Turn | None:
        return self.turn_of(self.line.translation)

    @property
    def unsettled(self) -> list[Decision]:
        """Conflicts that nobody has decided on since."""
        return list(takewhile(lambda decision: decision.action is Action.CONFLICT, reversed(self.decisions)))

    @property
    def citations(self) -> list[Citation]:
        return self.kept.citations if self.kept else []


async def story(conn: Connection, line_id: int) -> Story:
    turns = await queries.turns(conn, line_id)
    calls = await queries.calls(conn, line_id)
    runs = [
        Run.of(
            run,
            turns=Turn.each(turn for turn in turns if turn.run_id == run.id),
            calls=Call.each(call for call in calls if call.run_id == run.id),
        )
        for run in await queries.runs(conn, line_id)
    ]
    return Story(
        line=await get_line(conn, line_id),
        runs=runs,
        log=Change.each(await queries.log(conn, line_id)),
        decisions=Decision.each(await queries.decisions(conn, line_id)),
    )
