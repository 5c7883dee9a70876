"""An Excel workbook. Only the changed cells' XML is rewritten, so formulas, images and styles stay."""

import io
import posixpath
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from copy import copy
from functools import cache

from lxml import etree
from lxml.etree import _Element as Element

from cotton.errors import InputError
from cotton.formats.limits import MAX_COLUMNS, MAX_UNPACKED_BYTES, MEGABYTE, check_size
from cotton.formats.tables.table import Cells, Row

_MAX_CELL = 32_767
_MAX_RATIO = 100
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_CALC_CHAIN = re.compile(rb"<[^<>]*calcChain[^<>]*/>")
_SAVE_AGAIN = "Save it again as an Excel workbook (.xlsx), without a password."
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    etree.XMLSyntaxError,
    LookupError,
    ValueError,
    RuntimeError,
    EOFError,
)


def escape(text: str) -> str:
    """A cell's spelling of the characters that XML cannot hold."""
    return _UNSAFE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


class Workbook:
    format = "xlsx"

    def __init__(self, data: bytes, name: str) -> None:
        check_size(data, name)
        self.data, self._name = data, name
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
            self._refuse_bomb()
            if self._zip.testzip():
                raise zipfile.BadZipFile
            self._paths, strings = self._contents()
            self.rows = [row for sheet in self._paths for row in self._rows(sheet, strings)]
        except _DAMAGE:
            raise InputError("the file is not a readable XLSX workbook", _SAVE_AGAIN, file=name) from None

    def _refuse_bomb(self) -> None:
        unpacked = sum(member.file_size for member in self._zip.infolist())
        if unpacked > min(MAX_UNPACKED_BYTES, max(10 * MEGABYTE, _MAX_RATIO * len(self.data))):
            problem = f"the workbook is too large: it unpacks to {unpacked // MEGABYTE:,} MB"
            raise InputError(problem, "Split it, or save the script as CSV.", file=self._name)

    def _elements(self, path: str, tag: str) -> Iterator[Element]:
        with self._zip.open(path) as part:
            parser = etree.iterparse(part, tag=f"{{*}}{tag}", resolve_entities=False, remove_comments=True)
            for index, (_, element) in enumerate(parser):
                if index == 0 and element.getroottree().docinfo.doctype:
                    raise InputError("the workbook declares XML entities", _SAVE_AGAIN, file=self._name)
                yield element
                element.clear()

    def _links(self, path: str) -> dict[str, tuple[str, str]]:
        """The kind and path of each part that `path` refers to, by id."""
        folder, name = posixpath.split(path)
        return {
            link.attrib["Id"]: (
                posixpath.basename(link.attrib["Type"]),
                posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"),
            )
            for link in self._elements(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship")
        }

    def _contents(self) -> tuple[dict[str, str], list[str]]:
        """Each worksheet's path by name, and the shared strings."""
        book = dict(self._links("").values())["officeDocument"]
        links = self._links(book)
        paths = {}
        for sheet in self._elements(book, "sheet"):
            attributes = {etree.QName(name).localname: value for name, value in sheet.attrib.items()}
            kind, path = links[attributes["id"]]
            if kind == "worksheet":
                paths[attributes["name"]] = path
        shared = dict(links.values()).get("sharedStrings")
        return paths, [_string(item) for item in self._elements(shared, "si")] if shared else []

    def _rows(self, sheet: str, strings: list[str]) -> Iterator[Row]:
        number = 0
        for element in self._elements(self._paths[sheet], "row"):
            number = int(element.get("r", number + 1))
            row = Row(number, [], sheet)
            for column, cell in _cells(element):
                # A formula without a stored result is empty, but its place is taken.
                if len(cell):
                    if column >= MAX_COLUMNS:
                        problem = f"the sheet has more than {MAX_COLUMNS:,} columns"
                        raise InputError(problem, "Remove the stray cells.", file=self._name, place=row.place)
                    row.cells += [""] * (column - len(row.cells)) + [_value(cell, strings)]
            if any(map(str.strip, row.cells)):
                yield row

    def write(self, cells: Cells) -> bytes:
        by_path: dict[str, dict[int, Mapping[int, str]]] = defaultdict(dict)
        for (sheet, number), changes in cells.items():
            by_path[self._paths[sheet]][number] = changes
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as archive:
            for member in self._zip.infolist():
                part = self._zip.read(member)
                if member.filename in by_path:
                    part = _rewrite(part, by_path[member.filename])
                elif member.filename.endswith(("[Content_Types].xml", ".rels")):
                    part = _CALC_CHAIN.sub(b"", part)
                # Excel rebuilds its list of formulas, and calls a file damaged if one of them is gone.
                if not member.filename.endswith("calcChain.xml"):
                    archive.writestr(copy(member), part)
        return output.getvalue()


def _cells(row: Element) -> Iterator[tuple[int, Element]]:
    column = -1
    for cell in row.iterchildren("{*}c"):
        reference = cell.get("r")
        column = _column(reference.rstrip("0123456789")) if reference else column + 1
        yield column, cell


def _value(cell: Element, strings: list[str]) -> str:
    for child in cell:
        if str(child.tag).endswith("}v") and child.text:
            return strings[int(child.text)] if cell.get("t") == "s" else _unescape(child.text)
        if str(child.tag).endswith("}is"):
            return _string(child)
    return ""


def _string(item: Element) -> str:
    """Plain or rich text, without the readings that Japanese Excel stores beside it."""
    if len(item) == 1 and str(item[0].tag).endswith("}t"):
        return _unescape(item[0].text or "")
    return "".join(_unescape(run.text or "") for run in (*item.iterfind("{*}t"), *item.iterfind("{*}r/{*}t")))


def _unescape(text: str) -> str:
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16")


@cache
def _column(letters: str) -> int:
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise ValueError(letters)
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


@cache
def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def _rewrite(part: bytes, rows: Mapping[int, Mapping[int, str]]) -> bytes:
    root = etree.fromstring(part, etree.XMLParser(resolve_entities=False))
    number = 0
    for row in root.iter("{*}row"):
        number = int(row.get("r", number + 1))
        if number in rows:
            _set_cells(row, number, rows[number])
    widest = max(max(changes) for changes in rows.values())
    # Some readers look no further than the stated dimension.
    for dimension in root.iterfind("{*}dimension"):
        if corner := re.fullmatch(r"(.*:)([A-Z]{1,3})(\d+)", dimension.get("ref", "")):
            dimension.set("ref", corner[1] + _letters(max(widest, _column(corner[2]))) + corner[3])
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)


def _set_cells(row: Element, number: int, changes: Mapping[int, str]) -> None:
    namespace = str(row.tag).removesuffix("row")
    cells = dict(_cells(row))
    for column, text in sorted(changes.items()):
        if not text and column not in cells:
            continue
        # A new cell looks like its left neighbour.
        model = cells.get(max((other for other in cells if other <= column), default=-1))
        cell = cells[column] = row.makeelement(f"{namespace}c", r=f"{_letters(column)}{number}")
        if model is not None and (style := model.get("s")):
            cell.set("s", style)
        if text:
            cell.set("t", "inlineStr")
            run = etree.SubElement(etree.SubElement(cell, f"{namespace}is"), f"{namespace}t")
            run.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
            # What Excel would cut is cut here, so that reading the export back refuses it.
            run.text = escape(text[:_MAX_CELL])
    row.attrib.pop("spans", "")
    row[:] = [cells[column] for column in sorted(cells)]
