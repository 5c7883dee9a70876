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
