"""The end of a command that followed a batch: its files, its summary and its exit status."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

import typer

from cli.render import report
from cli.render.output import emit, note, say, shown
from cli.render.summary import describe, next_steps
from cli.session import Session
from cotton.checkout.config import Checkout, find_checkout
from cotton.checkout.sources import Source
from cotton.engine.states import BatchState, LineState
from cotton.environment import actor
from cotton_services import summary
from cotton_services.checkout import write_back
from cotton_services.lookup import require_project
from cotton_services.summary import Summary
from db.connection import snapshot
from db.engine import batches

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
    read: Sequence[Source] = (),
) -> NoReturn:
    checkout = checkout or find_checkout(project=project)
    if not batch_ids:
        # The last batch may have ended on another worker, with its files still to be written.
        async with session.database.connect() as conn:
            found = await require_project(conn, checkout.project)
            batch_ids = [batch.id for batch in await batches.recent(conn, found.id, 1)]
            if not batch_ids:
                finish(await summary.of_project(conn, found), [], as_json)
    written = await write_back.after_batches(session.database, checkout, batch_ids, actor=actor(), read=read)
    files = [shown(checkout.root, str(path)) for path in written.files]
    known = (more or {}).get("conflicts", ())
    for line in report.conflicts([problem for problem in written.conflicts if problem not in known]):
        note(line)
    async with snapshot(session.database) as conn:
        result = await summary.of_batch(conn, *batch_ids)
    finish(result, files, as_json, {**(more or {}), "conflicts": written.conflicts})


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
