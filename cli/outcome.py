"""The end of a command that followed a batch: its files, its summary and its exit status."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

import typer

from cli.render import report
from cli.render.output import emit, note, say
from cli.render.summary import describe, next_steps
from cli.session import Session
from cotton.checkout import disk
from cotton.checkout.config import Checkout, FileOptions, find_checkout
from cotton.checkout.sources import read_source
from cotton.checkout.workspace import Workspace
from cotton.delivery import release
from cotton.engine.states import BatchState, LineState
from cotton.registration.plan import Request
from cotton_services import checkout_files, export, register, summary
from cotton_services.identify import actor, require_project
from cotton_services.summary import Summary
from db.connection import snapshot
from db.engine import batches
from db.script import projects

NEEDS_PERSON, PAUSED = 3, 4
_ALL_DONE = "Next: `cotton serve` to review, `cotton export --strict` to release."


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
    files: list[str] = []
    conflicts: list[release.Problem] = []
    for batch_id in batch_ids:
        written, unresolved = await _write_files(session, checkout, batch_id)
        files += written
        conflicts += unresolved
    known = (more or {}).get("conflicts", ())
    for line in report.conflicts([problem for problem in conflicts if problem not in known]):
        note(line)
    async with snapshot(session.database) as conn:
        result = await summary.of_batch(conn, *batch_ids)
    finish(result, files, as_json, {**(more or {}), "conflicts": conflicts})


async def _write_files(
    session: Session, checkout: Checkout, batch_id: int
) -> tuple[list[str], list[release.Problem]]:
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
            return [], []
        root = checkout_files.home_of(checkout, project, [file.path for file in files]).root
        sources = [
            read_source(data, file.path, FileOptions(**file.options), batch.locales, stored=True)
            for file in files
            if (data := disk.read_if_present(root / file.path, file.path))
        ]
        workspace = Workspace(root, sources)
        workspace.check(pseudo=batch.settings.pseudo)
        plan = await register.synchronize(conn, Request(project.name, sources, actor(), files=workspace))
        written = await export.write_for_batch(conn, plan, workspace, batch)
    return [checkout_files.shown(root, path) for path in written], release.conflicts(plan)


def finish(
    result: Summary, files: Sequence[str], as_json: bool, more: Mapping[str, Any] | None = None
) -> NoReturn:
    result = result.model_copy(update={"files": tuple(dict.fromkeys(files))})
    if as_json:
        emit(result.model_dump(mode="json") | dict(more or {}))
        for step in next_steps(result):
            note(step)
    else:
        describe(result)
        for path in result.files:
            say(f"Wrote {path}")
        for step in next_steps(result) or [_ALL_DONE]:
            say(step)
    raise typer.Exit(exit_status(result))


def exit_status(result: Summary) -> int:
    if result.state is BatchState.PAUSED:
        return PAUSED
    if result.state is BatchState.RUNNING:
        return 0
    done = result.counts[LineState.TRANSLATED] + result.counts[LineState.APPROVED]
    return NEEDS_PERSON if done < result.total or result.stale else 0
