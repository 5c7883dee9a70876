"""Registration: plan what a script's files mean for the database, then apply that in one transaction."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from cotton.checkout.config import FileOptions
from cotton.checkout.own_markup import peoples_translations, with_own_markup
from cotton.checkout.scripts import as_registered, follows_scripts
from cotton.checkout.sources import Source, read_source
from cotton.engine.efforts import require_efforts
from cotton.engine.settings import BatchSettings
from cotton.engine.specs import BatchSpec
from cotton.errors import InputError
from cotton.guidance.brief import Guide
from cotton.guidance.memory import Memory
from cotton.registration import due, names, quiet, twins
from cotton.registration.briefing import Briefing
from cotton.registration.plan import Known, Plan, Project, Request
from cotton.registration.planner import Planner
from cotton_model import estimate as estimates
from cotton_model.prices import prices_for
from cotton_services import baselines, returns
from cotton_services.batches import open_batch
from cotton_services.estimates import estimate_plan
from cotton_services.saving import live_segments, save_plan
from db.connection import Connection
from db.engine.batches import Batch
from db.locks import lock_project, lock_script
from db.reports import overview
from db.script import fonts, projects, segments, translations

# The most approved lines of other files that are searched for translation memory.
_MEMORY = 100_000


async def register(conn: Connection, request: Request) -> tuple[Plan, Batch]:
    """In the caller's transaction, and with none of the refusals that `start_batch` adds."""
    await lock(conn, request.project)
    planned = await plan(conn, request)
    return planned, await commit_plan(conn, planned)


async def synchronize(conn: Connection, request: Request) -> Plan:
    """Takes in what has changed in the files, and asks for no translation."""
    await lock(conn, request.project)
    planned = await _compare(conn, request, await projects.find(conn, request.project))
    await save_plan(conn, planned)
    return planned


async def compare(conn: Connection, request: Request) -> Plan:
    """The lines as `synchronize` would leave them. Nothing is written."""
    return await _compare(conn, request, await projects.find(conn, request.project))


async def lock(conn: Connection, project: str, *, people: bool = True) -> int:
    """Keeps a plan true until the transaction ends, and returns the project's id.

    Without `people` they go on deciding, and the caller looks at their decisions before it commits.
    """
    if not (project_id := await overview.project_id(conn, project)):
        names.check_project_name(project)
        project_id = await projects.ensure(conn, project)
    await (lock_project(conn, project_id, shared=False) if people else lock_script(conn, project_id))
    return project_id


async def plan(conn: Connection, request: Request) -> Plan:
    """What registering would do. Nothing is written."""
    project = await projects.find(conn, request.project)
    planned = await _compare(conn, request, project)
    settings = planned.settings = priced(planned.settings)
    busy = await translations.under_way(conn, project.id) if project and settings.pseudo else ()
    planned.due_lines = await asyncio.to_thread(due.find_due, planned, busy)
    if planned.due_lines and not settings.pseudo:
        whole = [source.path for source in request.sources if source.document]
        others = (
            await translations.approved(conn, project.id, planned.locales, whole, _MEMORY) if project else []
        )
        has_quiet = any(segment.quiet for segment in live_segments(planned))
        of_quiet = (
            await translations.approved_texts(conn, project.id, planned.locales)
            if project and has_quiet
            else {}
        )
        if approved := [*due.approved_pairs(planned, of_quiet), *others]:
            planned.due_lines = await asyncio.to_thread(due.with_memory, planned.due_lines, Memory(approved))
        await _find_twins(conn, planned, project, whole, others)
    return planned


async def _find_twins(
    conn: Connection,
    planned: Plan,
    project: Project | None,
    whole: Sequence[str],
    others: Sequence[tuple[str, str, str]],
) -> None:
    """`others` has source, locale and text of the approved lines that lie outside the files `whole`."""
    sources = {source for source, _, _ in others} & {one.segment.entry.text for one in planned.due_lines}
    stored = (
        await translations.approved_for(conn, project.id, planned.locales, whole, sources)
        if project and sources
        else []
    )
    approved = chain(
        ((twins.likeness(one, to, inputs), text) for one, to, inputs, text in stored),
        twins.approved_in(planned),
    )
    await asyncio.to_thread(twins.mark_twins, planned, approved)


def priced(settings: BatchSettings) -> BatchSettings:
    """The settings with the prices of their models. An unpriced model or a wrong effort is refused."""
    if settings.pseudo:
        return settings
    require_efforts(settings)
    prices = prices_for([settings.model, settings.judge_model], settings.prices)
    return settings.model_copy(update={"prices": settings.prices | prices})


