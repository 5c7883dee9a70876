"""A draft of the stored script, whose rows wait in the database for a person's decision."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from functools import partial

from pydantic import TypeAdapter

from cotton.checkout.guidance_edits import Edit, Overtaken, edited
from cotton.checkout.own_markup import with_own_markup
from cotton.checkout.sources import Guidance, Source, bare_source
from cotton.drafting.known import ORDINARY, Known, Mark
from cotton.drafting.proposals import Entries, proposals
from cotton.drafting.rows import Draft
from cotton.engine.settings import BatchSettings
from cotton.engine.states import BatchState
from cotton.entries import Existing
from cotton.errors import InputError
from cotton.registration.plan import Project
from cotton_model.estimate import Estimate
from cotton_services import inquiries, register
from cotton_services.drafting import Drafting
from cotton_services.guidance import editing
from cotton_services.lookup import require_project
from db.connection import Connection, Database, Row, as_json, snapshot
from db.engine import batches, questions, workers
from db.engine.batches import Batch
from db.reports import overview
from db.script import drafts, segments


@dataclass(frozen=True, slots=True)
class Basis:
    """All that a draft's questions come from but the script, so that edits meanwhile do not change them."""

    locales: tuple[str, ...]
    settings: BatchSettings
    guidance: Guidance
    marks: frozenset[Mark]
    waiting: frozenset[tuple[str, str]]
    moment: datetime


@dataclass(frozen=True, slots=True)
class Result:
    rows: int = 0
    unanswered: tuple[str, ...] = ()
    scenes_passed_over: int = 0
    # The script changed while the model worked, so the answers cannot be matched to it.
    outdated: bool = False
    marks: frozenset[Mark] = frozenset()


@dataclass(frozen=True, slots=True)
class LastDraft:
    actor: str
    created_at: datetime
    # None if nothing was asked of a model.
    batch: Batch | None
    # None until it has finished.
    result: Result | None


@dataclass(frozen=True, slots=True)
class DraftSpec:
    # By default the project's.
    locales: Sequence[str] = ()
    budget_usd: Decimal | None = None
    # Only list the candidates and speakers, which needs no key.
    candidates_only: bool = False


@dataclass(frozen=True, slots=True)
class Decisions:
    # By row, with the entries as corrected, or None for those that were proposed.
    accept: Mapping[int, Entries | None] = field(default_factory=dict)
    reject: Sequence[int] = ()
    # Rejected rows that are to wait again.
    restore: Sequence[int] = ()


_BASIS, _RESULT = TypeAdapter(Basis), TypeAdapter(Result)


async def estimate(database: Database, name: str, spec: DraftSpec) -> tuple[str, Estimate]:
    """The model, and the cost of the questions that have no stored answer."""
    async with snapshot(database) as conn:
        project = await require_project(conn, name)
        drafting = await _drafting(conn, project, await _basis(conn, project, spec))
        inquiry = await asyncio.to_thread(lambda: drafting.inquiry)
        return drafting.settings.model, await inquiries.estimate(conn, inquiry)


async def start(database: Database, name: str, spec: DraftSpec, *, actor: str) -> Batch | None:
    """Commits the draft, and returns the batch that the caller is to start, if it has one."""
    # The last draft's rows come first, or this one would propose them again.
    await last_draft(database, name)
    async with snapshot(database) as conn:
        project = await require_project(conn, name)
        earlier = await drafts.latest(conn, project.id)
        if earlier and earlier.batch_id and not (await batches.get(conn, earlier.batch_id)).ended:
            raise Overtaken("A draft is under way", "Let it finish, or cancel it.")
        basis = await _basis(conn, project, spec)
        drafting = await _drafting(conn, project, basis, spec.budget_usd)
        account = await workers.background_account(conn)
        inquiry = None if spec.candidates_only else await asyncio.to_thread(lambda: drafting.inquiry)
        if inquiry and account is None and (await inquiries.estimate(conn, inquiry)).calls:
            remedy = "Have Cotton started with one, or list the candidates, which needs none."
            raise InputError("No worker has an API key", remedy)
    asks = inquiry is not None and bool(inquiry.prompts)
    drafted = None
    if not asks:
        drafted = await asyncio.to_thread(
            partial(drafting.draft, None) if inquiry else drafting.without_model
        )
    async with database.begin() as conn:
        await register.lock(conn, name)
        if _id(await drafts.latest(conn, project.id)) != _id(earlier):
            raise Overtaken("Someone has just started a draft", "Load the page again.")
        batch = None
        if inquiry and asks:
            batch = await inquiries.open_inquiry(conn, inquiry, account=account, actor=actor)
        draft_id = await drafts.create(
            conn, project.id, batch.id if batch else None, as_json(basis), actor=actor
        )
        if drafted:
            await _keep(conn, project, draft_id, drafted, basis)
    return batch


async def last_draft(database: Database, name: str) -> LastDraft | None:
    """The latest draft. The first to ask after its batch has finished makes rows of the answers."""
    async with database.begin() as conn:
        project = await require_project(conn, name)
        if (row := await drafts.latest(conn, project.id)) is None:
            return None
        batch = await batches.get(conn, row.batch_id) if row.batch_id else None
        if row.result is None and batch and batch.state is BatchState.FINISHED:
            await _collect(conn, project, row, batch)
            row = await drafts.latest(conn, project.id) or row
    result = None if row.result is None else _RESULT.validate_python(row.result)
    return LastDraft(row.actor, row.created_at, batch, result)


