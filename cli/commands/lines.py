"""`cotton lines`."""

import asyncio
from typing import Annotated

from typer import Option

from cli import options
from cli.render.output import emit, one_line, say, table
from cli.session import session
from cotton.checkout.config import find_checkout
from cotton.registration.plan import Selection
from cotton_services import checkout_files
from cotton_services.identify import require_project
from db.connection import snapshot
from db.reports import listing
from db.reports.listing import ListedLine


def lines(
    file: options.Files = None,
    key: options.Keys = None,
    state: options.States = None,
    locale: options.Locales = None,
    stale: options.Stale = False,
    rerecord: Annotated[bool, Option("--rerecord", help="Only locked lines whose source changed.")] = False,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """List the project's lines."""
    selection = checkout_files.selection(find_checkout(project=project), file, key, state, locale, stale)
    found = asyncio.run(_find(project, selection, rerecord))
    if as_json:
        emit(found)
    elif found:
        table(("id", "key", "locale", "state", "score", "translation"), map(_row, found))
    else:
        say("No line matches.")


async def _find(project: str | None, selection: Selection, rerecord: bool) -> list[ListedLine]:
    async with session(temporal=False) as opened, snapshot(opened.database) as conn:
        project_id = (await require_project(conn, project)).id
        segment_ids = None
        if selection.files or selection.keys:
            rows = await listing.keys(conn, project_id)
            segment_ids = [
                r.id for r in rows if selection.has_file(r.file) and selection.has_key(r.key, r.short_id)
            ]
        return await listing.lines(
            conn,
            project_id,
            segment_ids=segment_ids,
            locales=selection.locales,
            states=selection.states,
            stale=selection.stale,
            rerecord=rerecord,
        )


def _row(line: ListedLine) -> tuple[str, ...]:
    marks = (
        line.origin if line.origin == "pseudo" else None,
        line.reason,
        f"stale: {'+'.join(line.stale_causes)}" if line.stale else None,
        "proposal" if line.proposal else None,
        "re-record" if line.rerecord else "locked" if line.locked else None,
    )
    state = f"{line.state} ({', '.join(filter(None, marks))})" if any(marks) else line.state
    score = "" if line.score is None else f"{line.score:.1f}"
    return line.id, one_line(line.key, 40), line.locale, state, score, one_line(line.translation)
