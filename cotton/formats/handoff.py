"""A review queue for someone outside, as XLSX or XLIFF, and their return."""

import hashlib
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from cotton.errors import InputError
from cotton.formats import xml
from cotton.formats.limits import MAX_TEXT
from cotton.formats.tables.columns import fold
from cotton.formats.tables.reading import read_rows
from cotton.formats.text import TextFile
from cotton.locales import normalize
from cotton.text import is_storable

# The workbook's columns and their widths.
_COLUMNS = {
    "key": 24, "scene": 16, "speaker": 12, "source": 56, "translation": 56, "approved": 10, "fault": 10,
    "comment": 30, "findings": 44, "note": 30, "file": 20, "locale": 8, "id": 14, "fingerprint": 36,
}  # fmt: skip
_MARK = "fault"
_MARKS = {"": None, "major": True, "critical": True, "minor": False}
# In XLIFF a mark is how the reviewer's note begins.
_MARK_IN_NOTE = re.compile(r"(?im)^\s*(major|critical|minor)\s*(?:$|[:,.;(–—-])")
_REQUIRED = ("id", "locale", "translation", "fingerprint")
_YES = {"yes", "y", "x", "ok", "true", "1", "approved", "✓", "✔"}
_NO = {"", "no", "n", "false", "0", "-"}
_FINGERPRINT = re.compile(r"v1-[0-9a-f]{16}-[0-9a-f]{16}")
_NOT_A_QUEUE = "Give the file that Cotton exported for review, with its ids and fingerprints as they were."


@dataclass(frozen=True, slots=True)
class ReviewRow:
    id: str
    file: str
    key: str
    locale: str
    source: str
    translation: str
    speaker: str = ""
    scene: str = ""
    note: str = ""
    findings: str = ""

    @property
    def fingerprint(self) -> str:
        return f"v1-{_digest(self.source)}-{_digest(self.translation)}"


@dataclass(frozen=True, slots=True)
class Returned:
    id: str
    locale: str
    key: str
    translation: str
    approved: bool
    comment: str
    fingerprint: str
    place: str
    # Whether the reviewer's change mended a major fault, if they said.
    major: bool | None = None

    @property
    def edited(self) -> bool:
        """Whether the reviewer changed the translation."""
        return self.translation_changed(self.translation)

    def source_changed(self, current: str) -> bool:
        return _digest(current) != self.fingerprint.split("-")[1]

    def translation_changed(self, current: str | None) -> bool:
        return _digest(current or "") != self.fingerprint.split("-")[2]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def write_queue(rows: Sequence[ReviewRow], name: str, source_locale: str, marks: bool = False) -> bytes:
    """The suffix of `name` chooses the format. With `marks`, it asks how grave each fault was."""
    return _workbook(rows, marks) if _is_workbook(name) else _xliff(rows, source_locale, marks)


def read_return(data: bytes, name: str) -> list[Returned]:
    rows = list(_read_workbook(data, name) if _is_workbook(name) else _read_xliff(data, name))
    seen: dict[tuple[str, str], Returned] = {}
    for row in rows:
        first = seen.setdefault((row.id, row.locale), row)
        if not row.id or not _FINGERPRINT.fullmatch(row.fingerprint):
            problem, remedy = "the id or fingerprint is missing or changed", _NOT_A_QUEUE
        elif first is not row:
            problem, remedy = f"line {row.id} is already at {first.place}", "Keep one of the two."
        elif len(row.translation) > MAX_TEXT or not is_storable(row.translation + row.comment):
            problem, remedy = f"the text has a NUL or over {MAX_TEXT:,} characters", "Correct it."
        else:
            continue
        raise InputError(problem, remedy, file=name, place=row.place)
    return rows


def _is_workbook(name: str) -> bool:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix not in (".xlsx", ".xlf", ".xliff"):
        raise InputError("a review file is XLSX or XLIFF", "End its name in .xlsx or .xlf.", file=name)
    return suffix == ".xlsx"


def _workbook(rows: Sequence[ReviewRow], marks: bool) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import Cell, WriteOnlyCell
    from openpyxl.styles import Alignment, Font, NamedStyle
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    from cotton.formats.tables.xlsx import escape

    book = Workbook(write_only=True)
    # The text format keeps what a reviewer types from becoming a formula, a number or a date.
    wrapped = Alignment(wrap_text=True, vertical="top")
    book.add_named_style(NamedStyle("line", Font("Calibri", 11), number_format="@", alignment=wrapped))
    book.add_named_style(NamedStyle("heading", Font("Calibri", 11, bold=True)))
    sheet = book.create_sheet("Review")
    sheet.freeze_panes = "A2"
    columns = [column for column in _COLUMNS if marks or column != _MARK]
    for number, column in enumerate(columns, 1):
        sheet.column_dimensions[get_column_letter(number)].width = _COLUMNS[column]
    if marks:
        letter = get_column_letter(columns.index(_MARK) + 1)
        choice = DataValidation("list", '"major,minor"', allow_blank=True, showInputMessage=True)
        choice.prompt = "If you changed the translation, say whether its fault was major or minor."
        choice.add(f"{letter}2:{letter}{len(rows) + 1}")
        sheet.data_validations.append(choice)

    def cell(text: str, style: str) -> Cell:
        made = WriteOnlyCell(sheet, escape(text) or None)
        made.data_type, made.style = "s", style
        return made

    sheet.append([cell(column, "heading") for column in columns])
    for row in rows:
        sheet.append([cell(getattr(row, column, ""), "line") for column in columns])
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()


