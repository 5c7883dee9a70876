"""Exports: into a checkout, or as bytes from the copy of a file that the database keeps."""

import asyncio

from cotton.checkout.existing import Files
from cotton.checkout.workspace import Workspace, document_of
from cotton.delivery import exporting
from cotton.engine.states import BatchState, Origin
from cotton.locales import closest, normalize
from cotton.registration.plan import Plan
from cotton_services import register, repeats
from db.connection import Connection
from db.engine.batches import Batch
from db.reports import listing
from db.script import projects, segments, translations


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
    paths = [output.path for output in outputs]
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


async def stored(
    conn: Connection, project_id: int, path: str, locale: str, approved_only: bool = False
) -> tuple[str, bytes]:
    """The name and content of one locale's export of a registered file."""
    locale = normalize(locale)
    [source] = await register.stored_sources(conn, project_id, [locale], [path])
    live = [segment for segment in await segments.load(conn, project_id, [path]) if not segment.removed]
    await translations.load(conn, live)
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
