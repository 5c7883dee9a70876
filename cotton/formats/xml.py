"""XML as a tree that knows where each element stands, so that it can be changed by splicing."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from cotton.errors import InputError
from cotton.formats.limits import MAX_DEPTH
from cotton.formats.text import TextFile

_START_TAG = re.compile(r"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_ESCAPED = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(slots=True, eq=False)
class Node:
    # With its prefix, and without.
    name: str
    tag: str
    attributes: dict[str, str]
    line: int
    start: int
    # Where the end tag begins.
    closing: int = 0
    content: list["Node | str"] = field(default_factory=list)

    @property
    def children(self) -> list["Node"]:
        return [item for item in self.content if isinstance(item, Node)]

    @property
    def text(self) -> str:
        return "".join(item if isinstance(item, str) else item.text for item in self.content)

    def child(self, tag: str) -> "Node | None":
        for item in self.content:
            if isinstance(item, Node) and item.tag == tag:
                return item
        return None

    def find_all(self, tag: str) -> Iterator["Node"]:
        for child in self.children:
            if child.tag == tag:
                yield child
            yield from child.find_all(tag)


def parse(file: TextFile) -> Node:
    """The root element. Entities are refused, and a DTD is never fetched."""
    data = file.text.encode()
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    stack = [Node("", "", {}, 0, 0)]
    bytes_done = characters_done = 0

    def offset() -> int:
        nonlocal bytes_done, characters_done
        index = parser.CurrentByteIndex
        characters_done += len(data[bytes_done:index].decode())
        bytes_done = index
        return characters_done

    def refuse(problem: str, remedy: str) -> InputError:
        return InputError(problem, remedy, file=file.name, place=f"line {parser.CurrentLineNumber}")

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(stack) > MAX_DEPTH:
            raise refuse(f"elements are nested more than {MAX_DEPTH} deep", "Flatten the file.")
        node = Node(name, name.rpartition(":")[2], attributes, parser.CurrentLineNumber, offset())
        stack[-1].content.append(node)
        stack.append(node)

    def end(_: str) -> None:
        stack.pop().closing = offset()

    def entity(*_: object) -> None:
        raise refuse("the file uses XML entities of its own", "Write the characters themselves.")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: stack[-1].content.append(text)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = entity
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        remedy = "Correct it; in text, & is written &amp; and < is written &lt;."
        raise refuse(f"the XML is malformed: {expat.ErrorString(error.code)}", remedy) from None
    return stack[0].children[0]


def encode(file: TextFile, text: str) -> bytes:
    """With references for the characters that the encoding the file claims may not have."""
    claimed = re.match(r"""<\?xml[^>]*encoding\s*=\s*["'](?!utf)""", text, re.IGNORECASE)
    if claimed and file.text.isascii():
        text = text.encode("ascii", "xmlcharrefreplace").decode()
    return file.encode(text, "xmlcharrefreplace")


def start_tag(text: str, node: Node) -> str:
    match = _START_TAG.match(text, node.start)
    assert match
    return match[0]


def end_of(text: str, node: Node) -> int:
    tag = start_tag(text, node)
    return node.start + len(tag) if tag.endswith("/>") else text.index(">", node.closing) + 1


def space_before(text: str, node: Node) -> str:
    start = node.start
    while start and text[start - 1] in " \t\r\n":
        start -= 1
    return text[start : node.start]


def opened(tag: str) -> str:
    return tag[:-2].rstrip() + ">" if tag.endswith("/>") else tag


def with_attributes(tag: str, attributes: Iterable[tuple[str, str]]) -> str:
    """A start tag with these attributes set, and the others as they are spelled."""
    for name, value in attributes:
        spelled = f'{name}="{escape_attribute(value)}"'
        found = (m for m in re.finditer(r"""([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""", tag) if m[1] == name)
        if old := next(found, None):
            tag = tag[: old.start()] + spelled + tag[old.end() :]
        else:
            end = len(tag) - (2 if tag.endswith("/>") else 1)
            tag = f"{tag[:end]} {spelled}{tag[end:]}"
    return tag


def escape(text: str) -> str:
    return text.translate(_ESCAPED)


def escape_attribute(text: str) -> str:
    return escape(text).replace('"', "&quot;").replace("\n", "&#10;").replace("\t", "&#9;")
