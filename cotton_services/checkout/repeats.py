"""Recognizing a job that would change nothing, without comparing its lines one by one.

A job that leaves nothing to do, or nothing but its batch, notes a digest of all that it depended on: its
request, every file that it read or wrote, and the project's rows. While the digest holds, so does the result.
"""

import asyncio
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

from cotton.checkout.workspace import Workspace
from cotton.delivery import release
from cotton.engine.states import Reason
from cotton.entries import strings_of
from cotton.registration import due
from cotton.registration.plan import Plan, Request
from db.connection import Connection, as_json
from db.engine import batches
from db.engine.batches import Batch
from db.script import projects


@dataclass(frozen=True, slots=True)
class Repeat:
    """The batch whose summary still holds, and the files that it wrote: None while it is unfinished."""

    batch_id: int
    files: Sequence[str] | None = None


async def note_finished(conn: Connection, plan: Plan, workspace: Workspace, repeat: Repeat) -> None:
    if not due.find_due(plan):
        await _note(conn, plan, workspace, repeat)


async def note_unfinished(conn: Connection, plan: Plan, workspace: Workspace, batch: Batch) -> None:
    # A patch is compared again in little more time than the digest takes.
    if any(one.quiet for of_file in plan.segments.values() for one in of_file):
        return
    # Other batches may hold some of the lines, and a new pivot line makes others stale as the batch runs.
    if not plan.settings.pivot and await batches.unfinished(conn, plan.project_id) == [batch]:
        await _note(conn, plan, workspace, Repeat(batch.id))


async def _note(conn: Connection, plan: Plan, workspace: Workspace, repeat: Repeat) -> None:
    if plan.settings.pseudo or release.conflicts(plan):
        return
    read = workspace.paths_read()
    digest = await _digest(conn, plan.project_id, plan.request, workspace, read, repeat)
    noted = {"digest": digest, "read": read, "repeat": repeat, "script": _of_script(plan.request)}
    await projects.save_settled(conn, plan.project_id, noted)


async def recognize(conn: Connection, request: Request, workspace: Workspace) -> Repeat | None:
    project = await projects.find(conn, request.project)
    if project is None or request.redo or not (settled := await projects.settled(conn, project.id)):
        return None
    # The digest would tell too, but only after reading every line.
    if settled.get("script") not in (None, _of_script(request)):
        return None
    if (request.settings, request.guidance, request.checkout) != (
        project.settings,
        project.guidance,
        project.checkout,
    ):
        return None
    paths = [file.path for file in await projects.files(conn, project.id)]
    if any(map(workspace.is_gone, filter(workspace.covers, paths))):
        return None
    repeat, unfinished = Repeat(**settled["repeat"]), await batches.unfinished(conn, project.id)
    expected = [repeat.batch_id] if repeat.files is None else []
    if [batch.id for batch in unfinished] != expected or any(_reorders(request, one) for one in unfinished):
        return None
    digest = await _digest(conn, project.id, request, workspace, settled["read"], repeat)
    return repeat if digest == settled["digest"] else None


def _of_script(request: Request) -> list[str]:
    return sorted(hashlib.sha256(source.content or b"").hexdigest() for source in request.sources)


def _reorders(request: Request, batch: Batch) -> bool:
    """Whether joining the batch would change it."""
    same = request.account == batch.account and request.budget_usd in (None, batch.budget_usd)
    return not same or batch.reason is Reason.WAITING


async def _digest(
    conn: Connection,
    project_id: int,
    request: Request,
    workspace: Workspace,
    read: Sequence[str],
    repeat: Repeat,
) -> str:
    # Each takes a while on a large script, and Postgres does the second.
    files = asyncio.create_task(asyncio.to_thread(_of_files, request, workspace, read))
    stamp = await projects.stamp(conn, project_id, repeat.batch_id if repeat.files is None else None)
    return f"{stamp} {await files}"


def _of_files(request: Request, workspace: Workspace, read: Sequence[str]) -> str:
    sources = sorted(
        as_json((one.path, one.options, sorted((to, workspace.beside(one, to)) for to in one.locales)))
        for one in request.sources
    )
    digest = hashlib.sha256(as_json((version("cotton-l10n"), sources)).encode())
    for source in sorted(request.sources, key=lambda one: one.path):
        if source.document and source.document.reads_scripts:
            digest.update(json.dumps(list(map(strings_of, source.entries))).encode())
    for _, font in sorted(request.fonts.items()):
        digest.update(font.digest.encode())
    for path in read:
        digest.update(hashlib.sha256(workspace.content(path) or b"").digest())
    return digest.hexdigest()
