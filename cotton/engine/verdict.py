"""The verdict on a candidate. Code decides; the model only reports."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from cotton.checks.findings import Finding
from cotton.engine.settings import Rubric, Score
from cotton.engine.states import LineState, Reason

GATES = ("glossary", "meaning", "language")


@dataclass(frozen=True, slots=True)
class Citation:
    quote: str
    explanation: str
    category: Score
    severity: Literal["minor", "major", "critical"]


@dataclass(frozen=True, slots=True)
class Report:
    """What the judge said of one line."""

    gates: Mapping[str, bool]
    scores: Mapping[str, float]
    findings: tuple[Citation, ...] = ()


@dataclass(frozen=True, slots=True)
class Verdict:
    passed: bool
    score: float | None
    failed_gates: tuple[str, ...] = ()
    # The weighted mean before any gate, which only ranks failed candidates.
    mean: float = 0.0
    # Only a major finding keeps the candidate from passing.
    flagged: bool = False


def errors(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]


def decide_unjudged(findings: Iterable[Finding]) -> Verdict:
    """The verdict of the checks alone, for a candidate that fails one and for pseudo-localization."""
    failed = tuple(dict.fromkeys(finding.check for finding in errors(findings)))
    return Verdict(passed=not failed, score=0.0 if failed else None, failed_gates=failed)


def decide(report: Report, rubric: Rubric) -> Verdict:
    """The verdict on a candidate that passed the checks."""
    failed = [gate for gate in GATES if report.gates.get(gate) is not True]
    if any(finding.severity == "critical" for finding in report.findings):
        failed.append("critical")
    if not all(0 <= report.scores.get(name, -1) <= 10 for name in rubric.weights):
        return Verdict(passed=False, score=0.0, failed_gates=(*failed, "scores"))
    total = sum(report.scores[name] * weight for name, weight in rubric.weights.items())
    # Rounding removes only binary noise: four eights must make 8.0, and 7.999 must not.
    mean = round(total / sum(rubric.weights.values()), 9)
    if failed:
        return Verdict(passed=False, score=0.0, failed_gates=tuple(failed), mean=mean)
    above_floors = all(report.scores[name] >= floor for name, floor in rubric.floors.items())
    good_enough = mean >= rubric.pass_score and above_floors
    if good_enough and rubric.on_major != "pass" and any(one.severity == "major" for one in report.findings):
        return Verdict(passed=False, score=mean, mean=mean, flagged=True)
    return Verdict(passed=good_enough, score=mean, mean=mean)


def critique(findings: Iterable[Finding], report: Report | None, rubric: Rubric) -> list[str]:
    """What the next turn is told about a failed candidate."""
    points = [finding.message for finding in errors(findings)]
    if report is None:
        return points
    points += [f"The {gate} gate failed." for gate in GATES if report.gates.get(gate) is not True]
    points += [f"{c.severity} {c.category} fault in “{c.quote}”: {c.explanation}" for c in report.findings]
    # A major finding already says that its score is low, and why.
    explained = {one.category for one in report.findings if one.severity != "minor"}
    low = {name: n for name, n in report.scores.items() if n < rubric.pass_score and name not in explained}
    return points + [f"The reviewer gave {name} {score:g} of 10." for name, score in low.items()]


def is_verified(citation: Citation, source: str, translation: str) -> bool:
    return bool(citation.quote) and (citation.quote in source or citation.quote in translation)


@dataclass(frozen=True, slots=True)
class Candidate:
    turn: int
    text: str
    findings: tuple[Finding, ...]
    verdict: Verdict | None


def best(candidates: Sequence[Candidate]) -> Candidate | None:
    """The candidate to keep: first one that cannot break the game, then by gates and score."""

    def rank(candidate: Candidate) -> tuple[bool, bool, bool, int, int, float, int]:
        # A candidate that was never judged ranks with one that failed a single gate badly.
        verdict = candidate.verdict or Verdict(False, None, ("unjudged",))
        faults = len(errors(candidate.findings))
        written = bool(candidate.text.strip())
        gates = len(verdict.failed_gates)
        return verdict.passed, verdict.flagged, written, -faults, -gates, verdict.mean, candidate.turn

    return max(candidates, key=rank, default=None)


def ending_of(kept: Candidate | None, reason: str | None, rubric: Rubric) -> tuple[LineState, str | None]:
    """The state and reason of a line whose run ended for `reason`, with this as its best candidate."""
    verdict = kept.verdict if kept else None
    if verdict and verdict.passed:
        return LineState.TRANSLATED, None
    if verdict and verdict.flagged:
        return LineState.NEEDS_REVIEW if rubric.on_major == "review" else LineState.TRANSLATED, Reason.FLAGGED
    return LineState.NEEDS_REVIEW, reason
