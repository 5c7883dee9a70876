"""The children of an XML root, as the blocks of a string table."""

import re
from collections.abc import Iterator

from cotton.formats import xml
from cotton.formats.keyed import Value
from cotton.formats.text import TextFile

_REST_OF_LINE = re.compile(r"[ \t]*+(?:<!--((?:(?!-->)[^\r\n])*+)-->[ \t]*+)?(?:\r\n?|\n)")
_COMMENT_ABOVE = re.compile(r"<!--((?:(?!-->).)*+)-->[ \t]*+(?:\r\n?|\n)?[ \t]*+\Z", re.DOTALL)


def with_room(file: TextFile) -> TextFile:
    """Puts a line break into a root that has no content, after which blocks can go."""
    root = xml.parse(file)
    tag = xml.start_tag(file.text, root)
    if root.content:
        return file
    end = root.start + len(tag)
    closing = f"</{root.name}>" if tag.endswith("/>") else ""
    text = file.text[: root.start] + xml.opened(tag) + file.newline + closing + file.text[end:]
    return TextFile(file.encode(text), file.name, file.encoding)


def content_start(text: str, parent: xml.Node) -> int:
    """The start of the line after the start tag."""
    end = parent.start + len(xml.start_tag(text, parent))
    rest = _REST_OF_LINE.match(text, end)
    return rest.end() if rest and rest[1] is None else end


def children(text: str, parent: xml.Node) -> Iterator[tuple[xml.Node, int, int, str]]:
    """Each child with its start and end, in whole lines if it has them to itself, and its comment."""
    previous = parent.start
    for node in parent.children:
        before, start, end = text[previous : node.start], node.start, xml.end_of(text, node)
        above = _COMMENT_ABOVE.search(before) if "<!--" in before else None
        comments = [above[1]] if above else []
        indent = len(before) - len(before.rstrip(" \t"))
        if text[start - indent - 1] in "\r\n" and (rest := _REST_OF_LINE.match(text, end)):
            start, end = start - indent, rest.end()
            comments.append(rest[1] or "")
        yield node, start, end, " ".join(" ".join(comments).split())
        previous = end


def value(text: str, node: xml.Node, content: str) -> Value:
    """Spans the whole element, since an empty one has no place for a text."""
    return Value(content, node.start, xml.end_of(text, node), node.line)
