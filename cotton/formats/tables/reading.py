"""Opens a CSV or XLSX file as a table."""

from cotton.formats.tables.csv import CsvTable
from cotton.formats.tables.table import Row, Table


def read_table(data: bytes, name: str, encoding: str) -> Table:
    if name.lower().endswith(".xlsx"):
        # lxml and openpyxl are slow to import.
        from cotton.formats.tables.xlsx import Workbook

        return Workbook(data, name)
    return CsvTable(data, name, encoding)


def read_rows(data: bytes, name: str, encoding: str = "utf-8-sig") -> list[Row]:
    """The rows that are not blank, of every sheet. A title above the header is among them."""
    return read_table(data, name, encoding).rows
