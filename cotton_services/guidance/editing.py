"""Changing a project's glossary, cast sheet, style guides and synopsis, and what that does to its lines."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache, partial

from cotton.checkout import guidance_edits
from cotton.checkout.config import FileOptions
from cotton.checkout.guidance_edits import Edit, Overtaken, version_of
from cotton.checkout.guidance_rows import Difference, Part, apart_from, differences
from cotton.checkout.sources import DEFAULT_SOURCE_LOCALE, Guidance, Source
from cotton.errors import InputError
from cotton.registration.briefing import Briefing
from cotton.registration.plan import Plan, Project, Request
from cotton.registration.reguiding import Reguided, Reguiding, due_again, gets_proposal
from cotton.script.lines import ScriptSegment
from cotton.script.patch import Patch
from cotton_model.estimate import Estimate
from cotton_services import register
from cotton_services.across import compare
from cotton_services.lookup import require_project
from db.connection import Connection, Database, as_json, snapshot
from db.engine import experience, runs
from db.reports import overview
from db.script import guidance as stored
from db.script import projects, segments, translations


@dataclass(frozen=True, slots=True)
class Effect:
    # Of the guidance that the change was made to.
    version: str
    differences: Sequence[Difference]
    # The lines that become stale, by locale, and how many of them would get only a proposal.
    stale: dict[str, int]
    protected: int
    restored: int
    # Lines that a batch is translating. They leave it, and wait for the next.
    interrupted: int
    model: str
    redoing: Estimate


@dataclass(frozen=True, slots=True)
class Upload:
    part: Part
    name: str
    data: bytes
    # A style guide's.
    locale: str = ""
    encoding: str = "utf-8-sig"
    # Also remove the entries that the file lacks.
    replace: bool = False


@asynccontextmanager
async def opened(database: Database, name: str, dry_run: bool) -> AsyncIterator[tuple[Connection, Project]]:
    """A dry run takes no lock, so that nobody waits for a preview."""
    async with snapshot(database) if dry_run else database.begin() as conn:
        if not dry_run:
            await register.lock(conn, name)
        yield conn, await require_project(conn, name)


async def edit(
    database: Database, name: str, edits: Sequence[Edit], *, actor: str, dry_run: bool = False
) -> Effect:
    async with opened(database, name, dry_run) as (conn, project):
        rewrite = partial(guidance_edits.edited, edits=edits)
        return await change(conn, project, rewrite, actor=actor, dry_run=dry_run)


async def take_file(
    database: Database, name: str, upload: Upload, *, actor: str, version: str | None = None
) -> Effect:
    """Without the `version` that a dry run gave, this is that dry run: a file replaces nothing unseen."""
    async with opened(database, name, version is None) as (conn, project):
        if version not in (None, version_of(project.guidance)):
            raise Overtaken("The guidance changed after this import was previewed", "Preview it again.")
        files = await overview.files(conn, project.id)
        rewrite = partial(_with_file, upload, files[0].source_locale if files else DEFAULT_SOURCE_LOCALE)
        return await change(conn, project, rewrite, actor=actor, dry_run=version is None)


def _with_file(upload: Upload, source_locale: str, guidance: Guidance) -> Guidance:
    part = upload.part
    rows = guidance_edits.read(part, upload.data, upload.name, upload.locale, source_locale, upload.encoding)
    if not rows:
        raise InputError("the file has no entries", "Check that it is the right one.", file=upload.name)
    guidance_edits.require_storable(rows, upload.name)
    # A style guide's file speaks for its own locale alone.
    return guidance_edits.imported(
        guidance, rows, whole=part if upload.replace and part != "styles" else None
    )


def unfiled(project: Project) -> list[Difference]:
    """The edits that the checkout's files lacked when a command last read them."""
    filed = project.guidance.filed
    return differences(filed, project.guidance) if filed and project.checkout else []


async def change(
    conn: Connection, project: Project, rewrite: Callable[[Guidance], Guidance], *, actor: str, dry_run: bool
) -> Effect:
    """On a project from `opened`."""
    new = await asyncio.to_thread(rewrite, project.guidance)
    reguiding = Reguiding(project.guidance, new)
    live, result = await _reguide(conn, project, reguiding)
    stale = Counter(line.locale for _, line in result.stale)
    effect = Effect(
        version_of(project.guidance),
        differences(project.guidance, new),
        dict(sorted(stale.items())),
        sum(gets_proposal(*pair) for pair in result.stale),
        result.restored,
        await stored.under_way(conn, [line.id for _, line in result.refreshed]),
        project.settings.model,
        await _estimate(conn, project, new, reguiding, live, result),
    )
    if effect.differences and not dry_run:
        filed = project.guidance.filed or project.guidance
        await projects.save_guidance(conn, project.id, apart_from(filed, new))
        await stored.save_terms(conn, [segment for segment in live if segment.changed])
        await _save_lines(conn, project, reguiding, result, actor)
    return effect


async def _reguide(
    conn: Connection, project: Project, reguiding: Reguiding
) -> tuple[list[ScriptSegment], Reguided]:
    if not (reguiding.changes_terms or reguiding.changes_cast):
        return [], Reguided()
    paths = [file.path for file in await projects.files(conn, project.id)]
    live = [segment for segment in await segments.load(conn, project.id, paths) if not segment.removed]
    sources = await register.stored_sources(conn, project.id, ()) if reguiding.changes_cast else []
    entries = {(source.path, entry.key): entry for source in sources for entry in source.entries}
    locales = await overview.locales(conn, project.id)
    touched = await asyncio.to_thread(reguiding.touched, live, locales, entries)
    await translations.load(conn, touched)
    return live, await asyncio.to_thread(reguiding.refresh, touched, locales)


async def _estimate(
    conn: Connection,
    project: Project,
    new: Guidance,
    reguiding: Reguiding,
    live: Sequence[ScriptSegment],
    result: Reguided,
) -> Estimate:
    """A batch's own estimate, for a plan that has only the stale lines to do."""
    locales = tuple(sorted({line.locale for _, line in result.stale}))
    sources = [
        Source(file.path, file.source_locale, file.markup, FileOptions(**file.options), (), locales)
        for file in await stored.files(conn, project.id)
    ]
    by_file = defaultdict(list)
    for segment in live:
        by_file[segment.file].append(segment)
    settings, prints = register.priced(project.settings.inherited()), reguiding.fingerprints
    plan = Plan(Request(project.name, sources, ""), settings, new, prints, by_file, [], Patch())
    plan.due_lines = await asyncio.to_thread(due_again, result.stale, Briefing(prints, settings.pivot))
    if plan.due_lines:
        plan.experience = await experience.of_project(conn, project.id)
    return await asyncio.to_thread(register.estimate, plan)


async def _save_lines(
    conn: Connection, project: Project, reguiding: Reguiding, result: Reguided, actor: str
) -> None:
    @cache
    def terms(headwords: tuple[str, ...], locale: str) -> str:
        return as_json(reguiding.fingerprints.rules(headwords, locale))

    await runs.supersede(conn, [line.id for _, line in result.refreshed], reason="stale", actor=actor)
    await translations.refresh(conn, result.refreshed, terms)
    changed = defaultdict(list)
    for _, line in result.refreshed:
        if line.real:
            changed[line.locale].append(line.id)
    await compare(conn, project.id, changed)
