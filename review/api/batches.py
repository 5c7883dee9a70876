"""Batches: estimating and starting them, and their pauses."""

import asyncio
from dataclasses import asdict
from decimal import Decimal
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Header, HTTPException, Path, Response, UploadFile
from pydantic import BaseModel, Field, StringConstraints

from cotton.checkout.config import Locale
from cotton.checkout.existing import Files
from cotton.checkout.sources import (
    DEFAULT_SOURCE_LOCALE,
    Source,
    bare_source,
)
from cotton.contracts import Name, Segment
from cotton.engine.advice import advise
from cotton.engine.settings import Frozen, Usd
from cotton.engine.states import Reason
from cotton.entries import Entry
from cotton.registration.plan import Plan
from cotton_services import budgets, register
from cotton_services.starting.api_job import ApiJob
from cotton_services.starting.start import preview, start_batch
from cotton_services.uploads.upload import Upload, open_upload
from db.connection import Connection
from db.reports import overview
from db.views import Amount
from review.access import InProject, Operator, Visit, Visitor
from review.api.intake import Intake, intake_of
from review.api.patches import PatchPage, patch_page
from review.api.uploads import CHOICES, Scripts, Writable, sent_in
from review.remedies import reworded

router = APIRouter(prefix="/projects/{project}", tags=["batches"])

MAX_LOCALES = 200
Budget = Usd
# Only a new file's path is judged, and registration does that.
FilePath = Name


Key = Annotated[
    Name | None, Header(description="A repeated key returns the first batch and changes nothing.")
]


class Asked(Frozen):
    target_locales: list[Locale] = Field(min_length=1, max_length=MAX_LOCALES)
    source_locale: Locale | None = None
    model: Annotated[str, StringConstraints(pattern=r"^[!-~]{1,200}$")] | None = Field(
        None, description="Translates and judges. By default, the project's last; `pseudo` needs no key."
    )
    budget_usd: Budget | None = None
    file: FilePath | None = None
    dry_run: bool = Field(False, description="Only estimate. Nothing is registered or spent.")


class NewBatch(Asked):
    """With `segments`, these are registered under `file`. Otherwise `file`, or every file, is done again."""

    segments: list[Segment] | None = Field(None, min_length=1)


class NewUpload(Asked):
    script: UploadFile = Field(description="One file or a zip. Repeat it for several files.")
    file: FilePath | None = Field(None, description="The script's path in the game; by default, its name.")
    text_fields: list[Name] | None = Field(None, description="In JSON data, patterns of the keys with text.")
    allow_empty: bool = Field(False, description="Confirms a script that leaves its file without segments.")
    choices: str | None = Field(None, description=CHOICES)
    patch_offset: int = Field(0, ge=0, description="In a dry run, the `next_offset` of an earlier `patch`.")


class Resumption(Frozen):
    budget_usd: Budget | None = Field(None, description="The batch's new total.")


class AdvisedBatch(overview.Batch):
    advice: str
    needed_usd: Amount | None = Field(None, description="If it ran out of budget, a total that should do.")


class Estimate(BaseModel):
    """`changes` counts the segments that are added, changed, moved and removed."""

    model: str
    lines: int
    calls: int
    cost_usd: Amount
    seconds: float
    changes: dict[str, int]
    budget_usd: Amount = Field(Decimal(0), description="A budget that should let the batch finish.")
    reservation_usd: Amount = Field(Decimal(0), description="About the most that one call sets aside.")


class Accepted(BaseModel):
    """A dry run has no `batch`. `started` is false if Temporal is away: the sweep starts the batch."""

    estimate: Estimate | None = None
    batch: AdvisedBatch | None = None
    started: bool = False
    intake: Intake | None = None
    patch: PatchPage | None = None
    left_out: dict[str, str] = Field({}, description="The upload's files that were not taken, and why.")


def advised(batch: overview.Batch) -> AdvisedBatch:
    return AdvisedBatch(**dict(batch), advice=advise(batch.state, batch.reason, batch.error))


async def shown_batches(conn: Connection, project_id: int, batch_id: int | None = None) -> list[AdvisedBatch]:
    shown = []
    for batch in await overview.batches(conn, project_id, batch_id):
        needed = await budgets.needed(conn, batch.id) if batch.reason == Reason.BUDGET else None
        shown.append(advised(batch).model_copy(update={"needed_usd": needed}))
    return shown


async def _batch(
    visit: Visitor, project: InProject, batch: Annotated[int, Path(ge=1, lt=2**53)]
) -> AdvisedBatch:
    async with visit.database.connect() as conn:
        found = await shown_batches(conn, project.id, batch)
    if not found:
        raise HTTPException(404, f"The project has no batch {batch}.")
    return found[0]


OneBatch = Annotated[AdvisedBatch, Depends(_batch)]
_STARTS: dict[int | str, dict[str, Any]] = {
    200: {"model": Accepted, "description": "A dry run, or a repeated key."}
}


