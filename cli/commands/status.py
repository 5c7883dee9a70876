"""`cotton status`."""

import asyncio

from cli import options
from cli.render import statistics
from cli.render.output import note, say
from cli.session import session
from cotton.engine.advice import advise_on
from cotton_services import summary
from cotton_services.lookup import require_project
from db.engine import batches
from db.engine.batches import Batch


def status(project: options.Project = None, as_json: options.Json = False) -> None:
    """Show how the project stands, for each locale."""

    async def run() -> tuple[summary.Status, list[Batch]]:
        async with session(temporal=False) as opened, opened.database.connect() as conn:
            found = await require_project(conn, project)
            unfinished = await batches.unfinished(conn, found.id, with_inquiries=True)
            return await summary.of_project(conn, found), [batch for batch in unfinished if batch.is_inquiry]

    result, inquiries = asyncio.run(run())
    statistics.show(result, as_json)
    for batch in inquiries:
        advice = advise_on(batch.kind, batch.state, batch.reason, batch.error)
        (note if as_json else say)(f"The {batch.kind} is {batch.state}. {advice}".strip())
