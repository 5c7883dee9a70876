"""`cotton check`: the checks in code on anyone's translations, with no server or key."""

from pathlib import Path
from typing import Annotated

import typer

from cli import options
from cli.render import findings
from cotton.checkout.config import FileOptions, find_checkout, validate
from cotton.delivery.check_report import check_translations
from cotton.delivery.file_pairs import read_translations
from cotton.locales import parse_list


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
    font: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="The game's font. Repeat it for fallbacks.")
    ] = None,
    font_size: Annotated[float | None, typer.Option(metavar="PX", help="The font's size.")] = None,
    max_width: Annotated[int | None, typer.Option(metavar="PX", help="The width of the text box.")] = None,
    max_lines: Annotated[int | None, typer.Option(metavar="N", help="The lines that the box holds.")] = None,
) -> None:
    """Check translations for faults that break a game. Exits 3 on errors, 2 if a file is not checked."""
    checkout = find_checkout(source if source.is_dir() else source.parent, project)
    flags = options.reading(source_locale, markup, encoding, columns, skip, text_fields)
    fonts = [checkout.relative(path) for path in font] if font else None
    flags |= options.given(font=fonts, font_size=font_size, max_width=max_width, max_lines=max_lines)
    # A wrong value is one mistake, and not one for each file.
    validate(FileOptions, flags)
    reading = read_translations(checkout, source, translations or (), flags, parse_list(locale))
    report = check_translations(reading, checkout, checkout.relative(glossary) if glossary else None)
    findings.show(report, as_json, anything_read=bool(reading.pairs))
    raise typer.Exit(2 if report.unchecked else 3 if report.errors else 0)
