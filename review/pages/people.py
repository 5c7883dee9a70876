"""The page on which an operator invites and revokes reviewers."""

from fastapi import APIRouter, Request, Response

from db.reports import overview
from review.access import InProject, Operator
from review.api.tokens import list_tokens
from review.rendering import render

router = APIRouter()


@router.get("/projects/{project}/people")
async def people_page(request: Request, visit: Operator, project: InProject) -> Response:
    async with visit.database.connect() as conn:
        locales = await overview.locales(conn, project.id)
    people = (await list_tokens(visit, project)).tokens
    return render(request, "people.html", project=project.name, people=people, locales=locales)
