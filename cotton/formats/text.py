"""A text file that is changed by splicing, so that all other bytes stay."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from cotton.errors import InputError
from cotton.formats.limits import check_size
from cotton.text import decode

# Start, end and replacement.
Edit = tuple[int, int, str]

_NEWLINE = re.compile(r"\r\n?|\n")


class TextFile:
    def __init__(self, data: bytes, name: str, encoding: str) -> None:
        check_size(data, name)
        self.data, self.name = data, name
        remedy = "Save the file as UTF-8, or name its encoding with --encoding."
        self.text, self.encoding, self.bom = decode(data, name, encoding, remedy)
        first = _NEWLINE.search(self.text)
        self.newline = first[0] if first else "\n"
        if "\0" in self.text:
            remedy = "Remove it or, if the file is UTF-16, say so with --encoding."
            raise self.error(self.text.index("\0"), "the file has a NUL character", remedy)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in _NEWLINE.finditer(self.text))]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def error(self, offset: int, problem: str, remedy: str) -> InputError:
        return InputError(problem, remedy, file=self.name, place=f"line {self.line(offset)}")

    def require_line_feeds(self) -> None:
        """For the formats in which a carriage return alone ends no line."""
        if self.newline == "\r":
            raise self.error(0, "lines end in a carriage return alone", "Save the file with LF or CRLF.")

    def can_hold(self, text: str) -> bool:
        try:
            data = text.encode(self.encoding)
            return self.encoding == "utf-8" or data.decode(self.encoding) == text
        except UnicodeError:
            return False

    def encode(self, text: str, errors: str = "strict") -> bytes:
        """`text` with this file's encoding and byte order mark."""
        return self.data if text == self.text else (self.bom + text).encode(self.encoding, errors)

    def adopt(self, text: str) -> str:
        """`text` with this file's line endings."""
        return _NEWLINE.sub(self.newline, text)

    def edit_lines(self, edits: Iterable[Edit]) -> bytes:
        return self.encode(self.spliced_lines(edits))

    def spliced_lines(self, edits: Iterable[Edit]) -> str:
        """The text with edits that add and remove whole lines, though its last line may have no ending."""
        edits = sorted(edits, key=lambda edit: edit[:2])
        end = len(self.text)
        appended = "".join(text for start, _, text in edits if start == end)
        text = splice(self.text, (edit for edit in edits if edit[0] < end))
        if appended and text and not text.endswith(("\n", "\r")):
            text += self.newline
        return text + appended


def insertions(
    order: Iterable[str], ends: Mapping[str, int], new: Mapping[str, str], at: int
) -> Iterator[Edit]:
    """Puts each new block after the nearest key before it that the file has, or else at `at`."""
    for key in order:
        if key in new:
            yield at, at, new[key]
        else:
            at = ends.get(key, at)


def splice(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """`text[start:end]` with the edits, which do not overlap. Insertions at one place keep their order."""
    parts: list[str] = []
    for first, last, replacement in sorted(edits, key=lambda edit: edit[:2]):
        parts += text[start:first], replacement
        start = last
    return "".join(parts) + text[start:end]