async def decide(
    database: Database, name: str, decisions: Decisions, *, actor: str, dry_run: bool = False
) -> editing.Effect:
    """All of the decisions, or none."""
    async with editing.opened(database, name, dry_run) as (conn, project):
        rows = {row.id: row for row in await drafts.rows(conn, project.id)}
        moves: list[tuple[Sequence[int], drafts.Outcome, drafts.Outcome]] = [
            (list(decisions.accept), "waiting", "accepted"),
            (decisions.reject, "waiting", "rejected"),
            (decisions.restore, "rejected", "waiting"),
        ]
        if set(decisions.accept) & set(decisions.reject):
            raise InputError("A row is both accepted and rejected", "Decide it once.")
        for ids, needed, _ in moves:
            if any(one not in rows or rows[one].outcome != needed for one in ids):
                raise Overtaken("A row was decided or replaced after you opened it", "Load the page again.")
        edits = [
            Edit(after=entry)
            for row_id, entries in decisions.accept.items()
            for entry in (entries or rows[row_id].proposal.entries).rows()
        ]
        effect = await editing.change(
            conn, project, partial(edited, edits=edits), actor=actor, dry_run=dry_run
        )
        for ids, _, outcome in () if dry_run else moves:
            await drafts.decide(conn, ids, outcome, actor=actor)
        return effect


def _id(draft: Row | None) -> int | None:
    return draft.id if draft else None


async def _basis(conn: Connection, project: Project, spec: DraftSpec) -> Basis:
    results = map(_RESULT.validate_python, await drafts.results(conn, project.id))
    return Basis(
        tuple(dict.fromkeys(spec.locales or await overview.locales(conn, project.id))),
        project.settings.inherited(),
        project.guidance,
        frozenset(mark for result in results for mark in result.marks),
        frozenset(row.proposal.key for row in await _candidates(conn, project)),
        datetime.now(UTC),
    )


async def _candidates(conn: Connection, project: Project) -> list[drafts.DraftRow]:
    """The waiting rows that no model has sorted."""
    return [
        row for row in await drafts.rows(conn, project.id) if row.outcome == "waiting" and not row.by_model
    ]


async def _drafting(
    conn: Connection, project: Project, basis: Basis, budget_usd: Decimal | None = None
) -> Drafting:
    sources = await register.stored_sources(conn, project.id, basis.locales)
    for file in await overview.files(conn, project.id):
        if not file.exportable:
            sent = [
                one.entry for one in await segments.load(conn, project.id, [file.path]) if not one.removed
            ]
            sources.append(bare_source(file.path, file.source_locale, sent, basis.locales))
    if not (sources and basis.locales):
        raise InputError("The project has no script to draft from", "Upload one first.")
    if len({source.source_locale.split("-")[0] for source in sources if source.entries}) > 1:
        remedy = "Draft the files of each language with `cotton draft`, and import the results."
        raise InputError("The project's files are in more than one language", remedy)
    held: defaultdict[str, defaultdict[str, dict[str, Existing]]] = defaultdict(lambda: defaultdict(dict))
    for path, locale, key, text in await drafts.peoples_translations(conn, project.id, basis.moment):
        held[path][locale][key] = Existing(text)

    def translated(source: Source) -> list[tuple[str, Mapping[str, Existing]]]:
        return [(locale, texts) for locale, texts in held[source.path].items() if locale in source.locales]

    guidance = basis.guidance
    known = Known(guidance.terms, guidance.cast, [guidance.synopsis], basis.marks, basis.waiting)
    marked = await asyncio.to_thread(with_own_markup, sources, translated)
    return Drafting(project.name, marked, basis.settings, known, translated, guidance.styles, budget_usd)


async def _collect(conn: Connection, project: Project, draft: Row, batch: Batch) -> None:
    basis = _BASIS.validate_json(draft.basis)
    try:
        drafting = await _drafting(conn, project, basis)
        fits = await asyncio.to_thread(lambda: drafting.inquiry.digests) == await questions.digests(
            conn, batch.id
        )
    except InputError:
        fits = False
    if fits:
        answered = await inquiries.answers(conn, drafting.inquiry, batch.id)
        await _keep(conn, project, draft.id, await asyncio.to_thread(drafting.draft, answered), basis)
    else:
        await drafts.conclude(conn, draft.id, Result(outdated=True))


async def _keep(conn: Connection, project: Project, draft_id: int, draft: Draft, basis: Basis) -> None:
    proposed = list(proposals(draft, basis.locales, Known(basis.guidance.terms)))
    result = Result(len(proposed), tuple(draft.unanswered), draft.scenes_passed_over, marks=draft.marks)
    if not await drafts.conclude(conn, draft_id, result):
        return
    if draft.sorted_by_model:
        # The model's row, or its word that this is no term, takes a candidate's place.
        sorted_out = {one.key for one in proposed if one.part != "synopsis"}
        sorted_out |= {(mark.part, mark.key) for mark in draft.marks if mark.what == ORDINARY}
        candidates = await _candidates(conn, project)
        await drafts.delete_rows(conn, [row.id for row in candidates if row.proposal.key in sorted_out])
    await drafts.add_rows(conn, project.id, proposed, draft.sorted_by_model)
