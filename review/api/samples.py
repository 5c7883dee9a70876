"""A locale's random sample."""

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from cotton.delivery.sampling import MAX_SIZE, Outcome, SampleFigures, describe
from cotton.engine.reviewing import Role
from cotton.engine.settings import Frozen
from cotton.locales import normalize
from cotton_services import sampling
from db.connection import Connection, snapshot
from db.reports import reading
from db.script import samples
from review.access import InProject, LineId, Reviewer, Visitor

router = APIRouter(prefix="/projects/{project}", tags=["samples"])


class SampledLine(BaseModel):
    line: reading.Line
    drawn: str = Field(description="The translation as it was drawn.")
    outcome: Outcome


class Sample(BaseModel):
    locale: str
    sample: SampleFigures
    summary: str
    lines: list[SampledLine]


class Draw(Frozen):
    size: int | None = Field(None, ge=1, le=MAX_SIZE, description="A larger size adds to the present sample.")
    new: bool = Field(False, description="Sets the present sample aside. Only an operator may.")


class Mark(Frozen):
    major: bool


async def told(conn: Connection, locale: str, sample: samples.Sample) -> Sample:
    now = await reading.get_lines(conn, [drawn.line_id for drawn in sample.lines])
    lines = [
        SampledLine(line=line, drawn=drawn.text, outcome=drawn.outcome)
        for line, drawn in zip(now, sample.lines, strict=True)
    ]
    return Sample(locale=locale, sample=sample.figures, summary=describe(sample.figures), lines=lines)


@router.get("/samples/{locale}")
async def get_sample(visit: Visitor, project: InProject, locale: str) -> Sample:
    """The locale's latest sample, with its lines in the order of the draw."""
    locale = normalize(locale)
    async with snapshot(visit.database) as conn:
        sample = await samples.latest(conn, project.id, locale)
        if sample is None:
            raise HTTPException(404, f"No sample was drawn in {locale}.")
        return await told(conn, locale, sample)


@router.post("/samples/{locale}")
async def draw_sample(visit: Reviewer, project: InProject, locale: str, draw: Draw) -> Sample:
    """Draws a sample as `cotton sample` does. One that still counts is kept."""
    locale = normalize(locale)
    visit.require_locale(locale)
    if draw.new:
        visit.require(Role.OPERATOR)
    async with visit.database.begin() as conn:
        sample = await sampling.draw(
            conn, project.id, locale, actor=visit.grant.name, size=draw.size, new=draw.new
        )
        return await told(conn, locale, sample)


@router.post("/lines/{id}/{locale}/mark")
async def mark_line(visit: Reviewer, line_id: LineId, locale: str, mark: Mark) -> Mark:
    """Says afterwards whether a sampled line was edited or sent back for a major fault."""
    visit.require_locale(normalize(locale))
    await sampling.mark(visit.database, line_id, mark.major, actor=visit.grant.name)
    return mark
