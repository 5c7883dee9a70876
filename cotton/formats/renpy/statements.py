"""Splits a Ren'Py script into statements, each with the block below it. Nothing is run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from cotton.formats.renpy.syntax import STRING
from cotton.formats.text import TextFile

TRIPLE = "|".join(
    rf"{mark * 3}(?:[^\\{mark}]++|\\[\s\S]|{mark}(?!{mark * 2}))*+{mark * 3}" for mark in "\"'`"
)
LITERAL = rf"(?:{TRIPLE}|{STRING}|`(?:[^`\\]++|\\[\s\S])*+`)"
_TOKEN = re.compile(rf"""{LITERAL}|#.*|\\\r?\n|[^"'`#\\()\[\]{{}}\n]++|[\s\S]""")
# No writer nests so deep, and reading it would exhaust the stack.
_DEEPEST = 200


@dataclass(slots=True)
class Statement:
    # Without its indent and comments.
    code: str
    row: int
    indent: int
    block: list["Statement"] = field(default_factory=list)


def read_statements(file: TextFile) -> list[Statement]:
    """The top-level statements."""
    top = Statement("", 0, -1)
    above = [top]
    for at, text in _logical_lines(file):
        if code := text.strip():
            statement = Statement(code, file.line(at), len(text) - len(text.lstrip()))
            while above[-1].indent >= statement.indent:
                above.pop()
            above[-1].block.append(statement)
            above.append(statement)
            if len(above) > _DEEPEST:
                raise file.error(at, f"blocks are nested over {_DEEPEST} deep", "Check the indents.")
    return top.block


def _logical_lines(file: TextFile) -> Iterator[tuple[int, str]]:
    """A line goes on while a string or a bracket is open, and after a backslash."""
    file.require_line_feeds()
    start, depth = 0, 0
    parts: list[str] = []
    for match in _TOKEN.finditer(file.text):
        token = match[0]
        if token in ('"', "'", "`"):
            raise file.error(match.start(), "a string is not closed", "Close it.")
        if token == "\n" and not depth:
            yield start, "".join(parts)
            start, parts = match.end(), []
        elif not token.startswith("#"):
            depth = max(0, depth + (token in ("(", "[", "{")) - (token in (")", "]", "}")))
            parts.append(" " if token.startswith("\\") else token)
    if depth:
        raise file.error(start, "a bracket is not closed", "Close it.")
    yield start, "".join(parts)
