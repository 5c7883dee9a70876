"""The glossary, cast sheet, style guides and synopsis, and the rows that a draft proposes for them."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from db.connection import snapshot
from db.engine import workers
from db.reports import overview
from review import guidance
from review.access import InProject, Project, Visit, Visitor
from review.api import drafts, projects
from review.api.guidance import get_guidance
from review.rendering import render

router = APIRouter(prefix="/projects/{project}")


async def _page(
    request: Request, visit: Visit, project: Project, template: str, **values: object
) -> Response:
    async with visit.database.connect() as conn:
        locales = await overview.locales(conn, project.id)
    sheets = await get_guidance(visit, project)
    return render(request, template, project=project.name, locales=locales, sheets=sheets, **values)


@router.get("/glossary")
async def glossary_page(
    request: Request, visit: Visitor, project: InProject, query: Annotated[guidance.GlossaryQuery, Query()]
) -> Response:
    async with snapshot(visit.database) as conn:
        page = await guidance.glossary(conn, project.id, query)
    return await _page(request, visit, project, "glossary.html", page=page, query=query)


@router.get("/cast")
async def cast_page(request: Request, visit: Visitor, project: InProject, q: str = "") -> Response:
    cast = await projects.get_cast(visit, project, q)
    return await _page(request, visit, project, "cast.html", cast=cast, q=q)


@router.get("/styles")
async def styles_page(request: Request, visit: Visitor, project: InProject) -> Response:
    return await _page(request, visit, project, "styles.html")


@router.get("/synopsis")
async def synopsis_page(request: Request, visit: Visitor, project: InProject) -> Response:
    return await _page(request, visit, project, "synopsis.html")


@router.get("/draft")
async def draft_page(
    request: Request, visit: Visitor, project: InProject, query: Annotated[drafts.RowQuery, Query()]
) -> Response:
    found = await drafts.get_draft(visit, project, query)
    async with visit.database.connect() as conn:
        keyed = await workers.background_account(conn) is not None
    return await _page(request, visit, project, "draft.html", drafts=found, query=query, keyed=keyed)
