"""Tells by its header which kind of table a file is."""

from cotton.entries import ReadOptions
from cotton.formats.document import Document
from cotton.formats.tables.csv import CsvTable
from cotton.formats.tables.godot import GodotPlurals
from cotton.formats.tables.key_value import KeyValue, is_key_value
from cotton.formats.tables.reading import read_table
from cotton.formats.tables.sheets import read_sheets
from cotton.formats.tables.spreadsheet import Spreadsheet
from cotton.formats.tables.yarn import Yarn


def parse(data: bytes, name: str, options: ReadOptions) -> Document:
    table = read_table(data, name, options.encoding)
    if isinstance(table, CsvTable) and is_key_value(table, name, options):
        return KeyValue(data, name, options)
    sheets = read_sheets(table, name, options)
    if sheets[0].layout.dialect == "yarn" and isinstance(table, CsvTable):
        return Yarn(table, sheets[0], name, options)
    if "plural" in sheets[0].layout.roles:
        return GodotPlurals(table, sheets, name, options)
    return Spreadsheet(table, sheets, name, options)
