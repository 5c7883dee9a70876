"""Running a draft of the guidance, and deciding its rows."""

from collections import Counter
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from pydantic import BaseModel, Field

from cotton.checkout.config import Locale
from cotton.checkout.guidance_rows import Part
from cotton.drafting.proposals import Entries
from cotton.engine.advice import advise_on
from cotton.engine.settings import Frozen, Usd
from cotton.engine.states import BatchState
from cotton_services.guidance import drafts
from db.script import drafts as stored
from db.script.drafts import DraftRow, Outcome
from db.views import Amount
from review.access import InProject, Operator, Visit, Visitor
from review.api.batches import MAX_LOCALES, Resumption
from review.api.guidance import MOST_EDITS, Effect, told

router = APIRouter(prefix="/projects/{project}/draft", tags=["guidance"])


class RowQuery(BaseModel):
    part: Part | None = None
    outcome: Outcome = "waiting"
    offset: int = Field(0, ge=0, lt=2**31)
    limit: int = Field(50, ge=1, le=MOST_EDITS)


class LatestDraft(BaseModel):
    """`outdated`: the script changed while the model worked, so there are no rows. Run it again."""

    state: BatchState
    reason: str | None
    advice: str
    cost_usd: Amount
    budget_usd: Amount | None
    rows: int
    unanswered: list[str]
    scenes_passed_over: int
    outdated: bool
    actor: str
    created_at: datetime


class Drafts(BaseModel):
    """The rows are those of all drafts. `counts` has how many have the outcome asked for, by part."""

    latest: LatestDraft | None
    rows: list[DraftRow]
    counts: dict[Part, int]


class NewDraft(Frozen):
    target_locales: list[Locale] = Field([], max_length=MAX_LOCALES, description="By default, the project's.")
    budget_usd: Usd | None = None
    candidates_only: bool = Field(False, description="Lists candidates and speakers. It needs no key.")
    dry_run: bool = Field(False, description="Only estimate.")


class DraftEstimate(BaseModel):
    model: str
    calls: int
    cost_usd: Amount


class DraftStarted(BaseModel):
    estimate: DraftEstimate | None = None
    latest: LatestDraft | None = None


class Acceptance(Frozen):
    id: int
    entries: Entries | None = Field(None, description="The row as you corrected it.")


class RowDecisions(Frozen):
    accept: list[Acceptance] = Field([], max_length=MOST_EDITS)
    reject: list[int] = Field([], max_length=MOST_EDITS)
    restore: list[int] = Field([], max_length=MOST_EDITS, description="Rejected rows that are to wait again.")
    dry_run: bool = Field(False, description="Only give the effect.")


async def _latest(visit: Visit, name: str) -> LatestDraft | None:
    if (last := await drafts.last_draft(visit.database, name)) is None:
        return None
    batch, result = last.batch, last.result or drafts.Result()
    return LatestDraft(
        state=batch.state if batch else BatchState.FINISHED,
        reason=batch.reason if batch else None,
        advice=advise_on(batch.kind, batch.state, batch.reason, batch.error) if batch else "",
        cost_usd=batch.spent_usd if batch else 0,
        budget_usd=batch.budget_usd if batch else None,
        rows=result.rows,
        unanswered=list(result.unanswered),
        scenes_passed_over=result.scenes_passed_over,
        outdated=result.outdated,
        actor=last.actor,
        created_at=last.created_at,
    )


async def _unfinished(visit: Visit, name: str) -> int:
    last = await drafts.last_draft(visit.database, name)
    if not (last and last.batch) or last.batch.ended:
        raise HTTPException(409, "No draft is under way.")
    return last.batch.id


@router.get("")
async def get_draft(visit: Visitor, project: InProject, query: Annotated[RowQuery, Query()]) -> Drafts:
    """How the latest draft stands, and the rows that drafts have proposed."""
    latest = await _latest(visit, project.name)
    async with visit.database.connect() as conn:
        rows = [row for row in await stored.rows(conn, project.id) if row.outcome == query.outcome]
    wanted = [row for row in rows if query.part in (None, row.proposal.part)]
    counts = Counter(row.proposal.part for row in rows)
    return Drafts(latest=latest, rows=wanted[query.offset : query.offset + query.limit], counts=counts)


@router.post("")
async def start_draft(visit: Operator, project: InProject, new: NewDraft) -> DraftStarted:
    """Drafts as `cotton draft` does, from the stored script. It proposes only what is new."""
    spec = drafts.DraftSpec(new.target_locales, new.budget_usd, new.candidates_only)
    if new.dry_run:
        model, expected = await drafts.estimate(visit.database, project.name, spec)
        calls, cost = (0, 0) if new.candidates_only else (expected.calls, expected.cost_usd)
        return DraftStarted(estimate=DraftEstimate(model=model, calls=calls, cost_usd=cost))
    if batch := await drafts.start(visit.database, project.name, spec, actor=visit.grant.name):
        await visit.control.start(batch.id)
    return DraftStarted(latest=await _latest(visit, project.name))


@router.post("/resume")
async def resume_draft(
    visit: Operator, project: InProject, resumption: Resumption | None = None
) -> DraftStarted:
    batch_id = await _unfinished(visit, project.name)
    budget_usd = resumption.budget_usd if resumption else None
    await visit.control.resume_on_workers(batch_id, actor=visit.grant.name, budget_usd=budget_usd)
    return DraftStarted(latest=await _latest(visit, project.name))


@router.post("/cancel")
async def cancel_draft(visit: Operator, project: InProject) -> DraftStarted:
    """The answers so far are kept, and the same draft does not pay for them again."""
    await visit.control.cancel(await _unfinished(visit, project.name), actor=visit.grant.name)
    return DraftStarted(latest=await _latest(visit, project.name))


@router.post("/decisions")
async def decide_rows(visit: Operator, project: InProject, asked: RowDecisions) -> Effect:
    """Accepted rows join the guidance. A rejected one is not proposed again."""
    decisions = drafts.Decisions({one.id: one.entries for one in asked.accept}, asked.reject, asked.restore)
    effect = await drafts.decide(
        visit.database, project.name, decisions, actor=visit.grant.name, dry_run=asked.dry_run
    )
    return told(effect, saved=not asked.dry_run)
