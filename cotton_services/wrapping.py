"""A stored line as the game would lay it out in its box."""

from dataclasses import dataclass

from cotton.fonts.wrapping import Row, wrap
from cotton.markup import profile
from db.connection import Connection
from db.script.decisions import load_line


@dataclass(frozen=True, slots=True)
class Wrapped:
    """Widths and the font's size are in pixels. Placeholders take no room."""

    rows: list[Row]
    font_size: float
    max_width: int | None
    max_lines: int | None


async def wrapped(conn: Connection, line_id: int, text: str | None = None) -> Wrapped | None:
    """The line's translation, or a draft of it. None without a text, a font or its size."""
    line = await load_line(conn, line_id)
    box, text = line.box, line.text if text is None else text
    if text is None or box is None or box.unmeasurable:
        return None
    rows = wrap(text, box, profile(line.markup, tuple(line.patterns)))
    return Wrapped(rows, box.size, box.max_width, box.max_lines)
