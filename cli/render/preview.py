"""A dry run: what would change, what it would cost, and what would be written."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from decimal import Decimal

from cli.render import report
from cli.render.output import counted, emit, say, table, usd
from cotton.delivery import release
from cotton.registration.plan import Plan
from cotton.script.patch import KINDS
from cotton_model.estimate import Estimate
from cotton_services.file_estimates import FileEstimate


def show(
    plan: Plan,
    estimate: Estimate,
    destinations: Sequence[str],
    as_json: bool,
    files: Sequence[FileEstimate] = (),
    more: Mapping[str, object] | None = None,
) -> None:
    if as_json:
        emit(
            {
                "project": plan.request.project,
                "dry_run": True,
                "lines": estimate.lines,
                "words": sum(file.words for file in files),
                "calls": estimate.calls,
                "cost_usd": estimate.cost_usd,
                "seconds": estimate.seconds,
                "by_file": [asdict(file) for file in files],
                "destinations": destinations,
                **report.as_json(plan),
                **{str(kind): plan.patch.of(kind) for kind in KINDS},
                "stale": release.stale(plan),
                **(more or {}),
            }
        )
        return
    for line in (*report.sources(plan.request, plan.patch), *report.changes(plan), *report.findings(plan)):
        say(line)
    _by_file([file for file in files if file.lines])
    say(priced(estimate))
    for path in destinations:
        say(f"Would write {path}")
    for line in report.first_advice(plan):
        say(line)
    say("This was a dry run: nothing was registered or spent.")


def _by_file(files: Sequence[FileEstimate]) -> None:
    if not files:
        return
    rows = [(file.file, file.lines, file.words, file.cost_usd) for file in files]
    if len(files) > 1:
        cost = sum((file.cost_usd for file in files), Decimal(0))
        rows.append(("in all", sum(file.lines for file in files), sum(file.words for file in files), cost))
    cells = ((f"  {name}", f"{lines:,}", f"{words:,}", usd(cost)) for name, lines, words, cost in rows)
    table(("  to translate", "lines", "words", "cost"), cells)


def priced(estimate: Estimate, verb: str = "translate") -> str:
    minutes = estimate.seconds / 60
    time = f"{minutes / 60:.1f} hours" if minutes > 90 else counted(max(round(minutes), 1), "minute")
    if not estimate.lines:
        return f"Nothing to {verb}."
    work = f"{counted(estimate.lines, 'line')} to {verb} in about {counted(estimate.calls, 'call')}"
    return f"{work}: an estimated {usd(estimate.cost_usd)} and {time}."