def estimate(planned: Plan) -> estimates.Estimate:
    return estimate_plan(planned, _guides(planned))


async def commit_plan(conn: Connection, planned: Plan) -> Batch:
    """Applies a plan that was made under `lock`, and opens its batch."""
    request = planned.request
    await save_plan(conn, planned)
    # Pseudo-localization is never chosen for a later batch that names no model.
    if request.settings and not request.settings.pseudo:
        await projects.save_settings(conn, planned.project_id, request.settings)
    bare = any(source.document is None for source in request.sources)
    asked = BatchSpec(
        project_id=planned.project_id,
        file_ids=tuple(planned.file_ids.values()),
        locales=planned.locales,
        settings=planned.settings,
        account=None if planned.settings.pseudo else request.account,
        actor=request.actor,
        segment_ids=tuple(segment.id for segment in live_segments(planned)) if bare else None,
        guides=_guides(planned),
        budget_usd=request.budget_usd,
        idempotency_key=request.idempotency_key,
        workflow_id=request.workflow_id,
    )
    return await open_batch(conn, asked, planned.wanted)


async def stored_sources(
    conn: Connection, project_id: int, locales: Iterable[str], paths: Sequence[str] | None = None
) -> list[Source]:
    """The project's files as they were last registered."""
    files = {file.path: file for file in await projects.files(conn, project_id) if file.has_content}
    sources, locales = [], tuple(locales)
    for path in files if paths is None else paths:
        if path not in files:
            raise InputError("the project has no such file", "Register it first.", file=path)
        data, options = await projects.content(conn, files[path].id), FileOptions(**files[path].options)
        source = await asyncio.to_thread(read_source, data, path, options, locales, stored=True)
        if follows_scripts(source):
            registered = await segments.load(conn, project_id, [path])
            source = as_registered(source, [one.entry for one in registered if not one.removed])
        sources.append(source)
    return sources


def _guides(planned: Plan) -> dict[str, Guide]:
    return Briefing(planned.fingerprints, planned.settings.pivot).guides(planned.locales)


async def _compare(conn: Connection, request: Request, project: Project | None) -> Plan:
    settings = request.settings or (project.settings.inherited() if project else BatchSettings())
    if all(source.source_locale == settings.pivot for source in request.sources):
        settings = settings.model_copy(update={"pivot": None})
    known = await _load(conn, request, project, settings) if project else Known()
    _check_new_names(request, known)
    # Markup is learned from all of people's translations.
    request.files.pass_over({})
    sources = await asyncio.to_thread(with_own_markup, request.sources, peoples_translations(request.files))
    named = {name for source in sources for name in source.options.font_files}
    stored = await fonts.load(conn, project.id, named - request.fonts.keys()) if project else {}
    completed = replace(request, sources=sources, fonts={**stored, **request.fonts})
    request.files.pass_over(passed_over := quiet.keys(known.segments))
    planner = await asyncio.to_thread(Planner, completed, known, settings)
    if passed_over and planner.doubts:
        # A text in doubt may be any line's.
        return await _compare(conn, replace(request, may_pass_over=False), project)
    return await asyncio.to_thread(planner.finish, await returns.history(conn, project, planner.doubts))


def _check_new_names(request: Request, known: Known) -> None:
    if known.project is None:
        names.check_project_name(request.project)
    # A command reads its files from disk, where a script may well lie outside the checkout.
    if request.checkout is None:
        for source in request.sources:
            if source.path not in known.ends:
                names.check_file_name(source.path, exported=source.document is not None)


async def _load(conn: Connection, request: Request, project: Project, settings: BatchSettings) -> Known:
    files = await projects.files(conn, project.id)
    paths = [source.path for source in request.sources]
    paths += [
        f.path for f in files if f.has_content and f.path not in paths and request.files.is_gone(f.path)
    ]
    keys = [entry.key for source in request.sources if source.document is None for entry in source.entries]
    bare = any(source.document is None for source in request.sources)
    found = await segments.load(conn, project.id, paths, keys if bare else None)
    untouched = await baselines.mark_quiet(conn, request, project, settings, found)
    await translations.load(conn, [segment for segment in found if not segment.quiet])
    short_ids = await segments.short_ids(conn, project.id)
    return Known(project, found, short_ids, {f.path: f.end for f in files}, untouched)
