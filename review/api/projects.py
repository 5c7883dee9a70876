"""Projects as a whole: progress, guidance, exports and the event feed."""

from pathlib import PurePosixPath
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from cotton.engine.pace import Pace
from cotton.locales import normalize
from cotton_services import export
from db.connection import snapshot
from db.engine import paces
from db.reports import events, overview, statistics
from db.views import Amount
from review import guidance
from review.access import InProject, Visitor
from review.api.batches import AdvisedBatch, advised

router = APIRouter(tags=["projects"])


class Overview(BaseModel):
    project: str
    cost_usd: Amount
    uncertain_usd: Amount
    locales: list[statistics.Progress]
    files: list[overview.File]
    batches: list[AdvisedBatch]
    sweeps: list[overview.Sweep]
    pace: Pace | None = None


class Feed(BaseModel):
    """Keep `cursor` and send it next time, also when there were no events."""

    events: list[events.Event]
    cursor: int


@router.get("/projects")
async def list_projects(visit: Visitor) -> list[str]:
    """The names of the projects that the token may see."""
    async with visit.database.connect() as conn:
        return [name for name in await overview.project_names(conn) if visit.grant.sees(name)]


@router.get("/projects/{project}")
async def get_project(visit: Visitor, project: InProject) -> Overview:
    """Progress by locale, spending, files, and the latest batches and sweeps."""
    async with snapshot(visit.database) as conn:
        spending = await overview.spending(conn, project.id)
        return Overview(
            project=project.name,
            cost_usd=spending.cost_usd,
            uncertain_usd=spending.uncertain_usd,
            batches=[advised(batch) for batch in await overview.batches(conn, project.id)],
            locales=await statistics.progress(conn, project.id),
            files=await overview.files(conn, project.id),
            sweeps=await overview.sweeps(conn),
            pace=await paces.of_project(conn, project.id),
        )


@router.get("/projects/{project}/statistics")
async def get_statistics(visit: Visitor, project: InProject) -> list[statistics.LocaleFigures]:
    """The figures of `cotton status`, by locale."""
    return await statistics.by_locale(visit.database, project.id)


@router.get("/projects/{project}/glossary")
async def get_glossary(
    visit: Visitor, project: InProject, query: Annotated[guidance.GlossaryQuery, Query()]
) -> guidance.GlossaryPage:
    """The glossary as last registered. `/lines?term=` lists the lines that use a term."""
    async with snapshot(visit.database) as conn:
        return await guidance.glossary(conn, project.id, query)


@router.get("/projects/{project}/cast")
async def get_cast(visit: Visitor, project: InProject, q: str = "") -> list[guidance.Character]:
    """The cast sheet as last registered, and the speakers it lacks. `/lines?speaker=` lists their lines."""
    async with snapshot(visit.database) as conn:
        return await guidance.cast(conn, project.id, q)


@router.get(
    "/projects/{project}/export",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}}}},
)
async def export_file(
    visit: Visitor, project: InProject, file: str, locale: str, approved_only: bool = False
) -> Response:
    """A source file in its own format, with the locale's translated and approved text."""
    async with snapshot(visit.database) as conn:
        name, content = await export.stored(conn, project.id, file, normalize(locale), approved_only)
    disposition = f"attachment; filename*=UTF-8''{quote(PurePosixPath(name).name, safe='')}"
    return Response(
        content, media_type="application/octet-stream", headers={"Content-Disposition": disposition}
    )


@router.get("/projects/{project}/events")
async def read_events(
    visit: Visitor,
    project: InProject,
    cursor: Annotated[int, Query(ge=0, lt=2**53)] = 0,
    limit: Annotated[int, Query(ge=1, le=1_000)] = 100,
) -> Feed:
    """`translation.completed` events past the cursor. One that commits late is never skipped."""
    async with visit.database.begin() as conn:
        found = await events.read(conn, project.id, cursor, limit)
    return Feed(events=found, cursor=found[-1].position if found else cursor)
