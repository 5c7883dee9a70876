"""`cotton import`."""

import asyncio
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from cli import options
from cli.outcome import NEEDS_PERSON
from cli.render import report
from cli.render.output import counted, emit, say
from cli.session import session
from cotton import formats
from cotton.checkout import disk
from cotton.checkout.config import Checkout, find_checkout
from cotton.checkout.merge import Outcome
from cotton.checkout.sources import Source
from cotton.checkout.workspace import Workspace, document_of
from cotton.delivery import release
from cotton.engine.pseudo import looks_pseudo
from cotton.entries import Existing
from cotton.errors import InputError
from cotton.formats.handoff import read_return
from cotton.formats.quoting import read_quotes, source_quotes
from cotton.locales import closest, parse_list
from cotton.registration.plan import Plan
from cotton_services import checkout_files, handoff, register
from cotton_services.identify import actor
from cotton_services.reopen import reopen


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
    names, path = checkout_files.guidance_names(checkout, glossary, cast), checkout.relative(source)
    disk.read(source, path)
    other = (
        (checkout.relative(translation), disk.read(translation, str(translation))) if translation else None
    )

    async def run() -> tuple[Plan, int]:
        async with session(temporal=False) as opened, opened.database.begin() as conn:
            request, usual = await reopen(conn, checkout, [path], flags, parse_list(locale), names)
            found = _translations(request.sources[0], usual, other, named=bool(locale))
            one = replace(request.sources[0], locales=tuple(found))
            workspace = Workspace(checkout.root, [one])
            workspace.imported_from = other
            for target, texts in found.items():
                read_anyway = workspace.destination(one, target), workspace.beside(one, target)
                if other and other[0] not in read_anyway:
                    workspace.imported[path, target] = texts
            request = replace(request, sources=[one], files=workspace, actor=by or actor())
            plan = await register.synchronize(conn, request)
        keys = {entry.key for entry in one.entries}
        unknown = {(target, key) for target, texts in found.items() for key in texts.keys() - keys}
        taken = {(target, key) for target, its in plan.orphanages.items() for key in its.taken}
        return plan, len(unknown - taken)

    raise typer.Exit(_report(*asyncio.run(run()), as_json))


def _translations(
    source: Source, workspace: Workspace, other: tuple[str, bytes] | None, *, named: bool
) -> dict[str, Mapping[str, Existing]]:
    """By locale, what there is to import."""
    document, name = document_of(source), other[0] if other else source.path
    if other:
        locales = source.locales if named else _locales_of(source, *other)
        found = {locale: document.translations(locale, other[1], name) for locale in locales}
    else:
        own = () if named else [closest(one, source.locales) or one for one in document.locales]
        held = {
            locale: workspace.existing_translations(source, locale).found
            for locale in (*source.locales, *own)
        }
        found = {
            locale: {k: v for texts in places.values() for k, v in texts.items()}
            for locale, places in held.items()
        }
    keys = {entry.key for entry in source.entries}
    # A key that is gone may still be paired by its source.
    quotes = read_quotes(document, other[1], name) if other else {}
    if not other:
        existing_translations = (workspace.existing_translations(source, locale) for locale in found)
        quotes = {
            k: v for one in existing_translations for place in one.found for k, v in one.quotes(place).items()
        }
    sources = {one.identity for one in source_quotes(document, source.content or b"").values()}
    keys |= {key for key, quote in quotes.items() if quote.identity in sources}
    usable: dict[str, Mapping[str, Existing]] = {
        locale: texts
        for locale, texts in found.items()
        if locale != source.source_locale
        and any(key in keys and not looks_pseudo(old.text) for key, old in texts.items())
    }
    if not usable:
        remedy = "Check the two files and --locale. Pseudo-localized text is never imported."
        raise InputError(f"it holds no translation of {source.path}", remedy, file=name)
    return usable


def _locales_of(source: Source, name: str, data: bytes) -> tuple[str, ...]:
    reading = source.options.read_options
    held = formats.read(data, name, reading).locales if document_of(source).multilingual else ()
    own = None if held else formats.locale_of(data, name, reading)
    if not held and own in (None, source.source_locale):
        raise InputError("it does not say what language it is in", "Pass --locale.", file=name)
    # A file that says de-DE belongs to the project's de.
    return tuple(closest(one, source.locales) or one for one in (*held, own) if one)


def _report(plan: Plan, unknown: int, as_json: bool) -> int:
    problems = release.failed_checks(plan)
    if as_json:
        figures = {"locales": plan.locales, "unknown_keys": unknown}
        emit({"project": plan.request.project, **figures, **report.as_json(plan)})
    else:
        for line in (
            *report.sources(plan.request, plan.patch),
            *(list(report.findings(plan)) or ["Nothing is new."]),
        ):
            say(line)
        if unknown > len(release.unknown_keys(plan)):
            say(f"{counted(unknown, 'translation')} left out: the source has no such key.")
        say("`cotton export` writes the files.")
    return NEEDS_PERSON if problems or plan.outcomes[Outcome.FUZZY] or release.conflicts(plan) else 0


async def _import_return(checkout: Checkout, path: Path, by: str, as_json: bool) -> int:
    rows = read_return(disk.read(path, str(path)), str(path))
    async with session(temporal=False) as opened:
        async with opened.database.begin() as conn:
            request, _ = await reopen(conn, checkout)
            plan = await register.synchronize(conn, request)
        result = await handoff.apply(opened.database, plan.project_id, rows, by)
    if as_json:
        emit({"project": checkout.project, **asdict(result)})
    else:
        say(
            f"{result.edited:,} edited, {result.approved:,} approved, {result.unchanged:,} unchanged, "
            f"{len(result.not_applied):,} not applied."
        )
        report.problems(result.not_applied)
        say("`cotton export` writes the files.")
    return NEEDS_PERSON if result.not_applied else 0
