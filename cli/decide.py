"""`cotton approve`, `lock` and `unlock`."""

import asyncio
from typing import Annotated

from typer import Option

from activities.operations import decisions
from cli import lookup, options
from cli.output import emit, one_line, say
from cli.session import actor, session
from cotton.errors import InputError
from db import reading, segments
from db.locks import lock_project


def approve(
    key: lookup.Key,
    locale: lookup.Locale = None,
    text: Annotated[str | None, Option(help="Your own text, in place of the line's.")] = None,
    proposal: Annotated[bool, Option("--proposal", help="Take the text that is offered beside it.")] = False,
    waive: Annotated[
        list[str] | None, Option(metavar="CHECK", help="Turn a check off for this line.")
    ] = None,
    comment: Annotated[str, Option(help="Why, for the line's history.")] = "",
    by: options.By = None,
    file: options.Files = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Approve a line's text, its proposal or your own. The checks run first."""
    if proposal and text is not None:
        raise InputError("--proposal and --text name two texts", "Pass one of them.")
    who, waivers = by or actor(), dict.fromkeys(waive or (), comment or "Waived with `cotton approve`.")

    async def run() -> reading.Line:
        async with session(temporal=False) as opened:
            database = opened.database
            async with database.connect() as conn:
                line_id = await lookup.line_id(conn, project, key, file, locale)
            if proposal:
                await decisions.accept(database, line_id, actor=who, waive=waivers, comment=comment)
            else:
                await decisions.approve(
                    database, line_id, actor=who, text=text, waive=waivers, comment=comment
                )
            async with database.connect() as conn:
                return await reading.get_line(conn, line_id)

    line = asyncio.run(run())
    if as_json:
        emit(line)
        return
    for finding in line.findings:
        say(f"{finding.severity} {finding.check}: {finding.message}")
    say(f'Approved {one_line(line.key)} in {line.locale}: "{one_line(line.translation)}".')
    say("`cotton export` writes the files.")


def lock(
    key: lookup.Key,
    file: options.Files = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Lock a segment, as after voice recording. Its lines then only get proposals."""
    asyncio.run(_set_locked(key, file, project, as_json, locked=True))


def unlock(
    key: lookup.Key,
    file: options.Files = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Unlock a segment."""
    asyncio.run(_set_locked(key, file, project, as_json, locked=False))


async def _set_locked(
    key: str, files: list[str] | None, project: str | None, as_json: bool, *, locked: bool
) -> None:
    async with session(temporal=False) as opened, opened.database.begin() as conn:
        segment = await lookup.segment(conn, project, key, files)
        await lock_project(conn, segment.project_id, shared=False)
        await segments.set_locked(conn, segment.id, locked)
    if as_json:
        emit({"id": segment.short_id, "file": segment.file, "key": segment.key, "locked": locked})
    else:
        say(f"{'Locked' if locked else 'Unlocked'} {one_line(segment.key)}.")
        say("`cotton export` puts that in the record, for other machines.")
