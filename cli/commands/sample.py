"""`cotton sample`."""

import asyncio
from pathlib import Path
from typing import Annotated

from typer import Option

from cli import options
from cli.render import sample as render
from cli.session import session
from cotton.environment import actor
from cotton.errors import InputError
from cotton.locales import normalize
from cotton_services import handoff, lookup, sampling
from db.connection import Connection
from db.reports import overview, reading


def sample(
    locale: options.OneLocale = None,
    size: Annotated[
        int | None, Option(metavar="N", help="How many lines: 59, or more for a tighter bound.")
    ] = None,
    new: Annotated[bool, Option("--new", help="Set the present sample aside and draw another.")] = False,
    review: Annotated[
        Path | None, Option(metavar="FILE", help="Write the lines that wait, as .xlsx or .xlf.")
    ] = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Draw a random sample of the machine's unreviewed lines, or show how it stands. Nothing is spent."""

    async def run() -> render.Report:
        async with session(temporal=False) as opened, opened.database.begin() as conn:
            found = await lookup.require_project(conn, project)
            chosen = normalize(locale) if locale else await _only_locale(conn, found.id)
            drawn = await sampling.draw(conn, found.id, chosen, actor=actor(), size=size, new=new)
            lines = await reading.get_lines(conn, [line.line_id for line in drawn.lines])
            written = review if review and await handoff.export_sample(conn, drawn, review) else None
        return render.Report(found.name, chosen, drawn, lines, size, written)

    render.show(asyncio.run(run()), as_json)


async def _only_locale(conn: Connection, project_id: int) -> str:
    known = await overview.locales(conn, project_id)
    if len(known) != 1:
        raise InputError("no locale was named", f"Pass --locale with one of: {', '.join(known)}.")
    return known[0]
