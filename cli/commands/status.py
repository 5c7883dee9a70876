"""`cotton status`."""

import asyncio

from cli import options
from cli.render import statistics
from cli.session import session
from cotton_services import summary
from cotton_services.lookup import require_project


def status(project: options.Project = None, as_json: options.Json = False) -> None:
    """Show how the project stands, for each locale."""

    async def run() -> summary.Status:
        async with session(temporal=False) as opened, opened.database.connect() as conn:
            return await summary.of_project(conn, await require_project(conn, project))

    statistics.show(asyncio.run(run()), as_json)