@router.get("/batches")
async def list_batches(visit: Visitor, project: InProject) -> list[AdvisedBatch]:
    """The unfinished batches and the latest ten, newest first."""
    async with visit.database.connect() as conn:
        return await shown_batches(conn, project.id)


@router.post("/batches", status_code=202, responses=_STARTS)
async def create_batch(
    visit: Operator, name: Writable, new: NewBatch, response: Response, idempotency_key: Key = None
) -> Accepted:
    """Translates segments given here, or what is missing or stale in the project's files."""
    source = None
    if new.segments:
        entries = [Entry(**segment.model_dump()) for segment in new.segments]
        source_locale = new.source_locale or DEFAULT_SOURCE_LOCALE
        source = bare_source(new.file or "service", source_locale, entries, new.target_locales)
    return await _accept(visit, name, new, source, idempotency_key, response)


@router.post("/uploads", status_code=202, responses=_STARTS)
async def upload_script(
    visit: Operator,
    name: Writable,
    new: Annotated[NewUpload, Form(media_type="multipart/form-data")],
    response: Response,
    idempotency_key: Key = None,
    scripts: Scripts = (),
) -> Accepted:
    """Translates scripts of up to 50 MB in all. Each replaces the project's file of its path, as a patch."""
    options = new.model_dump(include={"source_locale", "text_fields"}, exclude_none=True)
    sent = await sent_in(scripts or [new.script], new.target_locales, options, new.choices, new.file)
    async with open_upload(visit.database, name, sent) as upload:
        return await _accept(visit, name, new, upload, idempotency_key, response)


@router.get("/batches/{batch}")
async def get_batch(found: OneBatch) -> AdvisedBatch:
    return found


@router.post("/batches/{batch}/resume")
async def resume_batch(
    visit: Operator, project: InProject, found: OneBatch, resumption: Resumption | None = None
) -> Accepted:
    """Carries a paused batch on, with the key that the workers now hold."""
    _require_unfinished(found)
    budget_usd = resumption.budget_usd if resumption else None
    started = await visit.control.resume_on_workers(found.id, actor=visit.grant.name, budget_usd=budget_usd)
    return Accepted(batch=await _batch(visit, project, found.id), started=started)


@router.post("/batches/{batch}/pause")
async def pause_batch(visit: Operator, project: InProject, found: OneBatch) -> AdvisedBatch:
    _require_unfinished(found)
    await visit.control.pause(found.id, actor=visit.grant.name)
    return await _batch(visit, project, found.id)


@router.post("/batches/{batch}/cancel")
async def cancel_batch(visit: Operator, project: InProject, found: OneBatch) -> AdvisedBatch:
    """Ends the batch and keeps its finished work."""
    _require_unfinished(found)
    await visit.control.cancel(found.id, actor=visit.grant.name)
    return await _batch(visit, project, found.id)


def _require_unfinished(batch: AdvisedBatch) -> None:
    if batch.ended_at is not None:
        raise HTTPException(409, f"Batch {batch.id} is already {batch.state}.")


async def _accept(
    visit: Visit, name: str, asked: Asked, given: Source | Upload | None, key: str | None, response: Response
) -> Accepted:
    upload = given if isinstance(given, Upload) else None
    left_out = {one.name: reworded(one.left_out) for one in upload.arrivals if one.left_out} if upload else {}
    job = ApiJob(
        name,
        visit.grant.name,
        asked.target_locales,
        source=given if isinstance(given, Source) else None,
        file=asked.file,
        model=asked.model,
        budget_usd=asked.budget_usd,
        idempotency_key=key,
        allow_empty=isinstance(asked, NewUpload) and asked.allow_empty,
        uploaded=upload.sources() if upload else (),
        files=upload.files if upload else Files(),
    )
    if asked.dry_run:
        response.status_code = 200
        plan = await preview(visit.database, job)
        patch = await asyncio.to_thread(
            patch_page, plan, asked.patch_offset if isinstance(asked, NewUpload) else 0
        )
        return Accepted(
            estimate=await _estimate(plan), intake=intake_of(plan), patch=patch, left_out=left_out
        )
    opened = await start_batch(visit.database, job)
    if opened.plan is None:
        response.status_code = 200
    async with visit.database.connect() as conn:
        [shown] = await overview.batches(conn, opened.batch.project_id, opened.batch.id)
    started = await visit.control.start(shown.id)
    intake = intake_of(opened.plan) if opened.plan else None
    return Accepted(batch=advised(shown), started=started, intake=intake, left_out=left_out)


async def _estimate(plan: Plan) -> Estimate:
    estimate = await asyncio.to_thread(register.estimate, plan)
    budget, reservation = await asyncio.to_thread(budgets.proposed, plan, estimate)
    return Estimate(
        **asdict(estimate),
        model=plan.settings.model,
        changes=plan.patch.counts(),
        budget_usd=budget,
        reservation_usd=reservation,
    )
