"""The list of projects, a project's overview and guidance, and the form for a new batch."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from cotton.formats import SUFFIXES
from db.connection import snapshot
from db.engine import workers
from db.reports import overview
from review import guidance
from review.access import InProject, Operator, Visitor
from review.api import projects
from review.guard import MAX_UPLOAD_BYTES
from review.rendering import link, render

router = APIRouter()


@router.get("/")
async def home(visit: Visitor) -> Response:
    names = await projects.list_projects(visit)
    return RedirectResponse(link(names[0]) if len(names) == 1 else "/projects", 303)


@router.get("/projects")
async def projects_page(request: Request, visit: Visitor) -> Response:
    return render(request, "projects.html", names=await projects.list_projects(visit))


@router.get("/projects/{project}")
async def overview_page(request: Request, visit: Visitor, project: InProject) -> Response:
    async with visit.database.connect() as conn:
        working = await workers.any_background(conn)
    shown = await projects.get_project(visit, project)
    return render(request, "overview.html", project=project.name, overview=shown, working=working)


@router.get("/projects/{project}/glossary")
async def glossary_page(
    request: Request, visit: Visitor, project: InProject, query: Annotated[guidance.GlossaryQuery, Query()]
) -> Response:
    async with snapshot(visit.database) as conn:
        page = await guidance.glossary(conn, project.id, query)
        locales = await overview.locales(conn, project.id)
    return render(request, "glossary.html", project=project.name, page=page, query=query, locales=locales)


@router.get("/projects/{project}/cast")
async def cast_page(request: Request, visit: Visitor, project: InProject, q: str = "") -> Response:
    cast = await projects.get_cast(visit, project, q)
    return render(request, "cast.html", project=project.name, cast=cast, q=q)


@router.get("/new-batch")
async def new_batch_page(request: Request, visit: Operator, project: str = "") -> Response:
    if project:
        visit.require_project(project)
    async with visit.database.connect() as conn:
        project_id = await overview.project_id(conn, project)
        return render(
            request,
            "new_batch.html",
            project=project if project_id else None,
            locales=await overview.locales(conn, project_id or 0),
            files=await overview.files(conn, project_id or 0),
            keyed=await workers.background_account(conn) is not None,
            suffixes=sorted(SUFFIXES),
            max_bytes=MAX_UPLOAD_BYTES,
        )
