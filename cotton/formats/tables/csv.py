"""Comma-, semicolon- or tab-separated rows, of which only the changed cells are rewritten."""

import csv
import re
from collections import Counter
from collections.abc import Mapping
from itertools import chain, islice

from cotton.errors import InputError
from cotton.formats.limits import MAX_COLUMNS, MAX_TEXT
from cotton.formats.tables.table import Cells, Row
from cotton.formats.text import TextFile

# A tie goes to the separator that is rarest in prose.
_SEPARATORS = "\t;,"
_SAMPLE_ROWS = 50
_SPECIAL_CHARACTERS = ',"\t;\r\n'
_SPECIAL = re.compile(f"[{_SPECIAL_CHARACTERS}]")


class CsvTable:
    format = "csv"

    def __init__(self, data: bytes, name: str, encoding: str) -> None:
        self.data = data
        self.file = TextFile(data, name, encoding)
        # Bytes break only where a row may end. A string would also at a form feed or U+2028.
        encoded = self.file.text.encode(errors="surrogatepass")
        lines = [line.decode(errors="surrogatepass") for line in encoded.splitlines(keepends=True)]
        self._separator = max(_SEPARATORS, key=lambda separator: _fit(lines, separator))
        self._space = " " if _is_spaced(lines, self._separator) else ""
        # Hand-edited files have stray spaces after a closing quote, and engines accept them.
        indent = " *+" if self._space else ""
        cell = f'(?:{indent}"(?:[^"]++|"")*+" *+|(?!{indent}")[^{self._separator}]*+)'
        self._cell = re.compile(f"{self._separator}({cell})")
        self._record = re.compile(f"{cell}(?:{self._separator}{cell})*+[\r\n]*+")
        # Each row as the file spells it, blank ones too.
        self.records: list[str] = []
        self._widths: list[int] = []
        self.rows: list[Row] = []
        self._parse(lines)

    def _parse(self, lines: list[str]) -> None:
        reader = csv.reader(lines, delimiter=self._separator, skipinitialspace=bool(self._space))
        done = 0

        def refuse(problem: str, remedy: str) -> InputError:
            place = f"row {len(self.records) + 1} (line {done + 1})"
            return InputError(problem, remedy, file=self.file.name, place=place)

        try:
            for number, cells in enumerate(reader, 1):
                record = "".join(lines[done : reader.line_num])
                if '"' in record and not self._record.fullmatch(record):
                    remedy = 'Put the whole cell in quotes, and double each quote inside it ("").'
                    raise refuse("a quoted cell is not closed, or text follows its closing quote", remedy)
                if len(cells) > MAX_COLUMNS:
                    raise refuse(f"the row has more than {MAX_COLUMNS:,} columns", "Remove the stray cells.")
                self.records.append(record)
                self._widths.append(len(cells))
                done = reader.line_num
                if any(map(str.strip, cells)):
                    self.rows.append(Row(number, cells))
        except csv.Error:
            remedy = f"Close the quote, or split the text into lines of at most {MAX_TEXT:,} characters."
            raise refuse("a cell is too long, or its quote is never closed", remedy) from None

    def write(self, cells: Cells) -> bytes:
        records = list(self.records)
        # Godot stops at a row that is shorter than the header, so headings and blank rows grow with it.
        before, last = max(self._widths), max(chain.from_iterable(cells.values()))
        full = (number for number, width in enumerate(self._widths, 1) if width == before <= last)
        padded = {("", number): {last: ""} for number in full}
        for (_, number), changes in {**padded, **cells}.items():
            records[number - 1] = self.rewrite(number, changes)
        return self.encode("".join(records))

    def assemble(self, records: list[str], added: Mapping[int, list[str]]) -> bytes:
        """The file made of these rows, with new ones below the row of each number."""
        records = list(records)
        for number, new in added.items():
            before = [records[number - 1].rstrip("\r\n")] if records[number - 1] else []
            records[number - 1] = "".join(record + self.file.newline for record in before + new)
        return self.encode("".join(records))

    def rewrite(self, number: int, changes: Mapping[int, str]) -> str:
        """One row with some cells changed. A cell that was quoted stays so."""
        return self._changed(self.records[number - 1], changes)

    def new_record(self, cells: Mapping[int, str]) -> str:
        """A row without its line ending."""
        return self._changed("", cells)

    def _changed(self, record: str, changes: Mapping[int, str]) -> str:
        body = record.rstrip("\r\n")
        spelled = self._cell.findall(self._separator + body)
        always = body.startswith('"') and all(cell.startswith('"') for cell in spelled)
        spelled += [""] * (max(changes, default=0) + 1 - len(spelled))
        joined = "".join(changes.values())
        special = any(character in joined for character in _SPECIAL_CHARACTERS)
        for column, text in changes.items():
            quoted = always or (text and spelled[column][:1] == '"')
            quoted = quoted or (special and _SPECIAL.search(text)) or text != text.strip()
            cell = '"' + text.replace('"', '""') + '"' if quoted else text
            spelled[column] = self._space + cell if column else cell
        return self._separator.join(spelled) + record[len(body) :]

    def encode(self, text: str) -> bytes:
        # A code page made for the source seldom holds the targets. Spreadsheet programs know the mark.
        return self.file.encode(text) if self.file.can_hold(text) else text.encode("utf-8-sig")


def _is_spaced(lines: list[str], separator: str) -> bool:
    """Whether a space follows every separator, as in a file typed by hand."""
    sample = re.sub(r'"[^"]*"', '""', "".join(lines[:_SAMPLE_ROWS]))
    return f"{separator} " in sample and not re.search(rf'{separator}[^\s"{separator}]', sample)


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """How many of the first rows the separator splits, and how many of those to one width."""
    widths: Counter[int] = Counter()
    try:
        for cells in islice(filter(None, csv.reader(lines, delimiter=separator)), _SAMPLE_ROWS):
            if len(cells) > 1:
                widths[len(cells)] += 1
    except csv.Error:
        pass
    return widths.total(), max(widths.values(), default=0)
