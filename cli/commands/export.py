"""`cotton export`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from cli import collector, options
from cli.outcome import NEEDS_PERSON
from cli.render import exports
from cli.render.output import note
from cli.session import session
from cotton.checkout.config import find_checkout
from cotton.engine.states import LineState
from cotton.environment import actor
from cotton.errors import InputError
from cotton.locales import parse_list
from cotton_services import handoff
from cotton_services.checkout.reopen import Scope
from cotton_services.export import Export, to_checkout


@collector.paused()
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
    charset: Annotated[
        bool, Option("--charset", help="Print the characters that each locale needs.")
    ] = False,
    max_fault_rate: Annotated[
        float | None, Option(metavar="R", help="With --strict, the highest bound that a sample may show.")
    ] = None,
) -> None:
    """Take in edits made to the files, and write the translations. Nothing is spent."""
    checkout = find_checkout(Path(paths[0]) if paths else None, project)
    gated = strict or max_fault_rate is not None
    if (review and (approved_only or gated or out or in_place or charset)) or (state and not review):
        raise InputError(
            "--review and --state go together, and with no other kind of export", "Run two commands."
        )
    elsewhere, locales = options.writing(checkout, out, in_place), parse_list(locale)
    flags = options.reading(source_locale, markup, encoding, columns, skip, text_fields)
    patterns = [checkout.relative(path) for path in paths or ()]
    scope = Scope(checkout, actor(), patterns, flags, locales, warn=note)

    async def write_queue(path: Path) -> int:
        async with session(temporal=False) as opened:
            return await handoff.export_queue(opened.database, scope, path, state or [])

    async def write_files() -> Export:
        async with session(temporal=False) as opened:
            return await to_checkout(
                opened.database,
                scope,
                elsewhere=elsewhere,
                approved_only=approved_only,
                strict=strict,
                charset=charset,
                max_fault_rate=max_fault_rate,
            )

    if review:
        exports.show_queue(checkout.project, review, asyncio.run(write_queue(review)), as_json)
        raise typer.Exit(0)
    result = asyncio.run(write_files())
    exports.show(result, as_json, bare_charset=len(locales) == 1)
    raise typer.Exit(NEEDS_PERSON if result.needs_person else 0)
