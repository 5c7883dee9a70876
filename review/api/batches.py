"""Batches: estimating and starting them, and their pauses."""

import asyncio
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Header, HTTPException, Path, Response, UploadFile
from pydantic import BaseModel, Field, StringConstraints

from cotton.checkout.config import Locale, ProjectName, validate
from cotton.checkout.sources import (
    DEFAULT_SOURCE_LOCALE,
    Source,
    bare_source,
)
from cotton.contracts import Name, Segment
from cotton.engine.advice import advise
from cotton.engine.settings import Frozen, Usd
from cotton.entries import Entry
from cotton.registration.plan import Plan
from cotton_services import register
from cotton_services.starting.api_job import ApiJob, read_upload
from cotton_services.starting.start import preview, start_batch
from db.engine import workers
from db.reports import overview
from db.views import Amount
from review.access import InProject, Operator, Visit, Visitor
from review.api.intake import Intake, intake_of
from review.guard import MAX_UPLOAD_BYTES, too_large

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
    script: UploadFile
    file: FilePath | None = Field(None, description="The script's path in the game; by default, its name.")
    text_fields: list[Name] | None = Field(None, description="In JSON data, patterns of the keys with text.")
    allow_empty: bool = Field(False, description="Confirms a script that leaves its file without segments.")


class Resumption(Frozen):
    budget_usd: Budget | None = Field(None, description="The batch's new total.")


class AdvisedBatch(overview.Batch):
    advice: str


class Estimate(BaseModel):
    """`changes` counts the segments that are added, changed, moved and removed."""

    model: str
    lines: int
    calls: int
    cost_usd: Amount
    seconds: float
    changes: dict[str, int]


class Accepted(BaseModel):
    """A dry run has no `batch`. `started` is false if Temporal is away: the sweep starts the batch."""

    estimate: Estimate | None = None
    batch: AdvisedBatch | None = None
    started: bool = False
    intake: Intake | None = None


def advised(batch: overview.Batch) -> AdvisedBatch:
    return AdvisedBatch(**dict(batch), advice=advise(batch.state, batch.reason, batch.error))


async def _batch(
    visit: Visitor, project: InProject, batch: Annotated[int, Path(ge=1, lt=2**53)]
) -> AdvisedBatch:
    async with visit.database.connect() as conn:
        found = await overview.batches(conn, project.id, batch)
    if not found:
        raise HTTPException(404, f"The project has no batch {batch}.")
    return advised(found[0])


async def _writable(visit: Operator, project: ProjectName) -> str:
    """A project's name. Its first batch creates it."""
    visit.require_project(project)
    return project


OneBatch = Annotated[AdvisedBatch, Depends(_batch)]
Writable = Annotated[str, Depends(_writable)]
_STARTS: dict[int | str, dict[str, Any]] = {
    200: {"model": Accepted, "description": "A dry run, or a repeated key."}
}


@router.get("/batches")
async def list_batches(visit: Visitor, project: InProject) -> list[AdvisedBatch]:
    """The unfinished batches and the latest ten, newest first."""
    async with visit.database.connect() as conn:
        return [advised(batch) for batch in await overview.batches(conn, project.id)]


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
) -> Accepted:
    """Translates a script of up to 50 MB. It replaces the project's file of the same path, as a patch."""
    data = await new.script.read()
    if len(data) > MAX_UPLOAD_BYTES:
        raise too_large(MAX_UPLOAD_BYTES)
    path = new.file or validate(_Named, {"file": new.script.filename}).file
    options = new.model_dump(include={"source_locale", "text_fields"}, exclude_none=True)
    source = await read_upload(visit.database, name, path, data, new.target_locales, options)
    return await _accept(visit, name, new, source, idempotency_key, response)


@router.get("/batches/{batch}")
async def get_batch(found: OneBatch) -> AdvisedBatch:
    return found


@router.post("/batches/{batch}/resume")
async def resume_batch(
    visit: Operator, project: InProject, found: OneBatch, resumption: Resumption | None = None
) -> Accepted:
    """Carries a paused batch on, with the key that the workers now hold."""
    _require_unfinished(found)
    async with visit.database.connect() as conn:
        account = await workers.background_account(conn)
    budget_usd = resumption.budget_usd if resumption else None
    started = await visit.control.resume(
        found.id, actor=visit.grant.name, budget_usd=budget_usd, account=account
    )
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


class _Named(Frozen):
    file: FilePath


def _require_unfinished(batch: AdvisedBatch) -> None:
    if batch.ended_at is not None:
        raise HTTPException(409, f"Batch {batch.id} is already {batch.state}.")


async def _accept(
    visit: Visit, name: str, asked: Asked, source: Source | None, key: str | None, response: Response
) -> Accepted:
    job = ApiJob(
        name,
        visit.grant.name,
        asked.target_locales,
        source=source,
        file=asked.file,
        model=asked.model,
        budget_usd=asked.budget_usd,
        idempotency_key=key,
        allow_empty=isinstance(asked, NewUpload) and asked.allow_empty,
    )
    if asked.dry_run:
        response.status_code = 200
        plan = await preview(visit.database, job)
        return Accepted(estimate=await _estimate(plan), intake=intake_of(plan))
    opened = await start_batch(visit.database, job)
    if opened.plan is None:
        response.status_code = 200
    async with visit.database.connect() as conn:
        [shown] = await overview.batches(conn, opened.batch.project_id, opened.batch.id)
    started = await visit.control.start(shown.id)
    return Accepted(
        batch=advised(shown), started=started, intake=intake_of(opened.plan) if opened.plan else None
    )


async def _estimate(plan: Plan) -> Estimate:
    estimate = await asyncio.to_thread(register.estimate, plan)
    return Estimate(**asdict(estimate), model=plan.settings.model, changes=plan.patch.counts())
