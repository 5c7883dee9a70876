"""A glossary and a cast sheet as CSV files, which a spreadsheet opens and Cotton reads back."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields

from cotton.guidance.cast import CastEntry
from cotton.guidance.terms import Term


def write_glossary(terms: Iterable[Term]) -> bytes:
    rows = (
        (one.term, one.locale, " / ".join(one.translations), one.kind, one.note, " / ".join(one.variants))
        for one in terms
    )
    return write_sheet([("term", "locale", "translation", "kind", "note", "variants"), *rows])


def write_cast(entries: Iterable[CastEntry]) -> bytes:
    return write_sheet([[one.name for one in fields(CastEntry)], *map(astuple, entries)])


def write_sheet(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    # A space keeps a spreadsheet from running a cell as a formula, and Cotton's readers strip it.
    safe = ([f" {cell}" if cell.startswith(("=", "+", "-", "@")) else cell for cell in row] for row in rows)
    csv.writer(text).writerows(safe)
    # Without the mark, Excel takes the file for one in the system's code page.
    return text.getvalue().encode("utf-8-sig")
