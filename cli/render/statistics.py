"""How a project stands, for each locale."""

from collections.abc import Sequence

from cli.render.output import emit, say, table, usd
from cli.render.sample import next_step
from cli.render.summary import describe, next_steps
from cotton.delivery import sampling
from cotton.engine.states import LineState
from cotton_services.summary import Status
from db.reports.statistics import LocaleFigures

_MADE_BY = {"machine": "machine", "machine_approved": "machine, approved", "human": "a person"}


def show(result: Status, as_json: bool) -> None:
    if as_json:
        emit(result)
        return
    describe(result)
    if result.pace:
        say(f"Rate: {result.pace}.")
    for section in (_states, _authors, _failures, _agreement, _samples):
        section(result.locales)
    say()
    for step in next_steps(result):
        say(step)


def _section(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        say(f"\n{title}")
        table(header, rows)


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "-"


def _states(locales: Sequence[LocaleFigures]) -> None:
    states = [state for state in LineState if any(one.counts[state] for one in locales)]
    flagged = ["flagged"] if any(one.flagged for one in locales) else []
    rows = [
        (
            one.locale,
            *(f"{one.counts[state]:,}" for state in states),
            *(f"{one.flagged:,}" for _ in flagged),
            f"{one.stale:,}",
            f"{_share(one.first_turn_passed, one.first_turn_total)} of {one.first_turn_total:,}",
            usd(one.cost_usd),
        )
        for one in locales
    ]
    _section("Lines", ("locale", *states, *flagged, "stale", "passed on turn 1", "cost"), rows)


def _authors(locales: Sequence[LocaleFigures]) -> None:
    rows = []
    for one in locales:
        shares = [one.provenance[kind] for kind in _MADE_BY]
        if whole := sum(share.characters for share in shares):
            rows.append((one.locale, *(_share(share.characters, whole) for share in shares)))
    _section("Who made the text that ships, by characters", ("locale", *_MADE_BY.values()), rows)


def _failures(locales: Sequence[LocaleFigures]) -> None:
    rows = [
        (one.locale, ", ".join(f"{check} {number:,}" for check, number in one.failing_checks.items()))
        for one in locales
        if one.failing_checks
    ]
    _section("Commonest failing checks and gates", ("locale", "candidates"), rows)


def _samples(locales: Sequence[LocaleFigures]) -> None:
    sampled = {one.locale: one.sample for one in locales if one.sample}
    if sampled:
        say("\nRandom samples")
    for locale, sample in sampled.items():
        say(f"{locale}: {sampling.describe(sample)} {next_step(locale, sample) or ''}".rstrip())


def _agreement(locales: Sequence[LocaleFigures]) -> None:
    rows = [
        (
            *(one.locale, f"{band.low:.1f} to {band.high:.1f}", f"{band.passed:,}", f"{band.reviewed:,}"),
            *(f"{number:,} ({_share(number, band.reviewed)})" for number in (band.changed, band.rejected)),
        )
        for one in locales
        if any(band.reviewed for band in one.bands)
        for band in one.bands
    ]
    header = ("locale", "score", "passed", "reviewed", "changed", "sent back")
    _section("What people made of lines that the judge passed", header, rows)
