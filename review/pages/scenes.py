"""Scenes as scripts, and the parts of pages that a scene or a line's page fetches."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response

from cotton.engine.reviewing import Text
from cotton_services import scenes
from cotton_services.decisions import proposal_is_outdated
from db.connection import Connection, snapshot
from db.script import decisions, samples
from review.access import InProject, LineId, Project, Visit, Visitor
from review.api import scenes as api
from review.choosing import chosen_locale
from review.rendering import link, render, stream

router = APIRouter()


async def _rows(
    conn: Connection, visit: Visit, project: Project, rows: Sequence[scenes.SceneLine]
) -> dict[str, object]:
    """What scene_rows.html needs."""
    locale = rows[0].line.locale
    sample_id = await samples.latest_id(conn, project.id, locale)
    proposed = [one.line.line_id for one in rows if one.line.proposal is not None]
    return {
        "project": project.name,
        "rows": rows,
        "lines_address": link(project.name, "lines"),
        "deciding": visit.grant.decides(locale),
        "sampled": {one.line_id for one in await samples.drawn(conn, sample_id)} if sample_id else set(),
        "outdated": {
            one.id for one in await decisions.load_lines(conn, proposed) if proposal_is_outdated(one)
        },
    }


@router.get("/projects/{project}/scenes")
async def scenes_page(
    request: Request,
    visit: Visitor,
    project: InProject,
    locale: str = "",
    q: Text = "",
    unfinished: bool = False,
    offset: api.Offset = 0,
) -> Response:
    locale, locales = await chosen_locale(visit, project, locale)
    page = api.ScenePage(scenes=[], next_offset=None)
    if locale:
        query = api.ScenesQuery(locale=locale, q=q, unfinished=unfinished, offset=offset)
        page = await api.list_scenes(visit, project, query)
    return render(
        request,
        "scenes.html",
        project=project.name,
        page=page,
        locale=locale,
        locales=locales,
        q=q,
        unfinished=unfinished,
        offset=offset,
    )


@router.get("/projects/{project}/scene")
async def scene_page(
    request: Request, visit: Visitor, project: InProject, query: Annotated[api.SceneQuery, Query()]
) -> Response:
    scene = await api.get_scene(visit, project, query)
    if not scene.lines:
        raise HTTPException(404, f"The scene has only {scene.total:,} lines.")
    async with snapshot(visit.database) as conn:
        rows = await _rows(conn, visit, project, scene.lines)
    return stream(request, "scene.html", scene=scene, part=scenes.PART, **rows)


@router.get("/projects/{project}/lines/{id}/{locale}/row")
async def scene_row(request: Request, visit: Visitor, project: InProject, line_id: LineId) -> Response:
    async with snapshot(visit.database) as conn:
        rows = await _rows(conn, visit, project, await scenes.scene_lines(conn, [line_id]))
    return render(request, "scene_rows.html", **rows)


@router.get("/projects/{project}/lines/{id}/{locale}/locales")
async def locales_part(request: Request, visit: Visitor, project: InProject, line_id: LineId) -> Response:
    return render(
        request, "others.html", project=project.name, others=await api.other_locales(visit, line_id)
    )


@router.get("/projects/{project}/phrases")
async def phrases_part(
    request: Request, visit: Visitor, project: InProject, query: Annotated[api.PhraseQuery, Query()]
) -> Response:
    found = await api.find_phrase(visit, project, query)
    return render(request, "uses.html", project=project.name, query=query, found=found)
