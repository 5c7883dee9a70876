"""What of a marked-up text is drawn."""

import re
from collections.abc import Callable, Iterator

from cotton.fonts.box import needs_glyph
from cotton.markup.line import SHOWN, MarkedText
from cotton.markup.tokens import Select, Span, Token

_CODE_POINT = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|x([0-9A-Fa-f]{2}))")
_CONTROLS = {"\\t": "\t", "\\r": ""}


def characters(line: MarkedText) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each character that any branch of the line draws, with its place in the text."""
    at = 0
    end = Token("code", len(line.text), len(line.text))
    for token in (*line.tokens, end):
        yield from ((line.text[n], (n, n + 1)) for n in range(at, token.start) if needs_glyph(line.text[n]))
        yield from ((one, (token.start, token.end)) for one in _drawn(line, token, "") if needs_glyph(one))
        at = token.end


def widest_text(line: MarkedText, measure: Callable[[str], float], value: str = "") -> str:
    """The line with the widest branch of each select, and `value` in place of each placeholder."""

    def of_span(span: Span) -> str:
        parts, at = [], span.start
        for item in span.items:
            parts += [line.text[at : item.start], of_item(item)]
            at = item.end
        return "".join(parts) + line.text[at : span.end]

    def of_item(item: Token | Select) -> str:
        if isinstance(item, Select):
            return max(map(of_span, item.branches), key=measure, default="")
        return _drawn(line, item, value)

    return of_span(line.root)


def _drawn(line: MarkedText, token: Token, value: str) -> str:
    spelling = line.text[token.start : token.end]
    if token.kind in SHOWN:
        return spelling
    if token.kind == "escape":
        if code := _CODE_POINT.search(spelling):
            return chr(int(code[1] or code[2], 16))
        return _CONTROLS.get(spelling, token.name)
    return "\n" if token.kind == "break" else value if token.kind == "placeholder" else ""
