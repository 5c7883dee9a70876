"""Yarn Spinner's strings file: one CSV a locale, each row locked to the source text it was made from."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cotton.entries import Entry, Existing, ReadOptions
from cotton.formats.document import Document, Texts
from cotton.formats.paths import Place, locale_in_path, localized
from cotton.formats.quotes import Quote, in_order
from cotton.formats.structure import Structure
from cotton.formats.tables.columns import fold
from cotton.formats.tables.csv import CsvTable
from cotton.formats.tables.reading import read_table
from cotton.formats.tables.sheets import Sheet, read_entries, read_sheets
from cotton.formats.tables.table import Row
from cotton.locales import closest, recognize

_SPEAKER = re.compile(r"([^:\\\[\]{}\n]{1,40}):\s")
_NEEDS_UPDATE = "(NEEDS UPDATE)"


def lock_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


class _Strings:
    def __init__(self, table: CsvTable, sheet: Sheet) -> None:
        self.table, self.rows, self.header = table, sheet.rows, sheet.layout.header
        self.columns = {fold(cell): column for column, cell in enumerate(self.header.cells)}
        self.columns["text"] = sheet.layout.roles["text"]

    def get(self, row: Row, column: str) -> str:
        return row.cell(self.columns.get(column))

    def positions(self, cells: Mapping[str, str]) -> dict[int, str]:
        return {self.columns[column]: text for column, text in cells.items() if column in self.columns}


class Yarn(Document):
    format = "csv-yarn"
    markup = "yarn"

    def __init__(self, table: CsvTable, sheet: Sheet, name: str, options: ReadOptions) -> None:
        super().__init__(name, options)
        self._source = _Strings(table, sheet)
        stated = next((self._source.get(row, "language") for row in sheet.rows.values()), "")
        # People copy the file to start a translation and leave the column as it is, so the name counts more.
        locale = locale_in_path(name, options.locale_names) or recognize(stated)
        # Yarn Spinner for Godot puts the source in `original`, and leaves `text` for the translation.
        self._quotes = any(self._source.get(row, "original").strip() for row in sheet.rows.values())
        if self._quotes and locale and not closest(options.source_locale or "en", [locale]):
            self.locales = (locale,)
        else:
            self.source_locale = locale
        if self._quotes:
            sheet = replace(sheet, rows={key: self._as_source(row) for key, row in sheet.rows.items()})
        self.entries = [self._described(entry) for entry in read_entries(sheet, name)]

    def _as_source(self, row: Row) -> Row:
        """The row with its source text in `text`."""
        source = self._source
        if not self.locales and source.get(row, "text").strip():
            return row
        cells = [row.cell(column) for column in range(len(source.header.cells))]
        cells[source.columns["text"]] = source.get(row, "original")
        return replace(row, cells=cells)

    def _described(self, entry: Entry) -> Entry:
        speaker = _SPEAKER.match(entry.text)
        node = self._source.get(self._source.rows[entry.key], "node")
        return replace(entry, speaker=speaker[1].strip() if speaker else "", scene=node)

    def own_locale(self) -> str | None:
        return super().own_locale() or self.source_locale

    def source_hashes(self, data: bytes, name: str) -> dict[str, Quote]:
        sheet = read_sheets(read_table(data, name, self.options.encoding), name, ReadOptions())[0]
        columns = {fold(cell): column for column, cell in enumerate(sheet.layout.header.cells)}
        return in_order(
            {
                key: Quote(lock, scene=row.cell(columns.get("node")))
                for key, row in sheet.rows.items()
                if (lock := row.cell(columns.get("lock")).strip())
            }
        )

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        file = self._source if data is None else self._load(data, name)
        return Structure({(key,): "a row" for key in file.rows})

    def _place(self, locale: str) -> Place:
        return localized(self.name, locale, self.options.locale_names, "{stem} ({locale}){suffix}")

    def _load(self, data: bytes, name: str) -> _Strings:
        table = CsvTable(data, name, self.options.encoding)
        return _Strings(table, read_sheets(table, name, ReadOptions())[0])

    def _read(self, locale: str, data: bytes | None, name: str) -> Mapping[str, Existing]:
        if not (self._holds(locale) if data is None else data.strip()):
            return {}
        file = self._source if data is None else self._load(data, name)
        found = {key: self._existing(file, key, row) for key, row in file.rows.items()}
        # An earlier source text that stood in for a translation is nobody's work.
        return {
            key: old
            for key, old in found.items()
            if not (old.fuzzy and lock_of(old.text) == file.get(file.rows[key], "lock"))
        }

    def _existing(self, file: _Strings, key: str, row: Row) -> Existing:
        text, lock = file.get(row, "text"), file.get(row, "lock")
        current = self._source.get(self._source.rows.get(key, row), "lock")
        outdated = text.startswith(_NEEDS_UPDATE) or bool(lock and current and lock != current)
        return Existing(text, outdated, row.number)

    def _write(self, texts: Texts, base: bytes | None) -> bytes:
        [(locale, changes)] = texts.items()
        source = self._source
        base = base or (source.table.data if self._holds(locale) else None)
        file = self._load(base, self.destination(locale)) if base else source
        language = self.options.locale_names.get(locale, locale)
        records = list(file.table.records)
        added: dict[int, list[str]] = {}
        for key, row in file.rows.items():
            if key not in source.rows:
                records[row.number - 1] = ""
        previous = file.header
        for key, row in source.rows.items():
            previous = file.rows.get(key, previous)
            if base and key in file.rows and key not in changes:
                continue
            # Yarn Spinner for Unity shows an error for a missing row, so the source's text stands in.
            text = changes.get(key) or ("" if self._quotes else source.get(row, "text"))
            cells = {"language": language, "text": text, "lock": source.get(row, "lock")}
            cells |= {"original": source.get(row, "original")} if self._quotes else {}
            if key not in file.rows:
                cells = {column: source.get(row, column) for column in source.columns} | cells
                added.setdefault(previous.number, []).append(file.table.new_record(file.positions(cells)))
            elif not base or self._existing(file, key, previous) != Existing(text, row=previous.number):
                records[previous.number - 1] = file.table.rewrite(previous.number, file.positions(cells))
        return file.table.assemble(records, added)
