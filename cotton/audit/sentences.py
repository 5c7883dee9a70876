"""What a scorecard says in words, the same in the terminal and on the page."""

from collections.abc import Iterator

from cotton.audit.agreement import Agreement, Rate
from cotton.audit.scorecard import Coverage, Scorecard

NOT_ASKED = "not_asked"
_UNJUDGED = {
    NOT_ASKED: "the audit stopped first",
    "refused": "the model refused",
    "rejected": "the provider rejected the request",
}


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def figure(value: float | None) -> str:
    return "n/a" if value is None else f"{value:,.1f}"


def with_interval(rate: Rate | None) -> str:
    return f"{rate.share:.1%} (95% interval {rate.low:.1%} to {rate.high:.1%})" if rate else "n/a"


def scope(card: Scorecard) -> Iterator[str]:
    judged = f"{_counted(card.lines, 'line')} with {_counted(card.words, 'word')} of source"
    drawn = f", drawn at random from {card.coverage.translations:,}" if card.coverage.sampled else ""
    yield f"{card.model} judged {judged}{drawn}."
    if card.lines:
        yield f"It found a major or critical fault in {card.major_lines:,}."
    if rate := card.major_rate:
        yield f"Of all the lines, it would find one in {with_interval(rate)}."


def gaps(coverage: Coverage) -> Iterator[str]:
    """All that the figures leave out."""
    for reason, count in coverage.unjudged.items():
        yield f"Not judged: {_counted(count, 'line')}, as {_UNJUDGED.get(reason, 'no reply was usable')}."
    for name in coverage.unread_files:
        yield f"Not read: {name}."
    if coverage.untranslated:
        yield f"Not counted: {_counted(coverage.untranslated, 'line')} without a translation."
    if coverage.left_out:
        yield f"Not counted: {_counted(coverage.left_out, 'fuzzy or skipped translation')}."
    if coverage.check_errors or coverage.check_warnings:
        errors = _counted(coverage.check_errors, "error")
        found = f"{errors} and {_counted(coverage.check_warnings, 'warning')}"
        yield f"Not counted: {found} of the checks in code, which `cotton check` lists."
    yield from coverage.not_run


def against_labels(found: Agreement) -> Iterator[str]:
    caught, alarms = with_interval(found.caught_rate), with_interval(found.false_alarm_rate)
    yield f"Major faults caught: {found.major_caught:,} of {found.major_total:,}, {caught}."
    yield f"False alarms: {found.false_alarms:,} of {_counted(found.ok_total, 'good line')}, {alarms}."
    if found.major_among_passed:
        yield f"Major faults among the rated lines that passed: {with_interval(found.major_among_passed)}."
    yield supported_score(found)


def supported_score(found: Agreement) -> str:
    if not (found.major_total and found.ok_total):
        return "No pass_score can be chosen without lines rated `major` and lines rated `ok`."
    if found.pass_score is None:
        return (
            "The labels support no pass_score: they do not show that the judge flags bad lines more often "
            "than good ones. More rated lines may."
        )
    if found.pass_score == found.rubric_pass_score:
        return f"The labels support pass_score = {found.pass_score:g}, as it is: no other is clearly better."
    best = found.at(found.pass_score)
    return (
        f"The labels support pass_score = {best.pass_score:g} in place of {found.rubric_pass_score:g}. It "
        f"would catch {best.major_caught:,} of {found.major_total:,}, with "
        f"{_counted(best.false_alarms, 'false alarm')}."
    )
