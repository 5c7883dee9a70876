"""Exports: into a checkout, with its release gate, or as bytes from the database's copy of a file."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cotton.checkout.existing import Files
from cotton.checkout.sources import Source, read_source
from cotton.checkout.workspace import Workspace, document_of
from cotton.delivery import charsets, compared_names, exporting, release, soundness
from cotton.delivery.release import Problem
from cotton.engine.states import LineState
from cotton.errors import InputError
from cotton.locales import closest, normalize
from cotton.registration.plan import Plan, Request
from cotton.script.lines import ScriptSegment
from cotton_services import register, sampling
from cotton_services.checkout import write_back
from cotton_services.checkout.reopen import Scope
from cotton_services.checkout.source_files import Flags
from db.connection import Connection, Database
from db.script import segments, translations


@dataclass(frozen=True, slots=True)
class Export:
    plan: Plan
    files: list[Path]
    # The number of lines in each state.
    counts: dict[LineState, int]
    # How many of them are in the files. The rest are left to the engine's fallback.
    exported: int
    # What keeps the export from a release. None if that was not asked.
    blockers: list[Problem] | None
    # The characters that each locale needs. None if that was not asked.
    charset: dict[str, str] | None = None

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def needs_person(self) -> bool:
        return bool(self.blockers or release.conflicts(self.plan))


async def to_checkout(
    database: Database,
    scope: Scope,
    *,
    elsewhere: Flags | None = None,
    approved_only: bool = False,
    strict: bool = False,
    charset: bool = False,
    max_fault_rate: float | None = None,
) -> Export:
    """Takes in edits made to the files, and writes the translations. `strict` adds the release gate.

    `elsewhere` has `out` or `in_place`, for a destination other than the usual one.
    """
    if max_fault_rate is not None:
        _require_gate(max_fault_rate, scope, strict)
    async with database.begin() as conn:
        request, usual = await scope.reopen(conn)
        workspace = Workspace(usual.root, request.sources, scope.patterns, elsewhere) if elsewhere else usual
        plan = await _synchronize(conn, request, workspace, usual)
        written = await write_back.write(conn, plan, workspace, approved_only=approved_only)
        unproven = (
            []
            if max_fault_rate is None
            else await sampling.blockers(conn, plan.project_id, plan.locales, max_fault_rate)
        )
    lines = [line for source in plan.request.sources for _, line in plan.lines(source)]
    return Export(
        plan,
        files=[workspace.root / path for path in written],
        counts=dict.fromkeys(LineState, 0) | Counter(LineState(line.state) for line in lines),
        exported=sum(exporting.shipped(line, approved_only) is not None for line in lines),
        blockers=[*release_gate(plan, workspace, approved_only), *unproven] if strict else None,
        charset=await asyncio.to_thread(charsets.needed, plan, approved_only) if charset else None,
    )


def _require_gate(max_fault_rate: float, scope: Scope, strict: bool) -> None:
    if not strict:
        raise InputError("a fault rate is part of the release gate", "Add --strict.")
    if not 0 <= max_fault_rate <= 1:
        raise InputError(
            f"a fault rate of {max_fault_rate:g} is not a share from 0 to 1", "For 5%, give 0.05."
        )
    if scope.patterns:
        raise InputError("a sample speaks for a whole locale, not for some of its files", "Leave out PATH.")


def release_gate(plan: Plan, workspace: Workspace, approved_only: bool) -> list[Problem]:
    """What is unfit to ship, in the lines and in the exports as they stand in the workspace."""
    return [
        *release.blockers(plan, approved_only),
        *compared_names.blockers(plan),
        *soundness.blockers(plan.request.sources, workspace),
    ]


async def _synchronize(conn: Connection, request: Request, workspace: Workspace, usual: Workspace) -> Plan:
    workspace.check((request.checkout or {}).values())
    plan = await register.synchronize(conn, request)
    if workspace is not usual:
        # On a fresh machine, all that is known of the translations lies in the usual place.
        first, plan = plan, await register.synchronize(conn, replace(request, files=workspace))
        # The first pass has applied the patch, so the second would report none.
        plan.patch, plan.removed = first.patch, first.removed
        plan.outcomes += first.outcomes
        plan.outdated += first.outdated
    # A release gate must not pass for want of anything to check.
    if not any(source.locales for source in request.sources):
        raise InputError("there is no locale to export", "Pass --locale, or set `to` in cotton.toml.")
    return plan


def _has_other_keys(source: Source, live: Sequence[ScriptSegment]) -> bool:
    return not {one.entry.key for one in live} <= {entry.key for entry in source.entries}


async def as_keyed(conn: Connection, project_id: int, source: Source) -> Source:
    """RPG Maker's file may have been registered as plain JSON, with its lines known by their paths."""
    if document_of(source).format != "rpgmaker":
        return source
    live = [one for one in await segments.load(conn, project_id, [source.path]) if not one.removed]
    if not _has_other_keys(source, live):
        return source
    options = source.options.model_copy(update={"text_fields": ("*",)})
    return await asyncio.to_thread(read_source, source.content or b"", source.path, options, source.locales)


async def stored(
    conn: Connection, project_id: int, path: str, locale: str, approved_only: bool = False
) -> tuple[str, bytes]:
    """The name and content of one locale's export of a registered file."""
    locale = normalize(locale)
    [source] = await register.stored_sources(conn, project_id, [locale], [path])
    live = [segment for segment in await segments.load(conn, project_id, [path]) if not segment.removed]
    await translations.load(conn, live)
    source = await as_keyed(conn, project_id, source)
    document = document_of(source)

    def render() -> bytes:
        # An uploaded table would otherwise keep its other columns as they were then.
        filled = document.locales if document.multilingual else ()
        known = {one for segment in live for one in segment.lines}
        others = {closest(one, sorted(known)) for one in filled if one != closest(locale, filled)}
        return document.render(
            {
                one: exporting.texts(live, one, Files().existing_translations(source, one), approved_only)
                for one in (locale, *filter(None, others))
            }
        )

    return document.destination(locale), await asyncio.to_thread(render)
