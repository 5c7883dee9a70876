"""Projects as a whole: progress, guidance and the event feed."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from cotton.engine.pace import Pace
from db.connection import snapshot
from db.engine import paces
from db.reports import events, overview, statistics
from db.views import Amount
from review import guidance
from review.access import InProject, Visitor
from review.api.batches import AdvisedBatch, shown_batches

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
            batches=await shown_batches(conn, project.id),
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
