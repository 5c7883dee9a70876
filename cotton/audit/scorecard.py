"""An MQM scorecard: the judge's findings, weighted by severity, for each 1,000 words of source."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import get_args

from cotton.audit.agreement import Agreement, Rate, has_major, measure, rate
from cotton.audit.labels import Label
from cotton.engine.settings import Rubric, Score
from cotton.engine.verdict import Citation, Report, decide

WEIGHTS = {"minor": 1, "major": 5, "critical": 25}


@dataclass(frozen=True, slots=True)
class Translation:
    file: str
    key: str
    locale: str
    row: int
    speaker: str
    source: str
    translation: str
    words: int
    label: Label | None = None


Judged = tuple[Translation, Report]


@dataclass(frozen=True, slots=True)
class Tally:
    name: str
    lines: int
    words: int
    findings: Mapping[str, int]
    penalty: int
    # None where there are no words, as in a line of dots.
    penalty_per_1000_words: float | None


@dataclass(frozen=True, slots=True)
class FaultyLine:
    file: str
    key: str
    locale: str
    row: int
    speaker: str
    source: str
    translation: str
    penalty: int
    passed: bool
    # The weighted mean of the judge's scores.
    score: float
    failed_gates: tuple[str, ...]
    findings: tuple[Citation, ...]
    label: Label | None


@dataclass(frozen=True, slots=True)
class CheckError:
    file: str
    key: str
    locale: str
    row: int
    check: str
    message: str


@dataclass(frozen=True, slots=True)
class Coverage:
    """What the files hold, beside the lines that were judged."""

    translations: int
    # Whether the lines to judge were drawn from more.
    sampled: bool = False
    # Lines to judge that have no report, by reason.
    unjudged: Mapping[str, int] = field(default_factory=dict)
    untranslated: int = 0
    # Fuzzy, or with a skipped key.
    left_out: int = 0
    unread_files: tuple[str, ...] = ()
    # What the checks in code found in all of the translations.
    check_errors: int = 0
    check_warnings: int = 0
    errors: tuple[CheckError, ...] = ()
    not_run: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Scorecard:
    """It is stored, so a new field needs a default."""

    model: str
    lines: int
    words: int
    findings: Mapping[str, int]
    weights: Mapping[str, int]
    penalty: int
    penalty_per_1000_words: float | None
    mqm_score: float | None
    # Lines that fail the rubric or have a major or critical finding, and only the latter.
    flagged_lines: int
    major_lines: int
    # For all the translations, from a sample of them in which every line was judged.
    major_rate: Rate | None
    coverage: Coverage
    by_severity: tuple[Tally, ...]
    by_category: tuple[Tally, ...]
    by_locale: tuple[Tally, ...]
    by_file: tuple[Tally, ...]
    by_speaker: tuple[Tally, ...]
    # The lines with a finding or a failing verdict: how many, and each, worst first.
    faulty_lines: int
    worst: tuple[FaultyLine, ...]
    agreement: Agreement | None = None


def score(judged: Sequence[Judged], rubric: Rubric, model: str, coverage: Coverage) -> Scorecard:
    whole = _tally("", judged)
    per_1000 = whole.penalty_per_1000_words
    faulty = [one for line, report in judged if (one := _as_faulty(line, report, rubric))]
    faulty.sort(key=lambda line: (-line.penalty, -len(line.failed_gates), line.score))
    major = sum(has_major(report) for _, report in judged)
    rated = [(line.label, report) for line, report in judged if line.label]
    has_speakers = any(line.speaker for line, _ in judged)
    return Scorecard(
        model=model,
        lines=whole.lines,
        words=whole.words,
        findings=whole.findings,
        weights=WEIGHTS,
        penalty=whole.penalty,
        penalty_per_1000_words=per_1000,
        mqm_score=None if per_1000 is None else 100 - per_1000 / 10,
        flagged_lines=sum(has_major(report) or not decide(report, rubric).passed for _, report in judged),
        major_lines=major,
        major_rate=rate(major, len(judged)) if coverage.sampled and not coverage.unjudged else None,
        coverage=coverage,
        by_severity=_by_finding(judged, whole.words, WEIGHTS, lambda finding: finding.severity),
        by_category=_by_finding(judged, whole.words, get_args(Score), lambda finding: finding.category),
        by_locale=_by_line(judged, lambda line: line.locale),
        by_file=_by_line(judged, lambda line: line.file),
        by_speaker=_by_line(judged, lambda line: line.speaker) if has_speakers else (),
        faulty_lines=len(faulty),
        worst=tuple(faulty),
        agreement=measure(rated, rubric) if rated else None,
    )


def _penalty(findings: Iterable[Citation]) -> int:
    return sum(WEIGHTS[finding.severity] for finding in findings)


def _of_findings(name: str, lines: int, words: int, findings: Sequence[Citation]) -> Tally:
    counts, penalty = Counter[str](finding.severity for finding in findings), _penalty(findings)
    by_severity = {severity: counts[severity] for severity in WEIGHTS}
    return Tally(name, lines, words, by_severity, penalty, penalty * 1000 / words if words else None)


def _tally(name: str, judged: Sequence[Judged]) -> Tally:
    findings = [finding for _, report in judged for finding in report.findings]
    return _of_findings(name, len(judged), sum(line.words for line, _ in judged), findings)


def _by_line(judged: Sequence[Judged], name_of: Callable[[Translation], str]) -> tuple[Tally, ...]:
    """Each group against its own words. The most points come first, since one short line makes any rate."""
    groups: defaultdict[str, list[Judged]] = defaultdict(list)
    for line, report in judged:
        groups[name_of(line)].append((line, report))
    tallies = (_tally(name, lines) for name, lines in groups.items())
    return tuple(sorted(tallies, key=lambda tally: (-tally.penalty, tally.name)))


def _by_finding(
    judged: Sequence[Judged], words: int, names: Iterable[str], name_of: Callable[[Citation], str]
) -> tuple[Tally, ...]:
    """Each kind against all the words, so that the rates add up to the whole."""
    tallies = []
    for name in names:
        found = [[one for one in report.findings if name_of(one) == name] for _, report in judged]
        tallies.append(_of_findings(name, sum(map(bool, found)), words, [f for own in found for f in own]))
    return tuple(tallies)


def _as_faulty(line: Translation, report: Report, rubric: Rubric) -> FaultyLine | None:
    findings, verdict = report.findings, decide(report, rubric)
    if verdict.passed and not findings:
        return None
    return FaultyLine(
        file=line.file,
        key=line.key,
        locale=line.locale,
        row=line.row,
        speaker=line.speaker,
        source=line.source,
        translation=line.translation,
        penalty=_penalty(findings),
        passed=verdict.passed,
        score=verdict.mean,
        failed_gates=tuple(gate for gate, held in sorted(report.gates.items()) if not held),
        findings=tuple(sorted(findings, key=lambda finding: -WEIGHTS[finding.severity])),
        label=line.label,
    )
