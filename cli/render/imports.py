"""What an import took in."""

from dataclasses import asdict

from cli.render import report
from cli.render.output import counted, emit, say
from cotton.delivery import release
from cotton_services.handoff import Return
from cotton_services.importing import Import


def show(result: Import, as_json: bool) -> None:
    plan, unknown = result.plan, result.unknown_keys
    if as_json:
        figures = {"locales": plan.locales, "unknown_keys": unknown}
        emit({"project": plan.request.project, **figures, **report.as_json(plan)})
        return
    for line in report.sources(plan.request, plan.patch):
        say(line)
    for line in list(report.findings(plan)) or ["Nothing is new."]:
        say(line)
    if unknown > len(release.unknown_keys(plan)):
        say(f"{counted(unknown, 'translation')} left out: the source has no such key.")
    say("`cotton export` writes the files.")


def show_return(project: str, result: Return, as_json: bool) -> None:
    if as_json:
        emit({"project": project, **asdict(result)})
        return
    say(
        f"{result.edited:,} edited, {result.approved:,} approved, {result.unchanged:,} unchanged, "
        f"{len(result.not_applied):,} not applied."
    )
    report.problems(result.not_applied)
    say("`cotton export` writes the files.")
