"""`cotton export`."""

import asyncio
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from cli import options
from cli.outcome import NEEDS_PERSON
from cli.render import report
from cli.render.output import counted, emit, say
from cli.session import session
from cotton.checkout import disk
from cotton.checkout.config import find_checkout
from cotton.checkout.workspace import Workspace
from cotton.delivery import release, soundness
from cotton.delivery.exporting import shipped
from cotton.engine.states import LineState
from cotton.errors import InputError
from cotton.formats.handoff import write_queue
from cotton.locales import parse_list
from cotton.registration.plan import Plan, Request
from cotton_services import checkout_files, handoff, register
from cotton_services import export as exports
from cotton_services.reopen import reopen
from db.connection import Connection


def export(
    paths: Annotated[list[str] | None, Argument(metavar="[PATH]...", help="Only these sources.")] = None,
    approved_only: Annotated[bool, Option("--approved-only", help="Leave out what nobody approved.")] = False,
    strict: Annotated[bool, Option("--strict", help="Exit 3 unless all is fit to ship.")] = False,
    out: options.Out = None,
    in_place: options.InPlace = False,
    locale: options.Locales = None,
    review: Annotated[
        Path | None, Option(metavar="FILE", help="Write the review queue, as .xlsx or .xlf.")
    ] = None,
    state: Annotated[list[LineState] | None, Option(help="With --review, only lines in this state.")] = None,
    source_locale: options.From = None,
    markup: options.Markup = None,
    encoding: options.Encoding = None,
    columns: options.Columns = None,
    skip: options.Skip = None,
    project: options.Project = None,
    as_json: options.Json = False,
    text_fields: options.TextFields = None,
) -> None:
    """Take in edits made to the files, and write the translations. Nothing is spent."""
    checkout = find_checkout(Path(paths[0]) if paths else None, project)
    if (review and (approved_only or strict or out or in_place)) or (state and not review):
        raise InputError(
            "--review and --state go together, and with no other kind of export", "Run two commands."
        )
    elsewhere, locales = checkout_files.writing(checkout, out, in_place), parse_list(locale)
    flags = options.reading(source_locale, markup, encoding, columns, skip, text_fields)
    patterns = [checkout.relative(path) for path in paths or ()]

    async def run() -> int:
        async with session(temporal=False) as opened, opened.database.begin() as conn:
            request, usual = await reopen(conn, checkout, patterns, flags, locales)
            if review:
                return await _write_queue(conn, request, review, state or [], as_json)
            workspace = Workspace(usual.root, request.sources, patterns, elsewhere) if elsewhere else usual
            plan = await _synchronize(conn, request, workspace, usual)
            written = await exports.write(conn, plan, workspace, approved_only=approved_only)
        files = [checkout_files.shown(workspace.root, path) for path in written]
        return _report(plan, workspace, files, approved_only=approved_only, strict=strict, as_json=as_json)

    raise typer.Exit(asyncio.run(run()))


async def _synchronize(conn: Connection, request: Request, workspace: Workspace, usual: Workspace) -> Plan:
    workspace.check((request.checkout or {}).values())
    plan = await register.synchronize(conn, request)
    if workspace is not usual:
        # On a fresh machine, all that is known of the translations lies in the usual place.
        outcomes, plan = plan.outcomes, await register.synchronize(conn, replace(request, files=workspace))
        plan.outcomes += outcomes
    # A release gate must not pass for want of anything to check.
    if not any(source.locales for source in request.sources):
        raise InputError("there is no locale to export", "Pass --locale, or set `to` in cotton.toml.")
    return plan


def _report(
    plan: Plan, workspace: Workspace, files: list[str], *, approved_only: bool, strict: bool, as_json: bool
) -> int:
    lines = [line for source in plan.request.sources for _, line in plan.lines(source)]
    exported = sum(shipped(line, approved_only) is not None for line in lines)
    problems = release.blockers(plan, approved_only) if strict else []
    problems += soundness.blockers(plan.request.sources, workspace) if strict else ()
    if as_json:
        counts = dict.fromkeys(LineState, 0) | Counter(LineState(line.state) for line in lines)
        figures = {"total": len(lines), "exported": exported, "counts": counts, "files": files}
        gate = {"problems": problems} if strict else {}
        emit({"project": plan.request.project, **figures, **report.as_json(plan), **gate})
    else:
        for line in (*report.findings(plan), *(f"Wrote {path}" for path in files)):
            say(line)
        rest = f"; {len(lines) - exported:,} left for the engine's fallback" * (exported < len(lines))
        say(f"Exported {exported:,} of {counted(len(lines), 'line')}{rest}.")
        report.problems(problems)
        if strict:
            say(f"Not fit to ship: {counted(len(problems), 'problem')}." if problems else "Fit to ship.")
    return NEEDS_PERSON if problems or release.conflicts(plan) else 0


async def _write_queue(
    conn: Connection, request: Request, path: Path, states: list[LineState], as_json: bool
) -> int:
    if path.exists():
        raise InputError(
            "the file exists, and may hold a reviewer's work",
            "Move it or choose another name.",
            file=str(path),
        )
    disk.check_writable(path, str(path))
    plan = await register.synchronize(conn, request)
    rows = await handoff.queue(conn, plan.project_id, list(plan.segments), plan.locales, states)
    if len({row.locale for row in rows}) > 1:
        raise InputError("a review queue is for one locale", "Pass --locale.")
    if rows:
        disk.write(path, write_queue(rows, path.name, request.sources[0].source_locale))
    if as_json:
        emit({"project": request.project, "total": len(rows), "files": [str(path)] * bool(rows)})
    else:
        say(f"Wrote {counted(len(rows), 'line')} to {path}" if rows else "No line awaits review.")
    return 0
