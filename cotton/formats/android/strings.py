"""A string as the app shows it, from and to the way that strings.xml spells it."""

import re
from collections.abc import Collection, Iterator

from cotton.formats import xml

_PIECE = re.compile(r'\\u[0-9A-Fa-f]{4}|\\.?|"|[ \t\r\n]++|[^\\" \t\r\n]++', re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t"}
_REFERENCE = re.compile(r"\s*+(?:@[*+]?(?:[\w.]++:)?\w++/\S++|@null|@empty|\?[\w.:/]++)\s*+")
_TAG = re.compile(r"""(</?([\w:.-]++)(?:\s++[\w:.-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))*+\s*+/?>)""")
# What the compiler would drop, merge with a neighbour, or take for something else.
_SPECIAL = re.compile(r"""[\\'"\x00-\x1f\ufffe\uffff]|[^\S \xa0\u202f]|(?<= ) """)
_SPELLED = {"\n": r"\n", "\t": r"\t", "\\": r"\\", "'": r"\'", '"': r"\""}
_UNNUMBERED = re.compile(r"%%|%n|%\d++\$|(%)")


def is_reference(node: xml.Node) -> bool:
    return bool(_REFERENCE.fullmatch(node.text))


def text_of(source: str, node: xml.Node) -> str:
    """Elements such as <b> stay as tags. Outside double quotes, white space shrinks to one space."""
    parts: list[str | None] = []
    quoted = False
    for is_tag, content in _flattened(source, node):
        for piece in [content] if is_tag else _PIECE.findall(content):
            if piece == '"':
                quoted = not quoted
            elif piece[0] in " \t\r\n" and not quoted:
                parts.append(None)
            elif piece[0] == "\\":
                parts.append(chr(int(piece[2:], 16)) if piece[2:] else _ESCAPES.get(piece[1:], piece[1:]))
            else:
                parts.append(piece)
    inner = (" " if part is None and 0 < index < len(parts) - 1 else part for index, part in enumerate(parts))
    # An emoji may be escaped as the two halves of a surrogate pair.
    return "".join(filter(None, inner)).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _flattened(source: str, node: xml.Node) -> Iterator[tuple[bool, str]]:
    for item in node.content:
        if isinstance(item, str):
            yield False, item
            continue
        yield True, (tag := xml.start_tag(source, item))
        if not tag.endswith("/>"):
            yield from _flattened(source, item)
            yield True, f"</{item.name}>"


def elements_in(node: xml.Node) -> set[str]:
    return {name for child in node.children for name in (child.name, *elements_in(child))}


def spell(text: str, elements: Collection[str], *, cdata: bool) -> str:
    """Tags become elements if the source has them so; otherwise they are HTML that the app parses."""
    parts: list[str] = []
    at = 0
    for tag in _TAG.finditer(text):
        if tag[2] in elements:
            between = xml.escape(_escaped(text[at : tag.start()]))
            parts += between, tag[0]
            at = tag.end()
    rest = _escaped(text[at:])
    cdata = cdata and not parts and "]]>" not in rest
    spelled = "".join(parts) + (rest if cdata else xml.escape(rest))
    spelled = re.sub(r"\A[@?]", r"\\\g<0>", re.sub(r"\A | \Z", r"\\u0020", spelled))
    return f"<![CDATA[{spelled}]]>" if cdata else spelled


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda match: _SPELLED.get(match[0]) or f"\\u{ord(match[0]):04X}", text)


def needs_unformatted(text: str) -> bool:
    """The compiler refuses several % of which one has no number, unless told `formatted="false"`."""
    arguments = [match for match in _UNNUMBERED.finditer(text) if match[0] not in ("%%", "%n")]
    return len(arguments) > 1 and any(match[1] for match in arguments)
