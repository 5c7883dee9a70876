"""A draft's rows as CSV files, which a spreadsheet opens and Cotton reads as a glossary and a cast sheet."""

from collections.abc import Sequence
from dataclasses import astuple, fields

from cotton.drafting.rows import CastRow, Evidence, TermRow
from cotton.guidance.cast import FOR_PEOPLE, CastEntry
from cotton.guidance.writing import write_sheet


def glossary_csv(rows: Sequence[TermRow], locales: Sequence[str]) -> bytes:
    header = ("term", *locales, "kind", "note", "category", "count", "example", "settled")
    return write_sheet([header, *(_term_cells(row, locales) for row in rows)])


def _term_cells(row: TermRow, locales: Sequence[str]) -> list[str]:
    translations = (row.translations.get(locale, "") for locale in locales)
    facts = (row.category, str(row.count), row.example, " ".join(row.settled))
    return [row.term, *translations, "", row.note, *facts]


def cast_csv(rows: Sequence[CastRow]) -> bytes:
    header = (*(one.name for one in fields(CastEntry)), f"{FOR_PEOPLE} lines", f"{FOR_PEOPLE} evidence")
    cells = ((*astuple(row.entry), str(row.lines), "\n".join(map(_cited, row.evidence))) for row in rows)
    return write_sheet([header, *cells])


def _cited(evidence: Evidence) -> str:
    # A gettext key is the text itself.
    key = "" if evidence.text[:20].rstrip("…") in " ".join(evidence.key.split()) else f", {evidence.key[:80]}"
    return f"{evidence.of}: {evidence.text} ({evidence.file}{key})"
