"""A locale's random sample, as a queue with an end."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from cotton.delivery.sampling import DEFAULT_SIZE, MAX_SIZE, Outcome
from db.connection import Connection, snapshot
from db.reports.reading import Line
from db.script import samples
from review.access import InProject, Visitor
from review.api.samples import told
from review.choosing import chosen_locale
from review.rendering import render

router = APIRouter()


@dataclass(frozen=True, slots=True)
class Place:
    """Where a line stands in its locale's sample."""

    number: int
    size: int
    waiting: int
    # The next line that waits. A line that was skipped is met again on the sample's page.
    following: int | None


async def place_of(conn: Connection, project_id: int, line: Line) -> Place | None:
    sample_id = await samples.latest_id(conn, project_id, line.locale)
    drawn = await samples.drawn(conn, sample_id) if sample_id else []
    ids = [one.line_id for one in drawn]
    if line.line_id not in ids or any(one.outcome is Outcome.REDONE for one in drawn):
        return None
    index = ids.index(line.line_id)
    waiting = [at for at, one in enumerate(drawn) if one.outcome is Outcome.WAITING]
    return Place(index + 1, len(ids), len(waiting), next((ids[at] for at in waiting if at > index), None))


@router.get("/projects/{project}/sample")
async def sample_page(request: Request, visit: Visitor, project: InProject, locale: str = "") -> Response:
    locale, locales = await chosen_locale(visit, project, locale)
    async with snapshot(visit.database) as conn:
        sample = await samples.latest(conn, project.id, locale)
        return render(
            request,
            "sample.html",
            project=project.name,
            locale=locale,
            locales=locales,
            told=sample and await told(conn, locale, sample),
            default_size=DEFAULT_SIZE,
            max_size=MAX_SIZE,
        )
