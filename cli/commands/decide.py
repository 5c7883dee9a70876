"""`cotton approve`, `waive`, `lock` and `unlock`."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated

from typer import Argument, Option

from cli import options
from cli.render import decided
from cli.render.output import one_line
from cli.session import session
from cotton.environment import actor
from cotton.errors import InputError
from cotton_services import decisions, locking, lookup
from db.connection import Database
from db.reports import reading


def approve(
    key: options.Key,
    locale: options.OneLocale = None,
    text: Annotated[str | None, Option(help="Your own text, in place of the line's.")] = None,
    proposal: Annotated[bool, Option("--proposal", help="Take the text that is offered beside it.")] = False,
    waive: Annotated[
        list[str] | None, Option(metavar="CHECK", help="Accept what this check finds in the text.")
    ] = None,
    comment: Annotated[str, Option(help="Why, for the line's history.")] = "",
    by: options.By = None,
    file: options.Files = None,
    project: options.Project = None,
    as_json: options.Json = False,
    major: Annotated[
        bool | None, Option("--major/--minor", help="For a sampled line, how grave the mended fault was.")
    ] = None,
) -> None:
    """Approve a line's text, its proposal or your own. The checks run first."""
    if proposal and text is not None:
        raise InputError("--proposal and --text name two texts", "Pass one of them.")
    who, waivers = by or actor(), dict.fromkeys(waive or (), comment or "Waived with `cotton approve`.")

    def decide(database: Database, line_id: int) -> Awaitable[object]:
        if proposal:
            return decisions.accept(database, line_id, actor=who, waive=waivers, comment=comment, major=major)
        return decisions.approve(
            database, line_id, actor=who, text=text, waive=waivers, comment=comment, major=major
        )

    line = asyncio.run(_decide(decide, key, file, locale, project))
    decided.show(
        line, f'Approved {one_line(line.key)} in {line.locale}: "{one_line(line.translation)}".', as_json
    )


def waive(
    key: options.Key,
    checks: Annotated[list[str], Argument(metavar="CHECK...", help="The ids of checks.")],
    locale: options.OneLocale = None,
    withdraw: Annotated[bool, Option("--withdraw", help="End the line's waivers of these checks.")] = False,
    comment: Annotated[str, Option(help="Why, for the line's history.")] = "",
    by: options.By = None,
    file: options.Files = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Accept what checks find in a line's text without approving it, or withdraw that."""
    who = by or actor()

    def decide(database: Database, line_id: int) -> Awaitable[object]:
        if withdraw:
            return decisions.withdraw(database, line_id, checks, actor=who, comment=comment)
        reasons = dict.fromkeys(checks, comment or "Waived with `cotton waive`.")
        return decisions.waive(database, line_id, reasons, actor=who)

    line = asyncio.run(_decide(decide, key, file, locale, project))
    done = f"{'Withdrew the waiver of' if withdraw else 'Waived'} {', '.join(checks)}"
    decided.show(
        line, f"{done} for {one_line(line.key)} in {line.locale}, which stays {line.state}.", as_json
    )


async def _decide(
    decide: Callable[[Database, int], Awaitable[object]],
    key: str,
    files: list[str] | None,
    locale: str | None,
    project: str | None,
) -> reading.Line:
    async with session(temporal=False) as opened:
        async with opened.database.connect() as conn:
            line_id = await lookup.line_id(conn, project, key, files, locale)
        await decide(opened.database, line_id)
        async with opened.database.connect() as conn:
            return await reading.get_line(conn, line_id)


def lock(
    key: options.Key,
    file: options.Files = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Lock a segment, as after voice recording. Its lines then only get proposals."""
    asyncio.run(_set_locked(key, file, project, as_json, locked=True))


def unlock(
    key: options.Key,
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
        await locking.set_locked(conn, segment, locked)
    decided.show_lock(segment, locked, as_json)
