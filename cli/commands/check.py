"""`cotton check`: the checks in code on anyone's translations, with no server or key."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from cli import options
from cli.render.output import counted, emit, note, one_line, say
from cotton.checkout.config import find_checkout
from cotton.checks.findings import Finding
from cotton.delivery.check_report import Report, check_translations
from cotton.delivery.file_pairs import read_translations
from cotton.locales import parse_list

# `asdict` would take a fifth of the time on a file with many findings.
_FIELDS = [field.name for field in fields(Finding)]


def check(
    source: Annotated[
        Path, typer.Argument(metavar="SOURCE", help="The source file or folder. It may hold translations.")
    ],
    translations: Annotated[
        list[Path] | None, typer.Argument(metavar="[TRANSLATION]...", help="Translated files or folders.")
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
    text_fields: options.TextFields = None,
) -> None:
    """Check translations for faults that break a game. Exits 3 on errors, 2 if a file is not checked."""
    checkout = find_checkout(source if source.is_dir() else source.parent, project)
    flags = options.reading(source_locale, markup, encoding, columns, skip, text_fields)
    reading = read_translations(checkout, source, translations or (), flags, parse_list(locale))
    report = check_translations(reading, checkout, checkout.relative(glossary) if glossary else None)
    if reading.pairs and as_json:
        emit(_as_json(report))
    elif reading.pairs:
        _print(report)
    for one in report.unchecked:
        note(f"Not checked: {one.message}")
    raise typer.Exit(2 if report.unchecked else 3 if report.errors else 0)


def _as_json(report: Report) -> dict[str, Any]:
    return {
        "segments": report.segments,
        "checked": report.checked,
        "left_out": report.left_out,
        "markup": report.markup,
        "findings": [
            {
                "file": file.name,
                "key": found.key,
                "locale": file.locale,
                "row": found.row,
                **{name: getattr(found.finding, name) for name in _FIELDS},
            }
            for file, found in report.findings
        ],
        "unchecked": report.unchecked,
    }


def _print(report: Report) -> None:
    for file, found in report.findings:
        place, finding = f"{file.name}:{found.row}" if found.row else file.name, found.finding
        line = f"{one_line(found.key)} ({file.locale})"
        say(f"{place}: {finding.severity} [{finding.check}] {line}: {finding.message}")
    checked = f"{counted(report.checked, 'translation')} of {counted(report.segments, 'segment')}"
    tally = f"{counted(report.errors, 'error')}, {counted(len(report.findings) - report.errors, 'warning')}"
    say(f"Checked {checked} with markup {report.markup}: {tally}.")
    if report.left_out:
        say(f"Left out {counted(report.left_out, 'translation')} as fuzzy or skipped.")
