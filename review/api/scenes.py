"""Reading lines in their company: scenes, other locales, and the other uses of a phrase."""

from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query
from pydantic import BaseModel, Field

from cotton.checkout.config import Locale
from cotton.engine.reviewing import Text
from cotton_services import scenes, sent_back
from cotton_services.sampling import require_locale
from db.connection import snapshot
from db.reports import elsewhere
from db.reports import scenes as queries
from db.reports.reading import Line
from review.access import InProject, LineId, Visitor

router = APIRouter(prefix="/projects/{project}", tags=["scenes"])

Offset = Annotated[int, Field(ge=0, lt=2**31)]
# Percent-encoded, a query's values must together fit the 64 kB that the server reads of a request's head.
Short = Annotated[Text, Field(max_length=1_000)]
Key = Annotated[Text, Field(max_length=3_000)]


class ScenesQuery(BaseModel):
    locale: Locale
    q: Short = Field("", description="Part of a scene's or file's name, in any letter case.")
    unfinished: bool = Field(False, description="Only scenes with a line that is not approved, or is stale.")
    offset: Offset = 0
    limit: int = Field(100, ge=1, le=1_000)


class ScenePage(BaseModel):
    scenes: list[queries.SceneProgress]
    next_offset: int | None


class SceneQuery(BaseModel):
    locale: Locale
    file: Short
    scene: Short = Field("", description="Without it, the file's lines that name no scene.")
    offset: Offset = 0
    at: Key | None = Field(None, description="A segment's id. Gives the part of the scene that holds it.")


class PhraseQuery(BaseModel):
    locale: Locale
    q: Annotated[Short, Field(min_length=1, description="In any letter case.")]
    side: Literal["source", "translation"] = "source"
    limit: int = Field(50, ge=1, le=500)


@router.get("/scenes")
async def list_scenes(
    visit: Visitor, project: InProject, query: Annotated[ScenesQuery, Query()]
) -> ScenePage:
    """A locale's scenes in script order, with how far their review has come."""
    async with snapshot(visit.database) as conn:
        found = await queries.progress(
            conn,
            project.id,
            query.locale,
            query.q,
            unfinished=query.unfinished,
            offset=query.offset,
            limit=query.limit + 1,
        )
        if not found:
            await require_locale(conn, project.id, query.locale)
    more = len(found) > query.limit
    return ScenePage(scenes=found[: query.limit], next_offset=query.offset + query.limit if more else None)


@router.get("/scene")
async def get_scene(
    visit: Visitor, project: InProject, query: Annotated[SceneQuery, Query()]
) -> scenes.Scene:
    """Up to 500 lines of a scene in script order, each with the judge's quotes."""
    name = queries.SceneName(file=query.file, scene=query.scene)
    async with snapshot(visit.database) as conn:
        found = await scenes.scene(conn, project.id, query.locale, name, offset=query.offset, at=query.at)
    if found is None:
        which = f"in the scene “{query.scene}”" if query.scene else "outside a scene"
        raise HTTPException(
            404, f"{query.file} has no {query.locale} line {which}. Choose one of its scenes."
        )
    return found


@router.get("/phrases")
async def find_phrase(
    visit: Visitor, project: InProject, query: Annotated[PhraseQuery, Query()]
) -> elsewhere.Uses:
    """How the lines that hold a phrase were translated. Equal ones are counted, and listed once."""
    async with snapshot(visit.database) as conn:
        found = await elsewhere.uses(conn, project.id, query.locale, query.q, query.side, query.limit)
        if not found.total:
            await require_locale(conn, project.id, query.locale)
        return found


@router.get("/lines/{id}/{locale}/locales")
async def other_locales(visit: Visitor, line_id: LineId) -> list[Line]:
    """The same segment in every other locale."""
    async with snapshot(visit.database) as conn:
        return await elsewhere.other_locales(conn, line_id)


@router.get("/lines/{id}/{locale}/progress")
async def send_back_progress(visit: Visitor, line_id: LineId) -> sent_back.Progress | None:
    """What has become of the line's send-back. Null if there is none, or the line was decided on since."""
    async with snapshot(visit.database) as conn:
        return await sent_back.progress(conn, line_id)
