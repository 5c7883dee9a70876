"""What a reply, or the lack of one, does to each line of the pack."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from activities.packs.request import subject
from cotton.checks import check_line
from cotton.engine.policy import Progress
from cotton.engine.pseudo import pseudo
from cotton.engine.settings import BatchSettings
from cotton.engine.states import Reason, Step
from cotton.engine.turn import (
    Ceilings,
    Decided,
    Ended,
    Miss,
    Missed,
    NewCandidate,
    Outcome,
    after_control,
    after_rejection,
    next_step,
)
from cotton.engine.verdict import Report, critique, decide, decide_unjudged, errors, is_verified
from cotton_model.exchange import Reply
from db.connection import Connection
from db.engine import pivots, runs, turns
from db.engine.batches import Batch
from db.engine.packs import Member
from db.engine.turns import Generated, Judged


@dataclass
class Results:
    """Collects a call's effects, so that they are written in a few statements."""

    settings: BatchSettings
    pack_size: int
    progress: dict[int, Progress] = field(default_factory=dict)
    generated: list[Generated] = field(default_factory=list)
    checked: list[Judged] = field(default_factory=list)
    judged: list[Judged] = field(default_factory=list)
    pivots: dict[int, str | None] = field(default_factory=dict)

    def take_reply(self, members: Mapping[int, Member], reply: Reply) -> None:
        miss: Miss = "unusable" if reply.stop == "complete" else reply.stop
        for index, member in members.items():
            step = member.progress.step
            if step is Step.JUDGE and index in reply.reports:
                self._take_report(member, reply.reports[index])
            elif step is Step.GENERATE and index in reply.translations:
                self._take_candidate(member, reply.translations[index])
            elif step is Step.PIVOT and index in reply.translations:
                self._take_pivot(member, reply.translations[index])
            else:
                self.take_miss(member, miss)

    def take_miss(self, member: Member, miss: Miss) -> None:
        self._take(member, Missed(miss, self.pack_size))

    def take_rejection(self, member: Member) -> None:
        self._move(member, after_rejection(member.progress, self.pack_size))

    def take_control(self, member: Member) -> None:
        if member.progress.doubted:
            self._move(member, after_control(member.progress, self.pack_size))

    def _take(self, member: Member, outcome: Outcome) -> None:
        self._move(member, next_step(member.progress, outcome))

    def _move(self, member: Member, progress: Progress) -> None:
        self.progress[member.run_id] = progress
        if progress.ending is Reason.PIVOT_FAILED:
            self.pivots[member.run_id] = None

    def take_pseudo(self, member: Member) -> None:
        """It has no judge, and another turn would give the same text."""
        text = pseudo(member.entry.text, member.markup, member.patterns, member.brief.terms)
        findings = check_line(subject(member, text, self.settings))
        verdict = decide_unjudged(findings)
        points = critique(findings, None, self.settings.rubric)
        self.generated.append(Generated(member.run_id, 1, text, findings))
        self.checked.append(Judged(member.run_id, 1, verdict, points, Decimal(0)))
        one_turn = Ceilings(1, self.settings.line_budget_usd)
        self._take(member, Decided(verdict.passed, Decimal(0), one_turn))

    def take_twins_text(self, member: Member) -> None:
        self._take_candidate(member, member.brief.twin)

    def _take_pivot(self, member: Member, text: str) -> None:
        if errors(check_line(subject(member, text, self.settings))):
            self.take_miss(member, "unusable")
        else:
            self.pivots[member.run_id] = text

    def _take_candidate(self, member: Member, text: str) -> None:
        turn = member.progress.turn
        findings = check_line(subject(member, text, self.settings))
        self.generated.append(Generated(member.run_id, turn, text, findings))
        if not errors(findings):
            self._take(member, NewCandidate())
            return
        points = critique(findings, None, self.settings.rubric)
        self.checked.append(Judged(member.run_id, turn, decide_unjudged(findings), points, member.cost_usd))
        self._end_turn(member, passed=False)

    def _take_report(self, member: Member, report: Report) -> None:
        verdict = decide(report, self.settings.rubric)
        points = [] if verdict.passed else critique((), report, self.settings.rubric)
        citations = [(c, is_verified(c, member.entry.text, member.candidate or "")) for c in report.findings]
        turn = member.progress.turn
        self.judged.append(Judged(member.run_id, turn, verdict, points, member.cost_usd, report, citations))
        if verdict.flagged and self.settings.rubric.on_major == "review":
            # The line's workflow asks for the next turn, and is told that the run has ended.
            self._take(member, Ended(Reason.FLAGGED))
        else:
            self._end_turn(member, verdict.passed)

    def _end_turn(self, member: Member, passed: bool) -> None:
        ceilings = Ceilings(self.settings.max_turns, self.settings.line_budget_usd)
        self._take(member, Decided(passed, member.cost_usd, ceilings))

    async def write(self, conn: Connection, batch: Batch, call_id: int | None) -> None:
        await turns.add_candidates(conn, batch.project_id, call_id, self.generated)
        await turns.add_judgments(conn, None, self.checked)
        await turns.add_judgments(conn, call_id, self.judged)
        if self.settings.pivot:
            await pivots.store(conn, self.pivots, self.settings.pivot)
        await runs.advance(conn, self.progress)
