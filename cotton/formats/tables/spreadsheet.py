"""Tables with a column per locale: the plain script, Godot's and Unity's CSV, and any mapped CSV or XLSX."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from copy import copy
from dataclasses import replace
from itertools import starmap, zip_longest
from operator import eq
from pathlib import PurePosixPath

from cotton.entries import Existing, ReadOptions
from cotton.errors import InputError
from cotton.formats.document import Changes, Document, Texts
from cotton.formats.godot import tables as addons
from cotton.formats.godot.locales import STAND_INS
from cotton.formats.paths import Place, locale_in_path
from cotton.formats.repeats import Repeat
from cotton.formats.structure import Structure
from cotton.formats.tables.columns import fold, unity_heading
from cotton.formats.tables.reading import read_table
from cotton.formats.tables.sheets import (
    Sheet,
    other_sheets,
    read_entries,
    read_sheets,
    repeats_in,
    structure_of,
)
from cotton.formats.tables.table import Table
from cotton.locales import closest, language_name

_MARKUP = {"godot": "bbcode", "unity": "unity"}


class Spreadsheet(Document):
    multilingual = True
    _passed_over: Set[str] = frozenset()

    def __init__(self, table: Table, sheets: list[Sheet], name: str, options: ReadOptions) -> None:
        super().__init__(name, options)
        self._table, self._sheets = table, sheets
        # An export is read once for each of its locales. A list, so that `passing_over` shares it.
        self._last = [(table, sheets)]
        layout = sheets[0].layout
        self.format = f"csv-{layout.dialect}" if layout.dialect in _MARKUP else table.format
        self.markup = _MARKUP.get(layout.dialect)
        self.source_locale = layout.source_locale
        self.keyed_by_text = layout.roles["key"] == layout.roles["text"]
        self.entries = [entry for sheet in sheets for entry in read_entries(sheet, name)]
        if layout.dialect == "godot":
            self.entries = addons.described(self.entries, name)
            self.markup = addons.addon_markup(layout.header.cells, self.entries) or self.markup
        filled = (
            locale
            for sheet in sheets
            for locale, column in sheet.layout.locales.items()
            if any(row.cell(column).strip() for row in sheet.rows.values())
        )
        self.locales = tuple(dict.fromkeys(filled))

    @property
    def headings(self) -> dict[str, str]:
        """The header of each target locale's column, filled or not."""
        layout = self._sheets[0].layout
        return {locale: layout.header.cell(column).strip() for locale, column in layout.locales.items()}

    def own_locale(self) -> str | None:
        return super().own_locale() or (None if self.locales else self.source_locale)

    def may_hold_others(self, locales: Collection[str], data: bytes, name: str) -> bool:
        sheets = self._load(data, name)[1]
        return not all(closest(one, locales) for sheet in sheets for one in sheet.layout.locales)

    def passing_over(self, keys: Set[str]) -> Document:
        if any(entry.plural for entry in self.entries):
            return self
        narrowed = copy(self)
        narrowed._passed_over = keys
        return narrowed

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        table, sheets = (self._table, self._sheets) if data is None else self._load(data, name)
        return structure_of(table, sheets, locales)

    def repeats(self, locale: str = "", data: bytes | None = None, name: str = "") -> list[Repeat]:
        found = []
        for sheet in self._sheets if data is None else self._load(data, name)[1]:
            column = sheet.layout.column(locale) if locale else sheet.layout.roles["text"]
            if column is None and data is not None and not sheet.layout.locales:
                column = self._lone_column(sheet, locale, name)
            found += repeats_in(sheet, column)
        return found

    def _place(self, locale: str) -> Place:
        return PurePosixPath(self.name).parent, PurePosixPath(self.name).name

    def _load(self, data: bytes, name: str) -> tuple[Table, list[Sheet]]:
        if data != self._last[0][0].data:
            table = read_table(data, name, self.options.encoding)
            source = self.source_locale or self.options.source_locale
            try:
                sheets = read_sheets(table, name, replace(self.options, source_locale=source))
            except InputError:
                # A translator's own table need not have the source column.
                sheets = read_sheets(table, name, replace(self.options, source_locale=None))
            self._last[0] = table, sheets
        return self._last[0]

    def _read(self, locale: str, data: bytes | None, name: str) -> Mapping[str, Existing]:
        found: dict[str, Existing] = {}
        for sheet in self._sheets if data is None else self._load(data, name)[1]:
            column = sheet.layout.column(locale)
            if column is None and data is not None and not sheet.layout.locales:
                column = self._lone_column(sheet, locale, name)
            if column is not None:
                found |= {
                    key: Existing(row.cell(column), row=row.number)
                    for key, row in sheet.rows_except(self._passed_over).items()
                }
        return found

    def _lone_column(self, sheet: Sheet, locale: str, name: str) -> int | None:
        """In a table of one language, such as de.csv with `key` and `text`, the text is the translation."""
        layout = sheet.layout
        own = layout.source_locale or locale_in_path(name, self.options.locale_names, translated=True)
        if not layout.source_locale and "translation" in (folded := list(map(fold, layout.header.cells))):
            return folded.index("translation")
        if not (own and closest(locale, [own])):
            return None
        sources = {entry.key: entry.text for entry in self.entries}
        same = sum(sources.get(key) == row.cell(layout.roles["text"]) for key, row in sheet.rows.items())
        return layout.roles["text"] if same * 2 <= len(sheet.rows) else None

    def _write(self, texts: Texts, base: bytes | None) -> bytes:
        self._refuse_shared_column(texts)
        old_table, old_sheets = self._load(base, self.destination("")) if base else (self._table, [])
        # While the script itself is as the base has it, the base is edited, and so keeps its own looks.
        same_script = base and all(
            starmap(eq, zip_longest(_script(self._sheets, self._sheets), _script(old_sheets, self._sheets)))
        )
        others = other_sheets(self._table, self._sheets).items()
        if same_script and others <= other_sheets(old_table, old_sheets).items():
            table, sheets, old_sheets = old_table, old_sheets, self._sheets
            overwrite = False
        else:
            table, sheets, overwrite = self._table, self._sheets, True
        cells: dict[tuple[str, int], dict[int, str]] = {}
        for sheet in sheets:
            draft = _Draft(sheet)
            for old in old_sheets:
                draft.carry(old, overwrite=overwrite)
            for locale, changes in texts.items():
                column = sheet.layout.column(locale)
                shared = any(
                    other != locale and sheet.layout.locales.get(other, -1) == column for other in texts
                )
                draft.translate(locale, changes, self.options, own_column=shared)
            cells |= draft.cells()
        return table.write(cells) if cells else table.data

    def _refuse_shared_column(self, texts: Texts) -> None:
        layout = self._sheets[0].layout
        for locale, stand_in in STAND_INS.items() if layout.dialect == "godot" else ():
            if {locale, stand_in} <= texts.keys() and locale not in (
                *self.options.locale_names,
                *layout.locales,
            ):
                problem = f"Godot cannot load {locale}, which would share its column with {stand_in}"
                remedy = f'Name another region under [locale_names], as in {locale} = "es_AR".'
                raise InputError(problem, remedy, file=self.name)


