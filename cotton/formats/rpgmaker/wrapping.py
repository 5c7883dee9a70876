"""Breaks a message into rows. The engine does not: it cuts off what is wider than the window."""

import re
from collections.abc import Iterator

import regex
from wcwidth import wcswidth

from cotton.formats.rpgmaker.events import NAME_BOX

# MV's window in half-width characters, without and with a face. MZ's is a little wider.
DEFAULT_COLUMNS = (55, 43)

_CODE = rf"{NAME_BOX.pattern}|\\[A-Za-z]+\[(?:[^\[\]]|\[\d+\])*+\]|\\[Gg]|\\[^\w\s]"
_UNIT = regex.compile(rf"{_CODE}|\X")
# An icon's width is known. Those of names, numbers and the currency are allowances.
_CODE_COLUMNS = {"\\N[": 8, "\\P[": 8, "\\V[": 5, "\\I[": 3, "\\G": 2, "\\\\": 1}
# \{ adds 12 pixels to a font of 28.
_SIZE_STEPS = {"\\{": 12 / 28, "\\}": -12 / 28}
_UNSPACED = regex.compile(r"[\p{Han}\p{Hira}\p{Kana}\u3000-\u303f\u30fc\uff00-\uffef]")
_STARTS_NO_ROW = frozenset(
    "、。，．・：；！？）］｝」』】〕〉》〜～ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ…‥”’»,.:;!?)]"
)
_ENDS_NO_ROW = frozenset("（［｛「『【〔〈《“‘«([")
_ENDS_A_THOUGHT = re.compile(r"""[.!?:…。！？：」』】)\]"”»]\s*$""")


def wrap(text: str, columns: int) -> list[str]:
    """Rows that fit stay as they are. What spills over in mid-sentence starts the next row."""
    rows: list[str] = []
    size, spilled = 1.0, False
    sizes: list[float] = []
    for line in re.split(r"\r\n?|\n", text):
        if spilled and line[:1].strip() and not _ENDS_A_THOUGHT.search(_visible(rows[-1])):
            tail, size = rows.pop().rstrip(), sizes.pop()
            line = tail + ("" if _UNSPACED.match(tail[-1:]) or _UNSPACED.match(line) else " ") + line
        broken = list(_rows(line, columns, size)) if columns else [line]
        for row in broken:
            rows.append(row)
            sizes.append(size)
            size = _measure(row, size)[1]
        spilled = len(broken) > 1
    return rows


def _rows(line: str, columns: int, size: float) -> Iterator[str]:
    row, used = "", 0.0
    for word in _words(line):
        # A word that no row can hold, as in Thai, is broken between its characters.
        for piece in _units(word) if _measure(word.rstrip(" "), size)[0] > columns else [word]:
            needed = _measure(piece.rstrip(" "), size)[0]
            if needed and used + needed > columns and row.strip():
                yield row.rstrip(" ")
                row, used = "", 0.0
            taken, size = _measure(piece, size)
            row, used = row + piece, used + taken
    yield row


def _words(line: str) -> Iterator[str]:
    """The stretches between the places where a row may end, each with the spaces after it."""
    word, last, spaced = "", "", False
    for unit in _units(line):
        if unit == " ":
            spaced = True
        elif spaced or _measure(unit, 1)[0]:
            may_break = spaced or _UNSPACED.match(unit) or _UNSPACED.match(last)
            if last and may_break and unit not in _STARTS_NO_ROW and last not in _ENDS_NO_ROW:
                yield word
                word = ""
            last, spaced = unit if _measure(unit, 1)[0] else "", False
        word += unit
    yield word


def _units(text: str) -> list[str]:
    return [unit[0] for unit in _UNIT.finditer(text)]


def _is_code(unit: str) -> bool:
    return unit.startswith("\\") and len(unit) > 1


def _visible(text: str) -> str:
    return "".join(unit for unit in _units(text) if not _is_code(unit))


def _width(text: str) -> int:
    # wcswidth gives up on a text with a control character.
    return len(text) if text.isascii() or (columns := wcswidth(text)) < 0 else columns


def _measure(text: str, size: float) -> tuple[float, float]:
    """The columns that the text takes, and the font's relative size after it."""
    if "\\" not in text:
        return _width(text) * size, size
    columns = 0.0
    for unit in _units(text):
        columns += size * (_CODE_COLUMNS.get(unit[:3].upper(), 0) if _is_code(unit) else _width(unit))
        size = max(size + _SIZE_STEPS.get(unit, 0), 0.5)
    return columns, size
