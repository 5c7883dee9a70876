"""A project's files as they are now, for a command that names none or only some."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from cotton.checkout.config import CONFIG, Checkout, Config
from cotton.checkout.font_files import read_fonts
from cotton.checkout.sources import Source
from cotton.checkout.workspace import Workspace
from cotton.environment import actor
from cotton.errors import InputError
from cotton.fonts.options import without_fonts
from cotton.locales import closest
from cotton.registration.plan import Project, Request
from cotton_services import register, withdrawing
from cotton_services.checkout import source_files
from cotton_services.checkout.guidance_files import Guides, guidance_names
from cotton_services.lookup import require_project
from db.connection import Connection
from db.reports import overview
from db.script import projects


@dataclass(frozen=True, slots=True)
class Scope:
    """Which of a project's files and locales someone means, and how they are read. By default, all."""

    checkout: Checkout
    actor: str
    patterns: Sequence[str] = ()
    flags: source_files.Flags | None = None
    locales: Sequence[str] = ()
    guidance_names: Mapping[str, str] | None = None
    warn: Callable[[str], None] | None = None

    async def reopen(self, conn: Connection) -> tuple[Request, Workspace]:
        request, workspace = await reopen(
            conn, self.checkout, self.patterns, self.flags, self.locales, self.guidance_names
        )
        if self.warn:
            for warning in await withdrawing.brought_back(conn, request):
                self.warn(warning)
        return replace(request, actor=self.actor), workspace


async def reopen(
    conn: Connection,
    checkout: Checkout,
    patterns: Sequence[str] = (),
    flags: Mapping[str, Any] | None = None,
    locales: Sequence[str] = (),
    names: Mapping[str, str] | None = None,
) -> tuple[Request, Workspace]:
    """Without patterns or locales, those of cotton.toml and those that were registered."""
    config, flags = checkout.config, flags or {}
    names = guidance_names(checkout, None, None) | dict(names or {})
    if await overview.project_id(conn, checkout.project):
        # What is read from the project is written back, so no other registration may come in between.
        await register.lock(conn, checkout.project)
    if patterns or config.sources:
        project = await projects.find(conn, checkout.project)
    else:
        project = await require_project(conn, checkout.project)
    files = await projects.files(conn, project.id, textless=True) if project else ()
    known = {file.path: file.options for file in files if file.has_content}
    # Where cotton.toml names the locales, a trial of another one does not hold up a release.
    registered = (
        await projects.locales(conn, project.id, tried=not config.to) if project and not locales else {}
    )
    checkout = (
        source_files.home_of(checkout, project, list(known))
        if project and not (patterns or config.sources)
        else checkout
    )
    if checkout.config.model_fields_set and (checkout.root / CONFIG).is_file():
        # Only cotton.toml sets a font, so one that it no longer names is gone.
        known = {path: without_fonts(options) for path, options in known.items()}
    found = source_files.find(checkout, patterns or config.sources, flags, list(names.values()))
    if not patterns:
        found.paths += [
            path for path in known if path not in found.paths and (checkout.root / path).is_file()
        ]
    # A file that has lines is never passed over.
    found.unnamed -= known.keys()
    sources, _ = source_files.read_found(checkout, found, flags, locales, known)
    on_disk = bool(sources)
    if project and not on_disk:
        sources = await register.stored_sources(conn, project.id, locales)
    if not sources:
        raise InputError("the project has no files", "A service gets its translations from its workflow.")
    if not locales:
        recorded = Workspace(checkout.root, sources)
        others = {
            one.path: [*registered.get(one.path, ()), *recorded.exported_locales(one)] for one in sources
        }
        lent = await _only_references(conn, project, config, {*chain(*others.values())})
        sources = [
            _in(one, [*config.to, *(locale for locale in others[one.path] if locale not in lent)])
            for one in sources
        ]
        # An Ink file without text has no lines to tell its locales by, and each story needs it.
        wanted = [locale for one in sources for locale in one.locales]
        sources = [_in(one, wanted) if _is_textless_ink(one) else one for one in sources]
    guides = Guides.read(checkout, sources[0], names).completed(project)
    workspace = Workspace(checkout.root, sources, patterns or config.sources)
    request = Request(
        checkout.project,
        sources,
        actor(),
        settings=None if project else checkout.settings({}),
        guidance=guides.guidance,
        checkout=guides.remembered,
        files=workspace,
        fonts=read_fonts(checkout.root, sources) if on_disk else {},
    )
    return request, workspace


async def _only_references(
    conn: Connection, project: Project | None, config: Config, locales: set[str]
) -> set[str]:
    """Those that were taken in only for the model to read. Cotton neither writes nor gates them."""
    if project is None:
        named = config.reference
    else:
        named = (*config.reference, *project.settings.reference, *await projects.references(conn, project.id))
    found = {one for name in named if (one := closest(name, sorted(locales)))}
    return {one for one in found if not (project and await projects.is_worked_on(conn, project.id, one))}


def _is_textless_ink(source: Source) -> bool:
    return not source.entries and source.document is not None and source.document.format == "ink"


def _in(source: Source, locales: Sequence[str]) -> Source:
    return replace(
        source, locales=tuple(one for one in dict.fromkeys(locales) if one != source.source_locale)
    )
