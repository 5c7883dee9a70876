"""The list of projects, a project's overview, and the form for a new batch."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from db.engine import workers
from review.access import InProject, Visitor
from review.api import figures, projects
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
    spending, quality = await figures.get_spending(visit, project), await figures.get_quality(visit, project)
    return render(
        request,
        "overview.html",
        project=project.name,
        overview=shown,
        spending=spending,
        quality=quality,
        working=working,
    )
