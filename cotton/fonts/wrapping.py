"""Lays a text out in its box."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import regex

from cotton.fonts.box import Box
from cotton.fonts.shown import widest_text
from cotton.markup import Profile, parse

# The rules follow Unicode's line breaking classes (UAX #14), except that Korean breaks only at spaces.
# Thai and its neighbours need a dictionary, for want of which they break between any two syllables.
_SPACES = " \t\u3000\u200b"
_UNSPACED = r"[\p{lb=ID}\p{lb=CJ}\p{lb=SA}\p{lb=EB}\u3001-\u303f\uff01-\uff65]"
_CLOSING = r"\p{lb=CL}\p{lb=CP}\p{lb=EX}\p{lb=IS}\p{lb=SY}"
_GLUE = r"\p{lb=GL}\p{lb=WJ}\p{lb=ZWJ}"
_STARTS_NO_ROW = (
    rf"[{_SPACES}{_CLOSING}{_GLUE}\p{{lb=NS}}\p{{lb=CJ}}\p{{lb=IN}}\p{{lb=BA}}\p{{lb=HY}}\p{{lb=PO}}"
    r"\p{lb=EM}\p{M}\p{Pf}\u0e30-\u0e33\u0e46\u0eb0-\u0eb3]"
)
_ENDS_NO_ROW = rf"[{_GLUE}\p{{lb=OP}}\p{{lb=PR}}\p{{Pi}}\p{{Logical_Order_Exception}}\u17d2\u1039]"
_BREAK = regex.compile(
    # After a space, but not at the one that French sets inside quotation marks and before ! or ?
    rf"(?<=[{_SPACES}])(?<!« )(?![{_SPACES}{_CLOSING}]|»(?!\w))"
    r"|(?<=\w[-‐–—\xad])(?=\p{L})"
    rf"|(?:(?<={_UNSPACED})|(?={_UNSPACED}))(?<!{_ENDS_NO_ROW})(?!{_STARTS_NO_ROW})"
)


class Row(NamedTuple):
    text: str
    # In pixels.
    width: float


def wrap(text: str, box: Box, profile: Profile, value: str = "") -> list[Row]:
    """The rows that the player sees. `value` stands for each placeholder, and tags take no room.

    Only a box with a width and several lines wraps. A word is never split, so a row may be too wide.
    The box needs a font and a size.
    """
    shown = widest_text(parse(text, profile), lambda branch: sum(box.advances(branch)), value)
    limit = box.max_width if (box.max_lines or 1) > 1 else None
    return [row for line in shown.split("\n") for row in _rows(line, box, limit)]


def _rows(line: str, box: Box, limit: int | None) -> Iterator[Row]:
    edges = [0.0, *accumulate(box.advances(line))]

    def row(start: int, end: int) -> Row:
        # Spaces at the end of a row hang outside the box. Rounding removes only binary noise.
        text = line[start:end].rstrip(_SPACES)
        return Row(text, round(edges[start + len(text)] - edges[start], 6))

    start = fitting = 0
    if limit and edges[-1] > limit:
        for end in (*(found.start() for found in _BREAK.finditer(line)), len(line)):
            if row(start, end).width > limit and (full := row(start, fitting)).text:
                yield full
                start = fitting
            fitting = end
    yield row(start, len(line))
