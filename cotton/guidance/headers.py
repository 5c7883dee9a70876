"""The header of a glossary or cast sheet."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from cotton.errors import InputError
from cotton.formats.tables.columns import fold
from cotton.formats.tables.reading import read_rows
from cotton.formats.tables.table import Row
from cotton.locales import normalize, recognize

_TITLE_ROWS = 20
Labels = Mapping[str, Sequence[str]]


@dataclass(frozen=True, slots=True)
class Header:
    file: str
    row: Row
    roles: dict[str, int]
    locales: dict[str, int]

    def value(self, row: Row, role: str) -> str:
        return row.cell(self.roles.get(role)).strip()

    def locale(self, row: Row) -> str:
        """The row's locale, or "" for every locale."""
        label = self.value(row, "locale")
        try:
            return "" if label.lower() in ("", "*", "all", "any") else normalize(label)
        except InputError as error:
            raise self.error(row, error.problem, error.remedy) from None

    def error(self, row: Row, problem: str, remedy: str) -> InputError:
        return InputError(problem, remedy, file=self.file, place=row.place)


def read_records(
    data: bytes, name: str, encoding: str, labels: Labels, fits: Callable[[Header], bool], remedy: str
) -> Iterator[tuple[Header, Row]]:
    """The rows below each sheet's header, which is its first row that `fits`."""
    rows, found = read_rows(data, name, encoding), False
    for _, group in groupby(rows, key=lambda row: row.sheet):
        sheet = list(group)
        for index, row in enumerate(sheet[:_TITLE_ROWS]):
            if fits(header := _header(row, name, labels)):
                found = True
                yield from _below(header, sheet[index + 1 :])
                break
    if not rows:
        raise InputError("the file is empty", remedy, file=name)
    if not found:
        cells = ", ".join(repr(cell[:30]) for cell in rows[0].cells[:12])
        raise InputError(
            f"a column is missing; the header has {cells}", remedy, file=name, place=rows[0].place
        )


def _below(header: Header, rows: list[Row]) -> Iterator[tuple[Header, Row]]:
    folded = [fold(cell) for cell in header.row.cells]
    for column in (*header.roles.values(), *header.locales.values()):
        if folded.count(folded[column]) > 1:
            problem = f"two columns are headed {header.row.cells[column]!r}"
            raise header.error(header.row, problem, "Remove or rename one.")
    for row in rows:
        if any(cell.strip() for cell in row.cells[len(folded) :]):
            raise header.error(
                row, "the row has more cells than the header", "Quote a text that has a comma."
            )
        # Pasting two tables together repeats the header.
        if row.cells != header.row.cells:
            yield header, row


def _header(row: Row, name: str, labels: Labels) -> Header:
    folded = [fold(cell) for cell in row.cells]
    roles = {
        role: folded.index(present[0])
        for role, names in labels.items()
        if (present := [label for label in names if label in folded])
    }
    locales: dict[str, int] = {}
    for column, cell in enumerate(row.cells):
        numbering = folded[column] in ("id", "no") and (column == 0 or cell != folded[column])
        if column not in roles.values() and not numbering and (locale := recognize(cell)):
            locales.setdefault(locale, column)
    return Header(name, row, roles, locales)
