"""Recognizing a job that would change nothing, without comparing its lines one by one.

A job that leaves nothing to do notes a digest of all that it depended on: its request, every file that it
read or wrote, and the project's rows. While the digest holds, so does the result.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

from cotton import needs, release
from cotton.plan import Plan, Request
from cotton.workspace import Workspace
from db import batches, projects
from db.connection import Connection, as_json


@dataclass(frozen=True, slots=True)
class Repeat:
    """The batch whose summary still holds, and the files that it wrote."""

    batch_id: int
    files: Sequence[str]


async def note(conn: Connection, plan: Plan, workspace: Workspace, repeat: Repeat) -> None:
    if plan.settings.pseudo or release.conflicts(plan) or needs.find_needs(plan):
        return
    read = workspace.paths_read()
    digest = await _digest(conn, plan.project_id, plan.request, workspace, read)
    await projects.save_settled(conn, plan.project_id, {"digest": digest, "read": read, "repeat": repeat})


async def recognize(conn: Connection, request: Request, workspace: Workspace) -> Repeat | None:
    project = await projects.find(conn, request.project)
    if project is None or request.redo or not (settled := await projects.settled(conn, project.id)):
        return None
    if (request.settings, request.guidance, request.checkout) != (
        project.settings,
        project.guidance,
        project.checkout,
    ):
        return None
    paths = [file.path for file in await projects.files(conn, project.id)]
    if any(map(workspace.is_gone, filter(workspace.covers, paths))) or await batches.unfinished(
        conn, project.id
    ):
        return None
    same = settled["digest"] == await _digest(conn, project.id, request, workspace, settled["read"])
    return Repeat(**settled["repeat"]) if same else None


async def _digest(
    conn: Connection, project_id: int, request: Request, workspace: Workspace, read: Sequence[str]
) -> str:
    sources = sorted(
        as_json((one.path, one.options, sorted((to, workspace.beside(one, to)) for to in one.locales)))
        for one in request.sources
    )
    digest = hashlib.blake2b(
        as_json((version("cotton-l10n"), sources, await projects.stamp(conn, project_id))).encode()
    )
    for path in read:
        digest.update(hashlib.blake2b(workspace.content(path) or b"").digest())
    return digest.hexdigest()
