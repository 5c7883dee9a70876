"""A CSV of keys and values, with a file for each locale."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate

from cotton.entries import ATTRIBUTES, ReadOptions
from cotton.formats.keyed import Block, KeyedFile, Listing, Value
from cotton.formats.paths import Place, locale_in_path, localized
from cotton.formats.tables.columns import find_layout, fold
from cotton.formats.tables.csv import CsvTable
from cotton.formats.tables.table import Row
from cotton.formats.text import TextFile
from cotton.locales import recognize

_KEYS = ("key", "keys", "id", "name", "stringid", "identifier")
_VALUES = ("value", "values", "string", "message", "translation")
_NOTES = ("note", "notes", "comment", "comments", "description")
_NO_NOTES = {*_KEYS, *_VALUES, "text", "source", "original", "target"}.union(
    *(one.headers for one in ATTRIBUTES if not one.is_text)
)
_TITLE_ROWS = 20


@dataclass(frozen=True, slots=True)
class Columns:
    # The header's row, or 0 if there is none.
    header: int = 0
    key: int = 0
    value: int = 1
    note: int | None = None


@dataclass(slots=True)
class _Rows(Listing):
    table: CsvTable
    columns: Columns


def is_key_value(table: CsvTable, name: str, options: ReadOptions) -> bool:
    """Without a header, only two columns in a file that is named for its language can be told."""
    if options.columns or not table.rows:
        return False
    if columns := _headed(table.rows):
        header = next(row for row in table.rows if row.number == columns.header)
        is_plain = columns.note is None or fold(header.cell(columns.note)) in _NOTES
        return is_plain or not find_layout(table.rows, name, options)
    first = {fold(cell) for cell in table.rows[0].cells}
    return (
        all(len(row.cells) == 2 or row.cells[0].startswith("#") for row in table.rows)
        and not first & {*_KEYS, "text", "source"}
        and bool(locale_in_path(name, options.locale_names))
        and not find_layout(table.rows, name, options)
    )


def _headed(rows: list[Row], *, translated: bool = False) -> Columns | None:
    """A `translated` file may head its values with `text`, or with its language."""
    for row in rows[:_TITLE_ROWS]:
        labels = [fold(cell) for cell in row.cells]
        key, value, note = (
            next((column for column, label in enumerate(labels) if label in names), None)
            for names in (_KEYS, _VALUES, _NOTES)
        )
        if translated and value is None and labels[1:] and (labels[1] == "text" or recognize(row.cells[1])):
            value = 1
        others = [column for column, label in enumerate(labels) if label and column not in (key, value, note)]
        if note is None and len(others) == 1 and _may_be_a_note(row.cells[others[0]]):
            note = others.pop()
        if key is not None and value is not None and not others:
            return Columns(row.number, key, value, note)
        if sum(map(bool, labels)) > 1 and key is not None:
            break
    return None


def _may_be_a_note(header: str) -> bool:
    """A column of text, translations or limits would be passed over as one."""
    return fold(header) not in _NO_NOTES and not recognize(header)


class KeyValue(KeyedFile):
    format = "csv-key-value"

    def _place(self, locale: str) -> Place:
        return localized(self.name, locale, self.options.locale_names, "{stem}_{locale}{suffix}")

    def _list(self, file: TextFile) -> Listing:
        table = CsvTable(file.data, file.name, self.options.encoding)
        columns = _headed(table.rows, translated=True) or Columns()
        ends = [0, *accumulate(map(len, table.records))]
        width = max(columns.key, columns.value, columns.note or 0) + 1
        header = next((row.cells for row in table.rows if row.number == columns.header), None)
        blocks = []
        for row in table.rows:
            key, start, end = row.cell(columns.key).strip(), ends[row.number - 1], ends[row.number]
            if row.number <= columns.header or key.startswith("#") or row.cells == header:
                continue
            if "".join(row.cells[width:]).strip():
                remedy = "Put quotes around a text that contains the separator."
                raise file.error(start, f"the row has more than {width} cells", remedy)
            if not key:
                raise file.error(start, "the row has a text but no key", "Give it a key of its own.")
            value = Value(row.cell(columns.value), start, end, row.number)
            blocks.append(Block(key, start, end, {key: value}, row.cell(columns.note).strip()))
        return _Rows(file, ends[columns.header], blocks, table, columns)

    def _block(self, model: Block, old: Block | None, target: Listing, texts: Mapping[str, str]) -> str:
        assert isinstance(target, _Rows)
        columns, text = target.columns, texts[model.name]
        if old:
            return target.table.rewrite(old.values[old.name].row, {columns.value: text})
        note = {} if columns.note is None else {columns.note: model.note}
        return (
            target.table.new_record({columns.key: model.name, columns.value: text, **note})
            + target.file.newline
        )

    def _spell(self, key: str, text: str, model: Block) -> str:
        return text
