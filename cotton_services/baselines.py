"""What the last export left at rest, so that the next patch reads and writes only what it touches."""

import asyncio
import hashlib
from collections.abc import Sequence
from importlib.metadata import version

from cotton.checkout.sources import Guidance, Source
from cotton.checkout.workspace import Workspace
from cotton.engine.settings import BatchSettings
from cotton.guidance.cast import Cast
from cotton.registration import quiet
from cotton.registration.plan import Plan, Project, Request
from cotton.script.lines import ScriptSegment
from db.connection import Connection, as_json
from db.script import baselines


async def note(conn: Connection, plan: Plan, workspace: Workspace) -> None:
    """Call it once every source of the plan is exported, with all that it may ship."""
    sources = plan.request.sources
    resting = {source.path: quiet.at_rest(plan, source) for source in sources}
    read = sorted(set(workspace.paths_read()) - resting.keys())
    await baselines.save(
        conn,
        plan.project_id,
        _digest(sources, plan.guidance, plan.settings, workspace, read),
        read,
        {
            source.path: _of_bytes(source.content)
            for source in sources
            if source.path in plan.untouched
            or (resting[source.path] and not quiet.holds_obsolete(source, workspace))
        },
        kept=[one.id for some in resting.values() for one in some if one.quiet],
        added=[one.id for some in resting.values() for one in some if not one.quiet],
    )


async def mark_quiet(
    conn: Connection,
    request: Request,
    project: Project,
    settings: BatchSettings,
    segments: Sequence[ScriptSegment],
) -> set[str]:
    """Sets `quiet` on those of the stored segments that are. Returns the files that need no export."""
    workspace, guidance = request.files, request.guidance or project.guidance
    if not (request.may_pass_over and isinstance(workspace, Workspace)) or request.redo or settings.pseudo:
        return set()
    noted = await baselines.find(conn, project.id)
    if not noted:
        return set()
    # Each takes a while on a large script, and Postgres does the second.
    digest = asyncio.create_task(
        asyncio.to_thread(_digest, request.sources, guidance, settings, workspace, noted.paths)
    )
    resting = await baselines.resting(conn, project.id)
    if noted.digest != await digest:
        return set()
    unchanged = {one.path for one in request.sources if noted.sources.get(one.path) == _of_bytes(one.content)}
    return quiet.mark(request.sources, segments, resting, unchanged, Cast(guidance.cast))


def _digest(
    sources: Sequence[Source],
    guidance: Guidance,
    settings: BatchSettings,
    workspace: Workspace,
    read: Sequence[str],
) -> str:
    """Of all that bears on every line: anything but the script's text and the database's lines."""
    exports = sorted(
        as_json(
            (
                *(one.path, one.source_locale, workspace.options(one)),
                sorted((to, workspace.destination(one, to), workspace.beside(one, to)) for to in one.locales),
            )
        )
        for one in sources
    )
    told = guidance.terms, guidance.cast, settings.pivot, settings.reference
    contents = [_of_bytes(workspace.content(path)) for path in read]
    return _of_bytes(as_json((version("cotton-l10n"), exports, told, contents)).encode())


def _of_bytes(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()
