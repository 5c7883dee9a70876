"""Removing a file or a locale from a project, and restoring it with its translations and history."""

from collections.abc import Mapping, Sequence

from cotton.errors import InputError
from cotton.registration.plan import Request
from cotton_services import register
from cotton_services.across import compare
from db.connection import Connection
from db.engine import runs
from db.reports import overview
from db.script import projects, withdrawals


async def remove_file(conn: Connection, project: str, path: str, *, actor: str) -> None:
    project_id = await register.lock(conn, project)
    file = next((one for one in await projects.files(conn, project_id) if one.path == path), None)
    if file is None:
        raise InputError("the project has no such file", "It may have been removed already.", file=path)
    lines = await withdrawals.lines_of(conn, project_id, path=path)
    await _stop(conn, lines, actor)
    await withdrawals.remove_file(conn, project_id, file, actor)
    await compare(conn, project_id, lines, patched=True)


async def restore_file(conn: Connection, project: str, path: str, *, actor: str) -> None:
    project_id = await register.lock(conn, project)
    await _require_removed(conn, project_id, "file", path)
    if not await withdrawals.restore_file(conn, project_id, path):
        problem = "another file has taken over all its lines"
        raise InputError(problem, "To have both, upload this one again as a new file.", file=path)
    lines = await withdrawals.lines_of(conn, project_id, path=path)
    if any(one.path == path and one.has_content for one in await projects.files(conn, project_id)):
        await _catch_up(conn, project_id, project, [path], list(lines), actor)
    await compare(conn, project_id, lines, patched=True)


async def remove_locale(conn: Connection, project: str, locale: str, *, actor: str) -> None:
    project_id = await register.lock(conn, project)
    lines = await withdrawals.lines_of(conn, project_id, locale=locale)
    if not lines:
        raise InputError(f"the project has no lines in {locale}", "It may have been removed already.")
    await _stop(conn, lines, actor)
    await withdrawals.remove_locale(conn, project_id, locale, actor)


async def restore_locale(conn: Connection, project: str, locale: str, *, actor: str) -> None:
    project_id = await register.lock(conn, project)
    await _require_removed(conn, project_id, "locale", locale)
    await withdrawals.follow_registration(conn, project_id, (), [locale])
    if paths := await withdrawals.stored_paths(conn, project_id, locale):
        await _catch_up(conn, project_id, project, paths, [locale], actor)
    await compare(conn, project_id, await withdrawals.lines_of(conn, project_id, locale=locale), patched=True)


async def brought_back(conn: Connection, request: Request) -> list[str]:
    """A warning for each removed file and locale that a checkout's request would restore."""
    if (project_id := await overview.project_id(conn, request.project)) is None:
        return []
    named = {
        "file": {source.path for source in request.sources},
        "locale": {locale for source in request.sources for locale in source.locales},
    }
    return [
        f"{one.actor} removed the {one.kind} {one.name} in the review app, and taking in this checkout "
        "brings it back. To be rid of it, take it out of the checkout and remove it again under Files."
        for one in await withdrawals.listed(conn, project_id)
        if one.name in named[one.kind]
    ]


async def _require_removed(conn: Connection, project_id: int, kind: withdrawals.Kind, name: str) -> None:
    if all((one.kind, one.name) != (kind, name) for one in await withdrawals.listed(conn, project_id)):
        raise InputError(f"{name} is not among the removed {kind}s", "It may have been restored already.")


async def _stop(conn: Connection, lines: Mapping[str, Sequence[int]], actor: str) -> None:
    await runs.supersede(conn, [one for ids in lines.values() for one in ids], reason="removed", actor=actor)


async def _catch_up(
    conn: Connection, project_id: int, project: str, paths: Sequence[str], locales: Sequence[str], actor: str
) -> None:
    """What was patched meanwhile shows as waiting or stale lines. Nothing is spent."""
    sources = await register.stored_sources(conn, project_id, locales, paths)
    await register.synchronize(conn, Request(project, sources, actor))
