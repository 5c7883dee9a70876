"""A table's rows by key, and as entries."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from cotton.entries import ATTRIBUTES, Entry, ReadOptions
from cotton.errors import InputError
from cotton.formats.document import Keys
from cotton.formats.limits import length_limit
from cotton.formats.repeats import Repeat, find_repeats
from cotton.formats.structure import Structure, Values
from cotton.formats.tables.columns import Layout, find_layout, fold, missing_column
from cotton.formats.tables.table import Row, Table

# The key of the row that holds each locale's Plural-Forms in Godot.
PLURAL_RULE = "?pluralrule"


@dataclass(slots=True)
class Sheet:
    layout: Layout
    # Every row below the header, and by key those that hold a line.
    body: list[Row]
    rows: dict[str, Row]
    _narrowed: tuple[Set[str], dict[str, Row]] | None = field(default=None, init=False, compare=False)

    def rows_except(self, keys: Set[str]) -> dict[str, Row]:
        """Each locale asks for the same ones."""
        if not keys:
            return self.rows
        if not self._narrowed or self._narrowed[0] is not keys:
            self._narrowed = keys, {key: row for key, row in self.rows.items() if key not in keys}
        return self._narrowed[1]

    @property
    def name(self) -> str:
        return self.layout.header.sheet


def read_sheets(table: Table, name: str, options: ReadOptions) -> list[Sheet]:
    """The sheets that have a header. Others, such as a page of instructions, are passed over."""
    sheets = []
    keys = Keys()
    for _, group in groupby(table.rows, lambda row: row.sheet):
        rows = list(group)
        if layout := find_layout(rows, name, options):
            body = [row for row in rows if row.number > layout.header.number]
            sheets.append(Sheet(layout, body, dict(_keyed(body, layout, keys, name))))
    if not sheets:
        raise missing_column(table.rows, name, options)
    return sheets


def _keyed(body: list[Row], layout: Layout, keys: Keys, name: str) -> Iterator[tuple[str, Row]]:
    strict = layout.dialect in ("plain", "yarn")
    key_column, text_column = layout.roles["key"], layout.roles["text"]
    first: dict[str, Row] = {}
    context = _key_context(layout)
    key = "(no key)"
    for row in body:
        label, text = row.cell(key_column).strip(), row.cell(text_column).strip()
        remark = label.startswith("#") and not (strict and text) and key_column != text_column
        plural = "plural" in layout.roles and label.lower() in ("", PLURAL_RULE)
        if remark or plural or not (label or text) or row.cells == layout.header.cells:
            continue
        if strict:
            _check_row(row, label, first.setdefault(label, row), layout, name)
        # A row without a key carries on the one above. Godot tells equal keys apart by their `?context`.
        key = f"{row.cell(context)}|{label}" if row.cell(context) else label or key
        yield keys.unique(key), row


def _key_context(layout: Layout) -> int | None:
    column = layout.roles.get("context")
    return column if layout.header.cell(column).startswith("?") else None


def _check_row(row: Row, key: str, first: Row, layout: Layout, name: str) -> None:
    if not row.sheet and "".join(row.cells[len(layout.header.cells) :]).strip():
        problem = f"the row has {len(row.cells)} cells and the header {len(layout.header.cells)}"
        remedy = "Put quotes around a text that contains the separator."
    elif not key:
        problem, remedy = "the row has a text but no key", "Give it a key of its own."
    elif first is not row:
        problem, remedy = f"duplicate key {key!r}, first used in row {first.number}", "Rename one of them."
    else:
        return
    raise InputError(problem, remedy, file=name, place=row.place)


def repeats_in(sheet: Sheet, column: int | None) -> list[Repeat]:
    key, context = sheet.layout.roles["key"], _key_context(sheet.layout)
    return find_repeats(
        (f"{row.cell(context)}|{label}" if row.cell(context) else label, row.cell(column), row.number)
        for row in sheet.rows.values()
        if (label := row.cell(key).strip())
    )


def structure_of(table: Table, sheets: Sequence[Sheet], locales: Sequence[str]) -> Structure:
    """Every cell of a line but its translations, and the sheets that hold no lines."""
    values = other_sheets(table, sheets)
    for sheet in sheets:
        layout, headings = sheet.layout, Keys()
        translated = {*layout.locales.values(), *map(layout.column, locales)}
        for column, cell in enumerate(layout.header.cells):
            if column not in translated:
                heading = headings.unique(fold(cell))
                values |= {(key, heading): row.cell(column) for key, row in sheet.rows.items()}
    return Structure(values)


def other_sheets(table: Table, sheets: Sequence[Sheet]) -> Values:
    """The cells of the sheets that have no header, such as a game's settings."""
    names = {sheet.name for sheet in sheets}
    return {
        (row.place, f"column {column}"): cell
        for row in table.rows
        if row.sheet not in names
        for column, cell in enumerate(row.cells, 1)
        if cell
    }


def read_entries(sheet: Sheet, name: str) -> Iterator[Entry]:
    roles = sheet.layout.roles
    text, source_note = roles["text"], roles.get("source_note")
    present = [(one, roles[one.name]) for one in ATTRIBUTES if one.headers and one.name in roles]
    for key, row in sheet.rows.items():
        if row.cell(text).strip():
            stated: dict[str, Any] = {
                one.name: row.cell(column).strip() if one.is_text else _limit(row, column, one.name, name)
                for one, column in present
            }
            stated["scene"] = stated.get("scene") or row.sheet
            stated["note"] = f"{row.cell(roles.get('note'))}\n{row.cell(source_note)}".strip()
            yield Entry(key, row.cell(text), row.number, **stated)


def _limit(row: Row, column: int | None, role: str, name: str) -> int | None:
    cell = row.cell(column).strip()
    try:
        return length_limit(cell) if cell else None
    except ValueError:
        problem = f"{role} is {cell[:30]!r}"
        raise InputError(
            problem, "Give a whole number in digits alone, or nothing.", file=name, place=row.place
        ) from None
