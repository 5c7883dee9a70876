"""AngelCode's BMFont descriptions, as text, XML or binary. The images are not needed."""

import re
import struct
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest

from lxml import etree

from cotton.errors import InputError
from cotton.fonts.font import Font

# A tag with its values, and where the file has it.
Record = tuple[str, Mapping[str, str | int], str]

_REMEDY = "Export the font again."
_VALUE = re.compile(r'\b(\w++)=("[^"]*+"|\S*+)')
_BINARY_VERSION = b"\x03"
_BLOCK_HEAD = struct.Struct("<BI")
_INFO_BLOCK, _CHARS_BLOCK, _KERNING_BLOCK = 1, 4, 5


class BMFont(Font):
    def __init__(self, data: bytes, name: str, records: Iterable[Record]) -> None:
        super().__init__(data, name)
        self._advances: dict[str, float] = {}
        self._kerning: dict[tuple[str, str], float] = {}
        for tag, values, place in records:
            try:
                self._take(tag, values)
            except (KeyError, ValueError) as error:
                fault = f"no {error.args[0]}" if isinstance(error, KeyError) else "a value that is no number"
                raise InputError(f"`{tag}` has {fault}", _REMEDY, file=name, place=place) from None
        # The id -1 is the glyph that is drawn for a missing character.
        self._missing = self._advances.pop("", 0)
        self.characters = self._advances.keys()
        if not (self.characters and self.size):
            raise InputError(
                f"the font has no {'size' if self.characters else 'characters'}", _REMEDY, file=name
            )

    def _take(self, tag: str, values: Mapping[str, str | int]) -> None:
        if tag == "info":
            # A negative size is the height of the characters, and a positive one that of their cells.
            self.size = abs(_number(values["size"]))
        elif tag == "char":
            self._advances[_character(values["id"])] = _number(values["xadvance"])
        elif tag == "kerning":
            pair = _character(values["first"]), _character(values["second"])
            self._kerning[pair] = _number(values["amount"])

    def advances(self, text: str, size: float) -> list[float]:
        scale = size / (self.size or size)
        return [
            (self._advances.get(one, self._missing) + self._kerning.get((one, following), 0)) * scale
            for one, following in zip_longest(text, text[1:], fillvalue="")
        ]


def _number(value: str | int) -> float:
    if not abs(number := float(value)) < 1e6:
        raise ValueError(value)
    return number


def _character(code: str | int) -> str:
    return chr(int(code)) if 0 <= int(code) <= sys.maxunicode else ""


def text_records(data: bytes, name: str) -> Iterator[Record]:
    # Only tags and numbers are read, so the encoding of the face's name does not matter.
    for number, line in enumerate(data.splitlines(), 1):
        text = line.decode("ascii", "ignore").lower()
        if words := text.split():
            yield words[0], {key: value.strip('"') for key, value in _VALUE.findall(text)}, f"line {number}"


def xml_records(data: bytes, name: str) -> Iterator[Record]:
    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(f"the XML is malformed ({error.msg})", _REMEDY, file=name) from None
    for element in root.iter("info", "char", "kerning"):
        yield str(element.tag), dict(element.items()), f"line {element.sourceline}"


def binary_records(data: bytes, name: str) -> Iterator[Record]:
    if data[3:4] != _BINARY_VERSION:
        raise InputError("only version 3 of binary BMFont is read", "Export it as text or XML.", file=name)
    at = 4
    try:
        while at < len(data):
            kind, length = _BLOCK_HEAD.unpack_from(data, at)
            [block] = struct.unpack_from(f"{length}s", data, at + _BLOCK_HEAD.size)
            yield from ((tag, values, f"byte {at}") for tag, values in _block(kind, block))
            at += _BLOCK_HEAD.size + length
    except struct.error:
        raise InputError("the font is cut short or damaged", _REMEDY, file=name, place=f"byte {at}") from None


def _block(kind: int, block: bytes) -> Iterator[tuple[str, dict[str, int]]]:
    if kind == _INFO_BLOCK:
        yield "info", {"size": struct.unpack_from("<h", block)[0]}
    elif kind == _CHARS_BLOCK:
        for code, advance in struct.iter_unpack("<I12xh2x", block):
            yield "char", {"id": code, "xadvance": advance}
    elif kind == _KERNING_BLOCK:
        for first, second, amount in struct.iter_unpack("<IIh", block):
            yield "kerning", {"first": first, "second": second, "amount": amount}
