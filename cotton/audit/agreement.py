"""How well the judge agrees with people's ratings, and the pass score that those support."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cotton.audit.labels import Label
from cotton.engine.settings import Rubric
from cotton.engine.verdict import Report, decide
from cotton.statistics import interval

# Under 5 the floors decide, and no pass score would.
PASS_SCORES = tuple(tenths / 10 for tenths in range(50, 101))


@dataclass(frozen=True, slots=True)
class Rate:
    """A share, with its exact two-sided 95% interval."""

    share: float
    low: float
    high: float


def rate(count: int, total: int) -> Rate | None:
    return Rate(count / total, *interval(count, total)) if total else None


@dataclass(frozen=True, slots=True)
class Cutoff:
    """The lines that the judge would flag at one pass score."""

    pass_score: float
    major_caught: int
    minor_flagged: int
    false_alarms: int


@dataclass(frozen=True, slots=True)
class Agreement:
    major_total: int
    major_caught: int
    minor_total: int
    minor_flagged: int
    ok_total: int
    false_alarms: int
    caught_rate: Rate | None
    false_alarm_rate: Rate | None
    # The share with a major fault among the lines that the judge let pass: what a pass is worth.
    major_among_passed: Rate | None
    rubric_pass_score: float
    # The one that the labels support. None if they do not show that the judge tells good lines from bad.
    pass_score: float | None
    cutoffs: tuple[Cutoff, ...]

    def at(self, pass_score: float) -> Cutoff:
        return next(cutoff for cutoff in self.cutoffs if cutoff.pass_score == pass_score)


def has_major(report: Report) -> bool:
    return any(finding.severity != "minor" for finding in report.findings)


def measure(rated: Iterable[tuple[Label, Report]], rubric: Rubric) -> Agreement:
    """The judge has flagged a line if it fails, or has a major or critical finding."""
    lenient = rubric.model_copy(update={"pass_score": 0})
    # By label and the highest pass score at which the line is not flagged.
    counts: Counter[tuple[Label, float]] = Counter()
    for label, report in rated:
        verdict = decide(report, lenient)
        counts[label, verdict.mean if verdict.passed and not has_major(report) else -1] += 1

    def flagged(label: Label, pass_score: float) -> int:
        return sum(count for (its, mean), count in counts.items() if its == label and mean < pass_score)

    def cutoff(score: float) -> Cutoff:
        return Cutoff(score, flagged("major", score), flagged("minor", score), flagged("ok", score))

    cutoffs = [cutoff(score) for score in sorted({*PASS_SCORES, rubric.pass_score})]
    return _agreement(cutoff(float("inf")), cutoffs, rubric.pass_score)


def pool(parts: Sequence[Agreement]) -> Agreement:
    """As if the lines of several audits with one rubric had been audited together."""

    def added(cutoffs: Sequence[Cutoff]) -> Cutoff:
        return Cutoff(
            cutoffs[0].pass_score,
            sum(one.major_caught for one in cutoffs),
            sum(one.minor_flagged for one in cutoffs),
            sum(one.false_alarms for one in cutoffs),
        )

    totals = added([Cutoff(float("inf"), one.major_total, one.minor_total, one.ok_total) for one in parts])
    cutoffs = [added(same) for same in zip(*(one.cutoffs for one in parts), strict=True)]
    return _agreement(totals, cutoffs, parts[0].rubric_pass_score)


def _agreement(totals: Cutoff, cutoffs: Sequence[Cutoff], pass_score: float) -> Agreement:
    """`totals` is the cutoff at which every line is flagged."""
    now = next(cutoff for cutoff in cutoffs if cutoff.pass_score == pass_score)
    major, minor, ok = totals.major_caught, totals.minor_flagged, totals.false_alarms
    passed = major + minor + ok - now.major_caught - now.minor_flagged - now.false_alarms
    return Agreement(
        major_total=major,
        major_caught=now.major_caught,
        minor_total=minor,
        minor_flagged=now.minor_flagged,
        ok_total=ok,
        false_alarms=now.false_alarms,
        caught_rate=rate(now.major_caught, major),
        false_alarm_rate=rate(now.false_alarms, ok),
        major_among_passed=rate(major - now.major_caught, passed),
        rubric_pass_score=pass_score,
        pass_score=_supported(cutoffs, now, major, ok) if major and ok else None,
        cutoffs=tuple(cutoffs),
    )


def _supported(cutoffs: Sequence[Cutoff], now: Cutoff, major: int, ok: int) -> float | None:
    """The pass score with the widest gap between faults caught and false alarms (Youden's J).

    The best of many scores always looks a little better than the present one. So another counts only if
    the intervals of what it gains and what it loses do not overlap.
    """

    def is_clear_gain(other: Cutoff) -> bool:
        caught = interval(abs(other.major_caught - now.major_caught), major)
        alarms = interval(abs(other.false_alarms - now.false_alarms), ok)
        gained, lost = (caught, alarms) if other.pass_score > now.pass_score else (alarms, caught)
        return gained[0] > lost[1]

    def gap(cutoff: Cutoff) -> int:
        return cutoff.major_caught * ok - cutoff.false_alarms * major

    better = [cutoff for cutoff in cutoffs if is_clear_gain(cutoff)] or [now]
    widest = max(map(gap, better))
    tied = [cutoff for cutoff in better if gap(cutoff) == widest]
    best = tied[(len(tied) - 1) // 2]
    tells_apart = interval(best.major_caught, major)[0] > interval(best.false_alarms, ok)[1]
    return best.pass_score if tells_apart else None
