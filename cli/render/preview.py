"""A dry run: what would change, what it would cost, and what would be written."""

from collections.abc import Sequence

from cli.render import report
from cli.render.output import counted, emit, say, usd
from cotton.delivery import release
from cotton.registration.plan import Plan
from cotton.script.patch import KINDS
from cotton_model.estimate import Estimate


def show(plan: Plan, estimate: Estimate, destinations: Sequence[str], as_json: bool) -> None:
    if as_json:
        emit(
            {
                "project": plan.request.project,
                "dry_run": True,
                "lines": estimate.lines,
                "calls": estimate.calls,
                "cost_usd": estimate.cost_usd,
                "seconds": estimate.seconds,
                "destinations": destinations,
                **report.as_json(plan),
                **{str(kind): plan.patch.of(kind) for kind in KINDS},
                "stale": release.stale(plan),
            }
        )
        return
    for line in (*report.sources(plan.request, plan.patch), *report.changes(plan), *report.findings(plan)):
        say(line)
    say(priced(estimate))
    for path in destinations:
        say(f"Would write {path}")
    say("This was a dry run: nothing was registered or spent.")


def priced(estimate: Estimate) -> str:
    minutes = estimate.seconds / 60
    time = f"{minutes / 60:.1f} hours" if minutes > 90 else counted(max(round(minutes), 1), "minute")
    if not estimate.lines:
        return "Nothing to translate."
    work = f"{counted(estimate.lines, 'line')} to translate in about {counted(estimate.calls, 'call')}"
    return f"{work}: an estimated {usd(estimate.cost_usd)} and {time}."
