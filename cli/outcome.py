"""The end of a command that followed a batch: its files, its summary and its exit status."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

import typer

from activities.operations import export, register, summary
from activities.operations.summary import Summary
from cli import job
from cli.output import counted, emit, say, usd
from cli.session import Session, actor, require_project
from cotton import disk
from cotton.advice import advise
from cotton.config import Checkout, FileOptions, find_checkout
from cotton.plan import Request
from cotton.sources import read_source
from cotton.states import BatchState, LineState
from cotton.workspace import Workspace
from db import batches, projects

NEEDS_PERSON, PAUSED = 3, 4


async def conclude(
    session: Session,
    project: str | None,
    batch_ids: Sequence[int],
    as_json: bool,
    *,
    checkout: Checkout | None = None,
    more: Mapping[str, Any] | None = None,
) -> NoReturn:
    checkout = checkout or find_checkout(project=project)
    if not batch_ids:
        # The last batch may have ended on another worker, with its files still to be written.
        async with session.database.connect() as conn:
            found = await require_project(conn, checkout.project)
            batch_ids = [batch.id for batch in await batches.recent(conn, found.id, 1)]
            if not batch_ids:
                finish(await summary.of_project(conn, found), [], as_json)
    files = [path for batch_id in batch_ids for path in await _write_files(session, checkout, batch_id)]
    async with session.database.connect() as conn:
        result = await summary.of_batch(conn, *batch_ids)
    finish(result, files, as_json, more)


async def _write_files(session: Session, checkout: Checkout, batch_id: int) -> list[str]:
    """The files are read again: someone may have edited them while the batch ran."""
    async with session.database.begin() as conn:
        batch = await batches.get(conn, batch_id)
        project = await projects.find(conn, batch.project)
        files = [
            f
            for f in await projects.files(conn, batch.project_id)
            if f.id in batch.file_ids and f.has_content
        ]
        if not (project and project.checkout):
            return []
        root = job.home_of(checkout, project, [file.path for file in files]).root
        sources = [
            read_source(data, file.path, FileOptions(**file.options), batch.locales)
            for file in files
            if (data := disk.read_if_present(root / file.path, file.path))
        ]
        workspace = Workspace(root, sources)
        workspace.check(pseudo=batch.settings.pseudo)
        plan = await register.synchronize(conn, Request(project.name, sources, actor(), files=workspace))
        written = await export.write(conn, plan, workspace, pseudo=batch.settings.pseudo)
    return [job.shown(root, path) for path in written]


def finish(
    result: Summary, files: Sequence[str], as_json: bool, more: Mapping[str, Any] | None = None
) -> NoReturn:
    result = result.model_copy(update={"files": tuple(dict.fromkeys(files))})
    if as_json:
        emit(result.model_dump(mode="json") | dict(more or {}))
    else:
        describe(result)
        for path in result.files:
            say(f"Wrote {path}")
        for step in next_steps(result) or [
            "Next: `cotton serve` to review, `cotton export --strict` to release."
        ]:
            say(step)
    raise typer.Exit(exit_status(result))


def exit_status(result: Summary) -> int:
    if result.state is BatchState.PAUSED:
        return PAUSED
    if result.state is BatchState.RUNNING:
        return 0
    done = result.counts[LineState.TRANSLATED] + result.counts[LineState.APPROVED]
    return NEEDS_PERSON if done < result.total or result.stale else 0


def describe(result: Summary) -> None:
    states = ", ".join(f"{number:,} {state}" for state, number in result.counts.items() if number)
    pseudo = f" ({result.pseudo:,} pseudo-localized)" if result.pseudo else ""
    say(f"{result.project}: {result.state}. {counted(result.total, 'line')}: {states or 'none'}{pseudo}.")
    budget = f" of a budget of {usd(result.budget_usd)}" if result.budget_usd is not None else ""
    uncertain = f", and up to {usd(result.uncertain_usd)} for calls whose outcome is unknown"
    say(f"Cost: {usd(result.cost_usd)}{budget}{uncertain if result.uncertain_usd else ''}.")


def next_steps(result: Summary) -> list[str]:
    review, pending = result.counts[LineState.NEEDS_REVIEW], result.counts[LineState.PENDING]
    steps = {
        advise(result.state, result.reason, result.error): True,
        "The batch is running: `cotton status` shows how far it is, and `cotton export` writes its files.": (
            result.state is BatchState.RUNNING
        ),
        f"{counted(pending, 'line')} not translated yet: `cotton translate`.": (
            pending and result.state is BatchState.FINISHED
        ),
        f"{counted(review, 'line')} to review before export: `cotton lines --state needs_review`.": review,
        f"{counted(result.stale, 'line')} stale: `cotton lines --stale`.": result.stale,
        f"{counted(result.rerecord, 'segment')} to record again: `cotton lines --rerecord`.": result.rerecord,
        "Pseudo-localized text only tests the layout. To translate, set ANTHROPIC_API_KEY and leave out "
        "`--model pseudo`.": result.pseudo,
    }
    return [step for step, applies in steps.items() if step and applies]
