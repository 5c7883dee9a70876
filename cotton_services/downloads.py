"""Downloads: the exports of a project's stored files, and what the release gate says of them."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from cotton.checkout.config import FileOptions
from cotton.checkout.sources import Source, read_source
from cotton.checkout.workspace import document_of
from cotton.delivery import exporting
from cotton.delivery.bundle import Bundle, download_name
from cotton.delivery.release import Problem
from cotton.engine.states import Origin
from cotton.errors import InputError
from cotton.registration.plan import Plan, Request
from cotton_services import export, register, sampling
from db.connection import Connection
from db.reports import overview
from db.script import projects, withdrawals


@dataclass(frozen=True, slots=True)
class Wanted:
    """Without `locales` or `files`, all of them."""

    locales: Sequence[str] = ()
    files: Sequence[str] = ()
    approved_only: bool = False
    max_fault_rate: float | None = None
    # Pseudo-localized text in place of the translations, for testing the game. No gate applies.
    pseudo: bool = False


@dataclass(frozen=True, slots=True)
class Tally:
    """Of a locale's `lines`, those that are in the files, and of these the stale ones."""

    locale: str
    lines: int
    exported: int
    stale: int


@dataclass(frozen=True, slots=True)
class Download:
    exports: dict[str, bytes]
    tallies: list[Tally]
    blockers: list[Problem]
    # What the game needs besides.
    notes: list[str]


@dataclass(frozen=True, slots=True)
class OneFile:
    name: str
    content: bytes
    tally: Tally
    pseudo: bool


async def prepare(conn: Connection, project: str, wanted: Wanted) -> Download:
    """Nothing is written. It needs a snapshot, so that the gate judges the very text that is exported."""
    if wanted.max_fault_rate is not None and wanted.files:
        raise InputError("a sample speaks for a whole locale, not for some of its files", "Choose all files.")
    plan, bundle = await _plan(conn, project, wanted)
    await asyncio.to_thread(bundle.fill, plan, approved_only=wanted.approved_only, pseudo=wanted.pseudo)
    blockers = (
        []
        if wanted.pseudo
        else await asyncio.to_thread(export.release_gate, plan, bundle, wanted.approved_only)
    )
    if wanted.max_fault_rate is not None and not wanted.pseudo:
        blockers += await sampling.blockers(conn, plan.project_id, plan.locales, wanted.max_fault_rate)
    folders = {
        str(PurePosixPath(one.path).parent) for one in plan.request.sources if document_of(one).brings_folder
    }
    notes = [
        f"The engine loads each locale's folder whole. Copy into it the files of {folder}/ that hold no text."
        for folder in sorted(folders)
    ]
    if not wanted.files:
        files = await overview.files(conn, plan.project_id)
        notes += [f"{one.path} came from a service, and has no file." for one in files if not one.exportable]
    return Download(bundle.exports, _tallies(plan, wanted), blockers, notes)


async def one_file(conn: Connection, project: str, path: str, locale: str, approved_only: bool) -> OneFile:
    """As in a checkout, a locale that has only pseudo-localized text gets that."""
    wanted = Wanted([locale], [path], approved_only)
    plan, bundle = await _plan(conn, project, wanted)
    [source] = plan.request.sources
    lines = [line for _, line in plan.lines(source)]
    pseudo = any(one.origin == Origin.PSEUDO for one in lines) and not (
        approved_only or any(one.real for one in lines)
    )
    await asyncio.to_thread(bundle.fill, plan, approved_only=approved_only, pseudo=pseudo)
    [content], [tally] = bundle.exports.values(), _tallies(plan, replace(wanted, pseudo=pseudo))
    return OneFile(download_name(source, locale, pseudo=pseudo), content, tally, pseudo)


async def _plan(conn: Connection, name: str, wanted: Wanted) -> tuple[Plan, Bundle]:
    project = await projects.find(conn, name)
    assert project is not None
    locales = wanted.locales or await overview.locales(conn, project.id)
    sources = await register.stored_sources(
        conn, project.id, locales, list(dict.fromkeys(wanted.files)) or None
    )
    # A gate must not pass for want of anything to check.
    if not (sources and locales):
        raise InputError("there is nothing to download", "Upload a script, and translate it first.")
    sources = [await export.as_keyed(conn, project.id, source) for source in sources]
    if not wanted.files:
        sources += await _textless(conn, project.id, locales)
    bundle = Bundle(sources, has_checkout=bool(project.checkout))
    plan = await register.compare(conn, Request(name, sources, "download", files=bundle))
    plan.project_id = project.id
    _drop_unused_forms(plan)
    return plan, bundle


async def _textless(conn: Connection, project_id: int, locales: Sequence[str]) -> list[Source]:
    """Without its files that have no text, an Ink story does not compile."""
    removed = {one.name for one in await withdrawals.listed(conn, project_id) if one.kind == "file"}
    sources = []
    for file in await projects.files(conn, project_id, textless=True):
        if not file.size and file.path not in removed:
            data = await projects.content(conn, file.id)
            sources.append(read_source(data, file.path, FileOptions(**file.options), locales, stored=True))
    return [source for source in sources if not source.entries]


def _drop_unused_forms(plan: Plan) -> None:
    """A locale's own file may have declared fewer plural forms than CLDR. The others are not missing."""
    for source in plan.request.sources:
        begun = {line.locale for segment, line in plan.lines(source) if line.id and segment.entry.plural}
        for segment, line in plan.lines(source):
            if segment.entry.plural and not line.id and line.locale in begun:
                del segment.lines[line.locale]


def _tallies(plan: Plan, wanted: Wanted) -> list[Tally]:
    lines, exported, stale = Counter[str](), Counter[str](), Counter[str]()
    for source in plan.request.sources:
        for _, line in plan.lines(source):
            shipped = exporting.shipped(line, wanted.approved_only) is not None
            lines[line.locale] += 1
            exported[line.locale] += shipped or wanted.pseudo
            stale[line.locale] += shipped and line.stale and not wanted.pseudo
    return [Tally(locale, lines[locale], exported[locale], stale[locale]) for locale in plan.locales]