def _read_workbook(data: bytes, name: str) -> Iterator[Returned]:
    columns: dict[str, int] = {}
    sheet = None
    for row in read_rows(data, name):
        if row.sheet != sheet:
            header = {fold(cell): column for column, cell in enumerate(row.cells)}
            if all(column in header for column in _REQUIRED):
                columns, sheet = header, row.sheet
            continue
        cells = {column: row.cell(columns.get(column)).strip() for column in _COLUMNS}
        if cells["approved"].lower() not in _YES | _NO:
            problem = f"`approved` is {cells['approved'][:30]!r}"
            raise InputError(problem, "Write yes, or leave it empty.", file=name, place=row.place)
        if cells[_MARK].lower() not in _MARKS:
            problem = f"`{_MARK}` is {cells[_MARK][:30]!r}"
            raise InputError(problem, "Write major or minor, or leave it empty.", file=name, place=row.place)
        yield Returned(
            cells["id"],
            _locale(cells["locale"], name, row.place),
            cells["key"],
            row.cell(columns["translation"]),
            cells["approved"].lower() in _YES,
            cells["comment"],
            cells["fingerprint"],
            row.place,
            _MARKS[cells[_MARK].lower()],
        )
    if not columns:
        raise InputError(f"no sheet has the columns {', '.join(_REQUIRED)}", _NOT_A_QUEUE, file=name)


def _locale(label: str, name: str, place: str) -> str:
    try:
        return normalize(label)
    except InputError as error:
        raise InputError(error.problem, _NOT_A_QUEUE, file=name, place=place) from None


def _xliff(rows: Sequence[ReviewRow], source_locale: str, marks: bool) -> bytes:
    """Version 1.2, which every translation tool opens."""
    groups: dict[tuple[str, str], list[ReviewRow]] = {}
    for row in rows:
        groups.setdefault((row.file, row.locale), []).append(row)
    lines = ['<?xml version="1.0" encoding="UTF-8"?>']
    lines.append('<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">')
    for (file, locale), members in groups.items():
        languages = f'source-language="{source_locale}" target-language="{locale}"'
        lines += f'  <file original="{_attribute(file)}" datatype="plaintext" {languages}>', "    <body>"
        lines += (f"      {line}" for row in members for line in _unit(row, marks))
        lines += "    </body>", "  </file>"
    return "\n".join([*lines, "</xliff>", ""]).encode()


def _unit(row: ReviewRow, marks: bool) -> Iterator[str]:
    state = "needs-review-translation" if row.translation else "needs-translation"
    names = f'id="{_attribute(row.id)}" resname="{_attribute(row.key)}" extradata="{row.fingerprint}"'
    yield f'<trans-unit {names} xml:space="preserve">'
    yield f"  <source>{_content(row.source)}</source>"
    yield f'  <target state="{state}">{_content(row.translation)}</target>'
    for kind in ("scene", "speaker", "note", "findings"):
        if text := getattr(row, kind):
            yield f'  <note from="cotton">{kind}: {xml.escape(xml.FORBIDDEN.sub(" ", text))}</note>'
    if marks:
        yield '  <note from="cotton">If you change this line, add a note that says "major" or "minor".</note>'
    yield "</trans-unit>"


def _attribute(text: str) -> str:
    return xml.escape_attribute(xml.FORBIDDEN.sub(" ", text))


def _content(text: str) -> str:
    """XML cannot hold a control character, so it travels as a placeholder."""
    return xml.FORBIDDEN.sub(lambda match: f'<x id="U+{ord(match[0]):04X}"/>', xml.escape(text))


def _returned_text(node: xml.Node) -> str:
    """The text without the marks that a translation tool adds."""
    return "".join(
        item if isinstance(item, str) else _control(item) or _returned_text(item) for item in node.content
    )


def _control(node: xml.Node) -> str:
    code = re.fullmatch(r"U\+([0-9A-F]{4})", node.attributes.get("id", ""))
    return chr(int(code[1], 16)) if code else ""


def _read_xliff(data: bytes, name: str) -> Iterator[Returned]:
    root = xml.parse(TextFile(data, name, "utf-8"))
    if not root.attributes.get("version", "").startswith("1"):
        raise InputError("the file is not XLIFF 1.2", _NOT_A_QUEUE, file=name)
    for file in root.find_all("file"):
        locale = _locale(file.attributes.get("target-language", ""), name, f"line {file.line}")
        for unit in file.find_all("trans-unit"):
            target, attribute = unit.child("target"), unit.attributes.get
            final = target is not None and target.attributes.get("state") in ("final", "signed-off")
            notes = (note.text for note in unit.find_all("note") if note.attributes.get("from") != "cotton")
            comment = "\n".join(notes).strip()
            marks = [_MARKS[mark.lower()] for mark in _MARK_IN_NOTE.findall(comment)]
            yield Returned(
                attribute("id", ""),
                locale,
                attribute("resname", ""),
                _returned_text(target) if target else "",
                final or attribute("approved") == "yes",
                comment,
                attribute("extradata", ""),
                f"line {unit.line}",
                any(marks) if marks else None,
            )
