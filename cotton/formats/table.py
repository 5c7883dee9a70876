"""Rows of cells, from CSV or XLSX."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

# New cell texts by sheet and row number, then by column from 0.
Cells = Mapping[tuple[str, int], Mapping[int, str]]


@dataclass(slots=True)
class Row:
    # From 1, as a spreadsheet program shows it.
    number: int
    cells: list[str]
    sheet: str = ""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def place(self) -> str:
        return f"sheet {self.sheet!r}, row {self.number}" if self.sheet else f"row {self.number}"


class Table(Protocol):
    format: str
    data: bytes
    # Blank rows are left out.
    rows: list[Row]

    def write(self, cells: Cells) -> bytes:
        """The file with these cells changed."""


def read_table(data: bytes, name: str, encoding: str) -> Table:
    if name.lower().endswith(".xlsx"):
        from cotton.formats.xlsx import Workbook

        return Workbook(data, name)
    from cotton.formats.csv import CsvTable

    return CsvTable(data, name, encoding)


def read_rows(data: bytes, name: str, encoding: str = "utf-8-sig") -> list[Row]:
    """The rows that are not blank, of every sheet. A title above the header is among them."""
    return read_table(data, name, encoding).rows
