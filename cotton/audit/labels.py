"""People's ratings, from a column of the table that is audited."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from cotton.checkout.workspace import document_of
from cotton.delivery.file_pairs import Pair
from cotton.errors import InputError
from cotton.formats.tables.columns import fold
from cotton.formats.tables.reading import read_table
from cotton.formats.tables.sheets import Sheet, read_sheets
from cotton.formats.tables.spreadsheet import Spreadsheet

Label = Literal["ok", "minor", "major"]
# By the translated file's name, and the key.
Labels = Mapping[tuple[str, str], Label]

_LABELS: dict[str, Label] = {"ok": "ok", "minor": "minor", "major": "major"}


def read_labels(pairs: Sequence[Pair], column: str) -> Labels:
    """A blank cell is a line that nobody rated."""
    labels: dict[tuple[str, str], Label] = {}
    seen = set()
    for pair in pairs:
        name = pair.file.name
        if name in seen:
            problem = "one column of labels cannot rate the translations of several locales"
            raise InputError(problem, "Name the one that it rates with --locale.", file=name)
        seen.add(name)
        labels |= {(name, key): label for key, label in _of_file(pair, column).items()}
    return labels


def _of_file(pair: Pair, column: str) -> dict[str, Label]:
    name, options = pair.file.name, pair.source.options.read_options
    if not isinstance(document_of(pair.source), Spreadsheet):
        remedy = "Put key, text, translation and label in a CSV or XLSX file."
        raise InputError("--labels reads a column of a table, and this is no table", remedy, file=name)
    # A translator's own table need not have the source's column.
    table = read_table(pair.file.data, name, options.encoding)
    sheets = read_sheets(table, name, replace(options, source_locale=None))
    rated = [(sheet, at) for sheet in sheets if (at := _position(sheet, column, name)) is not None]
    if not rated:
        header = sheets[0].layout.header
        found = ", ".join(repr(cell[:30]) for cell in header.cells[:12])
        problem = f"no column is headed {column!r}; the header has {found}"
        raise InputError(problem, "Correct --labels.", file=name, place=header.place)
    labels = {}
    for sheet, at in rated:
        for key, row in sheet.rows.items():
            if cell := row.cell(at).strip():
                if cell.casefold() not in _LABELS:
                    remedy = "Write ok, minor or major, or leave the cell blank."
                    raise InputError(f"the label is {cell[:30]!r}", remedy, file=name, place=row.place)
                labels[key] = _LABELS[cell.casefold()]
    return labels


def _position(sheet: Sheet, column: str, name: str) -> int | None:
    layout = sheet.layout
    found = [at for at, cell in enumerate(layout.header.cells) if cell and fold(cell) == fold(column)]
    if len(found) > 1:
        problem, remedy = f"two columns are headed {column!r}", "Remove or rename one."
    elif found and found[0] in layout.roles.values():
        problem = f"the judge is shown the column {column!r}, so it cannot hold the labels"
        remedy = "Give the labels a column of their own, such as `label`."
    else:
        return found[0] if found else None
    raise InputError(problem, remedy, file=name, place=layout.header.place)
