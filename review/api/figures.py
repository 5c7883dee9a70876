"""What the overview shows beside progress: spending over time, and the evidence on quality."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel

from cotton.audit import sentences
from cotton.audit.scorecard import Scorecard
from cotton.delivery.sampling import SampleFigures, describe, percent
from cotton_services.audits.scorecards import latest_scorecard
from db.connection import snapshot
from db.reports import spending
from db.script import samples
from review.access import InProject, Visitor
from review.timeline import Timeline, timeline

router = APIRouter(prefix="/projects/{project}", tags=["projects"])


class LocaleSample(BaseModel):
    """`bound` is the sample's upper bound, rounded up and in words."""

    sample: SampleFigures
    bound: str | None
    summary: str


class Audit(BaseModel):
    """`summary` says what was judged, and what the figures leave out."""

    title: str
    actor: str
    created_at: datetime
    summary: list[str]
    scorecard: Scorecard


class Quality(BaseModel):
    samples: dict[str, LocaleSample]
    audit: Audit | None


@router.get("/spending")
async def get_spending(visit: Visitor, project: InProject) -> Timeline:
    """What batches, audits and drafts have cost, by hour, day or week."""
    async with visit.database.connect() as conn:
        return timeline(await spending.by_hour(conn, project.id))


@router.get("/quality")
async def get_quality(visit: Visitor, project: InProject) -> Quality:
    """Each locale's random sample, and the scorecard of the latest finished audit."""
    async with snapshot(visit.database) as conn:
        by_locale, latest = (
            await samples.figures_by_locale(conn, project.id),
            await latest_scorecard(conn, project.id),
        )
    sampled = {
        locale: LocaleSample(
            sample=one,
            bound=None if one.upper_bound is None else percent(one.upper_bound),
            summary=describe(one),
        )
        for locale, one in by_locale.items()
    }
    if latest is None:
        return Quality(samples=sampled, audit=None)
    card = latest.card
    summary = [*sentences.scope(card), *sentences.gaps(card.coverage)]
    audit = Audit(
        title=latest.title, actor=latest.actor, created_at=latest.created_at, summary=summary, scorecard=card
    )
    return Quality(samples=sampled, audit=audit)
