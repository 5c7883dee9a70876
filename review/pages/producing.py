"""A producer's pages: a new batch, the project's files and locales, and downloads."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, BeforeValidator, Field

from cotton import locale_list
from cotton.checkout.config import Locale
from cotton.engine.reviewing import Text
from cotton.errors import InputError
from cotton.formats import SUFFIXES
from db.engine import workers
from db.reports import overview
from db.script import withdrawals
from review.access import InProject, Operator, Visitor
from review.api import contents, downloads
from review.guard import MAX_UPLOAD_BYTES
from review.remedies import explain
from review.rendering import render

router = APIRouter()

Percent = Annotated[float, Field(ge=0, le=100)]


class DownloadForm(BaseModel):
    locale: list[Locale] = Field([], max_length=200)
    file: Text = ""
    # Which text: `finished`, `approved` or `pseudo`.
    text: Text = "finished"
    fault_percent: Annotated[Percent | None, BeforeValidator(lambda given: given or None)] = None

    def query(self) -> downloads.ReleaseQuery:
        return downloads.ReleaseQuery(
            locale=self.locale,
            file=[self.file] if self.file else [],
            approved_only=self.text == "approved",
            max_fault_rate=None if self.fault_percent is None else self.fault_percent / 100,
            pseudo=self.text == "pseudo",
        )


@router.get("/new-batch")
async def new_batch_page(request: Request, visit: Operator, project: str = "") -> Response:
    if project:
        visit.require_project(project)
    async with visit.database.connect() as conn:
        project_id = await overview.project_id(conn, project) or 0
        own = [locale_list.named(locale) for locale in await overview.locales(conn, project_id)]
        return render(
            request,
            "new_batch.html",
            project=project if project_id else None,
            own=own,
            listed=locale_list.listed(),
            removed=[one.name for one in await withdrawals.listed(conn, project_id) if one.kind == "locale"],
            files=await overview.files(conn, project_id),
            keyed=await workers.background_account(conn) is not None,
            suffixes=[*sorted(SUFFIXES), ".zip"],
            max_bytes=MAX_UPLOAD_BYTES,
        )


@router.get("/projects/{project}/files")
async def files_page(request: Request, visit: Visitor, project: InProject) -> Response:
    return render(
        request, "files.html", project=project.name, held=await contents.get_contents(visit, project)
    )


@router.get("/projects/{project}/download")
async def download_page(
    request: Request, visit: Visitor, project: InProject, form: Annotated[DownloadForm, Query()]
) -> Response:
    async with visit.database.connect() as conn:
        locales, files = await overview.locales(conn, project.id), await overview.files(conn, project.id)
    query, release, problem = form.query(), None, ""
    try:
        release = await downloads.get_release(visit, project, query)
    except InputError as error:
        problem = explain(error)
    return render(
        request,
        "download.html",
        project=project.name,
        form=form,
        locales=locales,
        files=[one.path for one in files if one.exportable],
        release=release,
        problem=problem,
        query=urlencode(query.model_dump(exclude_defaults=True), doseq=True),
    )
