"""`cotton show`."""

import asyncio

from cli import options
from cli.render import history
from cli.session import session
from cotton_services import lookup
from cotton_services.story import Story, story
from db.connection import snapshot


def show(
    key: options.Key,
    locale: options.OneLocale = None,
    file: options.Files = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Tell a line's whole story: candidates, judgments, calls, cost and decisions."""

    async def run() -> Story:
        async with session(temporal=False) as opened, snapshot(opened.database) as conn:
            return await story(conn, await lookup.line_id(conn, project, key, file, locale))

    history.show(asyncio.run(run()), as_json)
