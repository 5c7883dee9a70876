"""Glossary files: CSV and XLSX (plain, or a column per locale), PO and TBX."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import PurePath

from cotton import formats
from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.formats.paths import locale_in_path
from cotton.formats.tables.columns import fold
from cotton.formats.tables.table import Row
from cotton.guidance.glossary.words import source_among
from cotton.guidance.headers import Header, read_records
from cotton.guidance.terms import Kind, Term

_LABELS = {
    "term": ("term", "terms", "sourceterm", "source", "headword"),
    "locale": ("locale", "language", "lang", "targetlocale"),
    "translation": ("translation", "translations", "targetterm", "target"),
    "kind": ("kind",),
    "status": ("status", "rule", "type"),
    "note": ("note", "notes", "comment", "comments", "description", "definition"),
    "sense": ("sense", "context", "partofspeech", "pos"),
    "variants": ("variants", "variant", "aliases"),
}
_KINDS: dict[str, Kind] = {
    "": "required",
    "required": "required",
    "forbidden": "forbidden",
    "keep": "keep",
    "keepasis": "keep",
    "donottranslate": "keep",
}
_REMEDY = "Give it the columns `term`, `locale` and `translation`, or a column for each locale."


def read_glossary(
    data: bytes, name: str, source_locale: str = "en-US", encoding: str = "utf-8-sig"
) -> list[Term]:
    suffix = PurePath(name).suffix.lower()
    if suffix in (".csv", ".tsv", ".xlsx"):
        records = read_records(data, name, encoding, _LABELS, _is_header, _REMEDY)
        terms = [term for header, row in records for term in _row_terms(header, row, source_locale)]
    elif suffix in (".po", ".pot"):
        terms = list(_po_terms(data, name, source_locale, encoding))
    elif suffix in (".tbx", ".xml"):
        from cotton.guidance.glossary.tbx import read_tbx

        terms = list(read_tbx(data, name, source_locale, encoding))
    else:
        raise InputError("unknown glossary type", "Save it as CSV, XLSX, PO or TBX.", file=name)
    return list(dict.fromkeys(terms))


def _alternatives(cell: str, term: str = "/") -> tuple[str, ...]:
    """`bauen / Bau-` gives two. A slash without spaces parts them too, unless the term itself has one."""
    cell = unicodedata.normalize("NFC", cell)
    parts = re.split(r"[|;\n]|\s/\s" if "/" in term else r"[|;\n/／]", cell)
    return tuple(dict.fromkeys(part.strip() for part in parts if part.strip()))


def _term(source: str, locale: str, cell: str, kind: Kind, note: str, variants: str = "") -> Term:
    headword, *others = _alternatives(source) or ("",)
    translations = () if kind == "keep" else _alternatives(cell, source)
    if kind == "forbidden" and not translations:
        return Term("", locale, (headword, *others), kind, note)
    return Term(headword, locale, translations, kind, note, (*others, *_alternatives(variants)))


def _is_header(header: Header) -> bool:
    if "term" in header.roles:
        return bool(header.locales) or "translation" in header.roles or "kind" in header.roles
    return len(header.locales) > 1


def _row_terms(header: Header, row: Row, source_locale: str) -> Iterator[Term]:
    columns = dict(header.locales)
    if "term" in header.roles:
        source = header.value(row, "term")
    else:
        source = row.cell(columns.pop(source_among(list(columns), source_locale, header.file))).strip()
    # A `type` or `status` may be anything, but a word that it forbids must not become a required one.
    status = fold(header.value(row, "status"))
    kind = _KINDS.get(fold(header.value(row, "kind")) or (status if status in _KINDS else ""))
    if kind is None:
        raise header.error(
            row, f"unknown kind {header.value(row, 'kind')!r}", "Use required, forbidden or keep."
        )
    cells = {locale: row.cell(column).strip() for locale, column in columns.items()}
    cells = {locale: cell for locale, cell in cells.items() if cell}
    if header.value(row, "translation") or not cells:
        cells[_row_locale(header, row)] = header.value(row, "translation")
    note = ": ".join(filter(None, (header.value(row, "sense"), header.value(row, "note"))))
    if kind == "keep" and columns:
        cells = {header.locale(row): ""}
    for locale, cell in cells.items():
        if not _alternatives(source) and kind != "forbidden" and cell:
            raise header.error(row, "the row has a translation but no term", "Fill in the term on every row.")
        # A term that nobody has translated yet still tells the model what it means.
        if cell or (source and (note or kind != "required")):
            yield _term(source, locale, cell, kind, note, header.value(row, "variants"))


def _row_locale(header: Header, row: Row) -> str:
    if "locale" in header.roles or not header.value(row, "translation"):
        return header.locale(row)
    if locale := locale_in_path(header.file, {}):
        return locale
    raise header.error(
        header.row, "missing column 'locale'", "Add it, or head the translations with their locale."
    )


def _po_terms(data: bytes, name: str, source_locale: str, encoding: str) -> Iterator[Term]:
    document = formats.read(data, name, ReadOptions(source_locale, encoding))
    locale = document.own_locale()
    if locale is None:
        raise InputError("the glossary does not say its locale", "Set Language in its header.", file=name)
    found = document.translations(locale)
    for entry in document.entries:
        if (existing := found.get(entry.key)) and not existing.fuzzy:
            note = ": ".join(filter(None, (entry.context, entry.note)))
            yield _term(entry.text, locale, existing.text, "required", note)
