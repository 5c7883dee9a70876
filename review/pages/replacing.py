"""Find and replace, with the recent changes to many lines."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel

from cotton.errors import InputError
from review.access import InProject, Visitor
from review.api import bulk
from review.choosing import chosen_locale
from review.rendering import render

router = APIRouter()


class ReplaceForm(BaseModel):
    """A form leaves out a box that is not ticked, so each is off by default."""

    locale: str = ""
    find: bulk.Phrase = ""
    replace: bulk.Phrase = ""
    source: bulk.Phrase = ""
    any_case: bool = False
    whole_word: bool = False
    approve: bool = False


@router.get("/projects/{project}/replace")
async def replace_page(
    request: Request, visit: Visitor, project: InProject, form: Annotated[ReplaceForm, Query()]
) -> Response:
    locale, locales = await chosen_locale(visit, project, form.locale)
    found, problem = None, ""
    asked = form.model_dump(include={"find", "replace", "whole_word", "approve"})
    asked |= {"locale": locale, "match_case": not form.any_case}
    if form.find and locale:
        try:
            found = await bulk.preview_replacement(
                visit, project, bulk.PreviewQuery(**asked, source=form.source)
            )
        except InputError as error:
            problem = str(error)
    return render(
        request,
        "replace.html",
        project=project.name,
        form=form,
        locale=locale,
        locales=locales,
        asked=asked,
        found=found,
        problem=problem,
        changes=await bulk.list_bulk_changes(visit, project, locale or None),
    )
