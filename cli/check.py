"""`cotton check`: the checks in code on anyone's translations, with no server or key."""

from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from cli import options
from cli.output import counted, emit, note, one_line, say
from cotton import disk, formats
from cotton.checks.files import FileChecker, TranslatedFile
from cotton.config import Checkout, find_checkout
from cotton.errors import InputError
from cotton.findings import Finding
from cotton.formats.document import Document
from cotton.glossary import Glossary, read_glossary
from cotton.locales import closest
from cotton.sources import Source, read_source

# `asdict` would take a fifth of the time on a file with many findings.
_FIELDS = [field.name for field in fields(Finding)]


def check(
    source: Annotated[
        Path, typer.Argument(metavar="SOURCE", help="The source file. It may hold translations.")
    ],
    translations: Annotated[
        list[Path] | None, typer.Argument(metavar="[TRANSLATION]...", help="Translated files.")
    ] = None,
    locale: options.Locales = None,
    glossary: options.Glossary = None,
    source_locale: options.From = None,
    markup: options.Markup = None,
    encoding: options.Encoding = None,
    columns: options.Columns = None,
    skip: options.Skip = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Check translations for faults that break a game. Exits 3 on errors."""
    checkout = find_checkout(source.parent, project)
    path = checkout.relative(source)
    flags = options.reading(source_locale, markup, encoding, columns, skip)
    script = read_source(disk.read(source, path), path, checkout.options_for(path, flags), ())
    assert script.document
    checker = FileChecker(script, _glossary(checkout, glossary, script))
    files = [
        file
        for translation in translations or [source]
        for file in _files(script, script.document, translation, checkout.relative(translation), locale)
    ]
    findings = [
        {
            "file": file.name,
            "key": found.key,
            "locale": file.locale,
            "row": found.row,
            **{name: getattr(found.finding, name) for name in _FIELDS},
        }
        for file in files
        for found in checker.check(file)
    ]
    report = {
        "segments": script.document.count,
        "checked": sum(len(checker.entries(file)) for file in files),
        "markup": script.markup,
        "findings": findings,
    }
    (emit if as_json else _print)(report)
    if not report["checked"]:
        note("No translations were found. Name the translated file after the source.")
    if any(finding["severity"] == "error" for finding in findings):
        raise typer.Exit(3)


def _glossary(checkout: Checkout, flag: Path | None, script: Source) -> Glossary:
    name = checkout.relative(flag) if flag else checkout.config.glossary
    if not name:
        return Glossary(())
    data = disk.read(checkout.root / name, name)
    return Glossary(read_glossary(data, name, script.source_locale, script.options.encoding))


def _files(
    script: Source, document: Document, path: Path, name: str, asked: list[str] | None
) -> Iterator[TranslatedFile]:
    own = name == script.path
    data = script.content if own and script.content else disk.read(path, name)
    for locale in _locales(script, document, None if own else data, name, options.locales(asked)):
        yield TranslatedFile(name, data, locale, document.translations(locale, None if own else data, name))


def _locales(
    script: Source, document: Document, data: bytes | None, name: str, asked: tuple[str, ...]
) -> tuple[str, ...]:
    """Those asked for, else those that the file says it holds."""
    reading = script.options.read_options
    if data is None:
        held = document.locales
    elif document.multilingual:
        held = formats.read(data, name, reading).locales
    else:
        held = tuple(filter(None, [None if asked else formats.locale_of(data, name, reading)]))
    if not (asked or held or data is None):
        raise InputError("the file does not say its locale", "Name it with --locale.", file=name)
    # A check of a column that is not there would pass, however broken the file.
    if document.multilingual and held and (absent := [one for one in asked if not closest(one, held)]):
        problem = f"no column holds {', '.join(absent)}; there are {', '.join(held)}"
        raise InputError(problem, "Correct --locale or --columns.", file=name)
    return asked or held


def _print(report: dict[str, Any]) -> None:
    findings = report["findings"]
    for found in findings:
        place = f"{found['file']}:{found['row']}" if found["row"] else found["file"]
        line = f"{one_line(found['key'])} ({found['locale']})"
        say(f"{place}: {found['severity']} [{found['check']}] {line}: {found['message']}")
    errors = sum(found["severity"] == "error" for found in findings)
    checked = f"{counted(report['checked'], 'translation')} of {counted(report['segments'], 'segment')}"
    found = f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}"
    say(f"Checked {checked} with markup {report['markup']}: {found}.")
