"""`cotton import`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from cli import options
from cli.outcome import NEEDS_PERSON
from cli.render import imports
from cli.render.output import note
from cli.session import session
from cotton.checkout import disk
from cotton.checkout.config import Checkout, find_checkout
from cotton.environment import actor
from cotton.errors import InputError
from cotton.formats.handoff import read_return
from cotton.locales import parse_list
from cotton_services import handoff
from cotton_services.checkout.guidance_files import guidance_names
from cotton_services.checkout.reopen import Scope
from cotton_services.importing import Import, import_translations


def import_(
    source: Annotated[Path | None, Argument(help="The source file, which may hold translations.")] = None,
    translation: Annotated[Path | None, Argument(help="A translated file.")] = None,
    locale: options.Locales = None,
    review: Annotated[Path | None, Option(metavar="FILE", help="A review queue that has come back.")] = None,
    by: options.By = None,
    glossary: options.Glossary = None,
    cast: options.Cast = None,
    copies: options.Copies = None,
    source_locale: options.From = None,
    markup: options.Markup = None,
    encoding: options.Encoding = None,
    columns: options.Columns = None,
    skip: options.Skip = None,
    project: options.Project = None,
    as_json: options.Json = False,
    text_fields: options.TextFields = None,
) -> None:
    """Take existing translations, or an outside reviewer's return, as people's work."""
    checkout = find_checkout(source, project)
    if review and not source:
        raise typer.Exit(asyncio.run(_import_return(checkout, review, by or actor(), as_json)))
    if review or not source:
        raise InputError(
            "there is no one thing to import", "Give SOURCE [TRANSLATION], or else --review FILE."
        )
    flags = options.reading(source_locale, markup, encoding, columns, skip, text_fields) | options.given(
        copies=copies
    )
    names, path = guidance_names(checkout, glossary, cast), checkout.relative(source)
    disk.read(source, path)
    other = (
        (checkout.relative(translation), disk.read(translation, str(translation))) if translation else None
    )

    scope = Scope(checkout, by or actor(), [path], flags, parse_list(locale), names, warn=note)

    async def run() -> Import:
        async with session(temporal=False) as opened:
            return await import_translations(opened.database, scope, other)

    result = asyncio.run(run())
    imports.show(result, as_json)
    raise typer.Exit(NEEDS_PERSON if result.needs_person else 0)


async def _import_return(checkout: Checkout, path: Path, by: str, as_json: bool) -> int:
    rows = read_return(disk.read(path, str(path)), str(path))
    async with session(temporal=False) as opened:
        result = await handoff.import_return(opened.database, Scope(checkout, actor(), warn=note), rows, by)
    imports.show_return(checkout.project, result, as_json)
    return NEEDS_PERSON if result.not_applied else 0
