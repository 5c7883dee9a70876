"""Writing translations into a checkout's files."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cotton.checkout import disk
from cotton.checkout.config import Checkout, FileOptions
from cotton.checkout.scripts import with_scripts
from cotton.checkout.sources import Source, read_source
from cotton.checkout.workspace import Workspace
from cotton.delivery import exporting, release
from cotton.engine.states import BatchState, Origin
from cotton.registration import quiet
from cotton.registration.plan import Plan, Request
from cotton_services import baselines, register
from cotton_services.checkout import repeats, source_files
from db.connection import Connection, Database, Row
from db.engine import batches
from db.engine.batches import Batch
from db.reports import listing
from db.script import baselines as noted
from db.script import projects, translations


@dataclass(slots=True)
class Written:
    files: list[Path] = field(default_factory=list)
    conflicts: list[release.Problem] = field(default_factory=list)


async def after_batches(
    database: Database,
    checkout: Checkout,
    batch_ids: Sequence[int],
    *,
    actor: str,
    read: Sequence[Source] = (),
) -> Written:
    """Writes each batch's files, in a transaction of its own. `read` has the sources at its start."""
    written = Written()
    for batch_id in batch_ids:
        async with database.begin() as conn:
            one = await _after_batch(conn, checkout, await batches.get(conn, batch_id), actor, read)
        written.files += one.files
        written.conflicts += one.conflicts
    return written


async def _after_batch(
    conn: Connection, checkout: Checkout, batch: Batch, actor: str, read: Sequence[Source]
) -> Written:
    """The files are read again: someone may have edited them while the batch ran."""
    project = await projects.find(conn, batch.project)
    if not (project and project.checkout):
        return Written()
    known = await projects.files(conn, batch.project_id, textless=True)
    files = [file for file in known if file.id in batch.file_ids and file.has_content]
    root = source_files.home_of(checkout, project, [file.path for file in files]).root
    earlier = {source.path: source for source in read if quiet.allows(source)}
    sources = [
        _source(data, file, batch, earlier.get(file.path))
        for file in files
        if (data := disk.read_if_present(root / file.path, file.path))
    ]
    sources = with_scripts(root, sources)
    workspace = Workspace(root, sources)
    workspace.check(pseudo=batch.settings.pseudo)
    request = Request(project.name, sources, actor, files=workspace, may_pass_over=not batch.settings.pseudo)
    plan = await register.synchronize(conn, request)
    paths = await write_for_batch(conn, plan, workspace, batch)
    return Written([root / path for path in paths], release.conflicts(plan))


def _source(data: bytes, file: Row, batch: Batch, earlier: Source | None) -> Source:
    options = FileOptions(**file.options)
    if earlier and (earlier.content, earlier.options.model_dump()) == (data, options.model_dump()):
        return replace(earlier, locales=tuple(batch.locales))
    return read_source(data, file.path, options, batch.locales, stored=True)


async def write(
    conn: Connection,
    plan: Plan,
    workspace: Workspace,
    *,
    pseudo: bool | None = None,
    approved_only: bool = False,
) -> list[str]:
    """Writes the files of a plan that was applied in this transaction, and returns their paths.

    With `pseudo` left open, a locale gets the kinds of export that it has lines for.
    """
    real, fake = _kinds(plan, pseudo)
    outputs = [
        *exporting.real_outputs(plan, workspace, real, approved_only),
        *exporting.pseudo_outputs(plan, workspace, fake),
    ]
    workspace.write(outputs, plan.vacated)
    lines = (line for of_file in plan.segments.values() for one in of_file for line in one.lines.values())
    await translations.save_last_seen(conn, [line for line in lines if line.filed])
    if approved_only or any(fake.values()):
        await noted.forget(conn, plan.project_id)
    else:
        await baselines.note(conn, plan, workspace)
    paths = [*exporting.destinations(plan, workspace, real), *(one.path for one in outputs if not one.rows)]
    await projects.add_exports(conn, plan.project_id, paths)
    return paths


async def write_for_batch(conn: Connection, plan: Plan, workspace: Workspace, batch: Batch) -> list[str]:
    paths = await write(conn, plan, workspace, pseudo=batch.settings.pseudo)
    whole = sorted(plan.file_ids.values()) == batch.file_ids and await listing.is_for_whole_files(
        conn, batch.id
    )
    if whole and batch.state is BatchState.FINISHED and not batch.settings.pseudo:
        await repeats.note_finished(conn, plan, workspace, repeats.Repeat(batch.id, paths))
    return paths


def _kinds(plan: Plan, pseudo: bool | None) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """For each source, the locales of its real export and of its pseudo-localized one."""
    real: dict[str, list[str]] = {}
    fake: dict[str, list[str]] = {}
    for source in plan.request.sources:
        with_real, with_pseudo = set(), set(source.locales if pseudo else ())
        for _, line in plan.lines(source) if pseudo is None else ():
            if line.real:
                with_real.add(line.locale)
            elif line.origin == Origin.PSEUDO:
                with_pseudo.add(line.locale)
        real[source.path] = [one for one in source.locales if one in with_real or one not in with_pseudo]
        fake[source.path] = [one for one in source.locales if one in with_pseudo]
    return real, fake
