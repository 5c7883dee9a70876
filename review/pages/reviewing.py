"""The queue, and a line inside its scene."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from cotton.engine.states import Reason
from cotton.script.lines import FileReason
from cotton_services.decisions import proposal_is_outdated
from cotton_services.line_checks import review_text
from cotton_services.sent_back import progress
from cotton_services.story import story
from db.connection import Connection, snapshot
from db.reports import elsewhere, overview, queue, reading
from db.script.decisions import load_line
from review import guidance
from review.access import InProject, LineId, Visitor
from review.api import lines
from review.pages.sample import place_of
from review.rendering import link, render

router = APIRouter()

NEIGHBOURS = 3
_REASONS = sorted(
    {Reason.MAX_TURNS, Reason.COST_CEILING, Reason.REFUSED, Reason.REJECTED, Reason.PIVOT_FAILED}
    | {Reason.BAD_REPLY, Reason.ATTEMPTS_EXHAUSTED, Reason.QUOTA, Reason.AUTH, Reason.FLAGGED}
    | {
        FileReason.FUZZY,
        FileReason.CONFLICT,
        FileReason.IMPORTED,
        FileReason.EDITED,
        FileReason.COPY,
        FileReason.SKIPPED,
    }
)


class Route(queue.Filter):
    """The way by which a reviewer goes from line to line."""

    # Through the lines of the random sample that wait, and not through the queue.
    sample: bool = False


def _carried(wanted: queue.Filter) -> dict[str, object]:
    """The filter as links pass it on."""
    given = wanted.model_dump(mode="json", include=set(queue.Filter.model_fields), exclude_defaults=True)
    return {name: str(value).lower() if isinstance(value, bool) else value for name, value in given.items()}


async def _emptiness(conn: Connection, project_id: int, query: lines.LineQuery, locales: list[str]) -> str:
    """Why a page of the queue is empty. The work is done only if no filter could be hiding some."""
    narrowed = _carried(query).keys() - {"undecided", "locale", "order"}
    if narrowed or query.cursor or not query.undecided or query.locale not in (None, *locales):
        return "filtered"
    return "waiting" if await queue.any_waiting(conn, project_id, query.locale) else "done"


@router.get("/projects/{project}/queue")
async def queue_page(
    request: Request, visit: Visitor, project: InProject, query: Annotated[lines.LineQuery, Query()]
) -> Response:
    if query.order == "sample":
        return RedirectResponse(link(project.name, "sample", locale=query.locale))
    page = await lines.list_lines(visit, project, query)
    async with visit.database.connect() as conn:
        locales = await overview.locales(conn, project.id)
        return render(
            request,
            "queue.html",
            project=project.name,
            page=page,
            query=query,
            filters=_carried(query),
            locales=locales,
            emptiness=None if page.lines else await _emptiness(conn, project.id, query, locales),
            needing=await queue.needing_a_person(conn, project.id, query.locale),
            reasons=_REASONS,
        )


@router.get("/projects/{project}/lines/{id}/{locale}")
async def line_page(
    request: Request,
    visit: Visitor,
    project: InProject,
    line_id: LineId,
    query: Annotated[Route, Query()],
) -> Response:
    async with snapshot(visit.database) as conn:
        told = await story(conn, line_id)
        row, text = await load_line(conn, line_id), told.line.translation
        before, after = await reading.scene_around(conn, line_id, NEIGHBOURS)
        place = await place_of(conn, project.id, told.line)
        if query.sample:
            next_id = place and place.following
        else:
            next_id = await queue.following(conn, project.id, query, line_id)
        return render(
            request,
            "line.html",
            project=project.name,
            story=told,
            line=told.line,
            # Checked afresh, since the glossary or a limit may have changed since the text was made.
            findings=[] if text is None else review_text(row, text),
            outdated=proposal_is_outdated(row),
            pivot=await reading.pivot_text(conn, line_id),
            cast=await guidance.bearing_on(conn, project.id, told.line),
            before=before,
            after=after,
            following=next_id and await reading.get_line(conn, next_id),
            filters={"sample": "true"} if query.sample else _carried(query),
            place=place,
            progress=await progress(conn, line_id),
            box=None if text is None else await lines.box_of(conn, line_id, text),
            others=await elsewhere.other_locales(conn, line_id),
        )