def _script(sheets: list[Sheet], source: list[Sheet]) -> Iterator[tuple[str, list[str]]]:
    """The cells under the source's headers, less the translations."""
    labels = {fold(sheet.layout.header.cells[column]) for sheet in source for column in _own_columns(sheet)}
    for sheet in sheets:
        columns = [
            column for column in _own_columns(sheet) if fold(sheet.layout.header.cells[column]) in labels
        ]
        yield from ((key, [row.cell(column) for column in columns]) for key, row in sheet.rows.items())


def _own_columns(sheet: Sheet) -> list[int]:
    translated = sheet.layout.locales.values()
    return [column for column in range(len(sheet.layout.header.cells)) if column not in translated]


class _Draft:
    """The changes to one sheet."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        header = replace(sheet.layout.header, cells=list(sheet.layout.header.cells))
        self._layout = replace(sheet.layout, header=header, locales=dict(sheet.layout.locales))
        self._width = max(len(row.cells) for row in (header, *sheet.body))
        self._added: list[int] = []
        self._changes: dict[str, dict[int, str]] = defaultdict(dict)

    def carry(self, old: Sheet, *, overwrite: bool) -> None:
        """Take over another table's translations, and the columns that only it has."""
        shared = [key for key in old.rows if key in self._sheet.rows]
        if not shared:
            return
        columns = list(self._columns_from(old))
        for key in shared:
            theirs, ours = old.rows[key].cells, self._sheet.rows[key]
            width = len(theirs)
            self._changes[key] |= {
                column: text
                for origin, column in columns
                if origin < width and (text := theirs[origin]) and (overwrite or not ours.cell(column))
            }

    def _columns_from(self, old: Sheet) -> Iterator[tuple[int, int]]:
        locales = {column: locale for locale, column in old.layout.locales.items()}
        known = {fold(cell) for cell in self._layout.header.cells}
        for origin, heading in enumerate(old.layout.header.cells):
            locale = locales.get(origin)
            if locale in self._layout.locales:
                yield origin, self._layout.locales[locale]
            elif locale or (
                fold(heading) not in known and heading and origin not in old.layout.roles.values()
            ):
                yield origin, self._add(heading, locale)

    def translate(self, locale: str, changes: Changes, options: ReadOptions, *, own_column: bool) -> None:
        mine = {key: text or "" for key, text in changes.items() if key in self._sheet.rows}
        column = self._layout.locales.get(locale) if own_column else self._layout.column(locale)
        if column is None:
            if not any(mine.values()):
                return
            column = self._add(self._layout.heading(locale, options), locale)
        elif mine and self._layout.dialect == "unity" and locale not in options.locale_names:
            self._respell(column)
        for key, text in mine.items():
            self._changes[key][column] = text

    def _respell(self, column: int) -> None:
        """Corrects a header such as Chinese (China)(zh-CN), which Unity passes over."""
        cells = self._layout.header.cells
        for locale, at in self._layout.locales.items():
            if at == column and cells[column] == f"{language_name(locale)}({locale})":
                cells[column] = unity_heading(locale)

    def _add(self, heading: str, locale: str | None) -> int:
        column = self._width + len(self._added)
        self._added.append(column)
        cells = self._layout.header.cells
        cells += [""] * (column - len(cells)) + [heading]
        if locale:
            self._layout.locales[locale] = column
        return column

    def cells(self) -> dict[tuple[str, int], dict[int, str]]:
        sheet, header = self._sheet, self._layout.header
        cells, blank = {}, dict.fromkeys(self._added, "")
        for key, row in sheet.rows.items():
            own = self._changes[key]
            changed = {at: text for at, text in own.items() if at in blank or text != row.cell(at)}
            if changed or blank:
                cells[sheet.name, row.number] = blank | changed
        before = sheet.layout.header
        if headings := {at: cell for at, cell in enumerate(header.cells) if cell != before.cell(at)}:
            cells[sheet.name, header.number] = headings
        return cells
