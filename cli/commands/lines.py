"""`cotton lines`."""

import asyncio
from typing import Annotated

from typer import Option

from cli import options
from cli.render import listing
from cli.session import session
from cotton.checkout.config import find_checkout
from cotton.engine.states import Reason
from cotton_services import lookup
from db.connection import snapshot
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
    flagged: Annotated[bool, Option("--flagged", help="Only lines with a major finding.")] = False,
) -> None:
    """List the project's lines."""
    selection = lookup.selection(find_checkout(project=project), file, key, state, locale, stale)

    async def find() -> list[ListedLine]:
        async with session(temporal=False) as opened, snapshot(opened.database) as conn:
            found = await lookup.require_project(conn, project)
            return await lookup.lines(conn, found.id, selection, rerecord=rerecord)

    found = asyncio.run(find())
    listing.show([line for line in found if line.reason == Reason.FLAGGED] if flagged else found, as_json)
