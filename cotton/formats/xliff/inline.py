"""XLIFF's inline elements as tags in a text: `<g id="1">..</g>`, `<ph id="2"/>`."""

import re
from collections.abc import Iterator, Sequence

from cotton.formats import xml
from cotton.formats.xml import Node

# The others stand for native code, which a translation does not change.
_PAIRED = ("g", "pc", "mrk")
_TAG = re.compile(
    r'(</(?:g|pc|mrk)>|<(?:g|pc|mrk) id="[^"]*">|<(?:x|[be]x|ph|[be]pt|it|[se][cm]) id="[^"]*"/>)'
)


def text_of(node: Node) -> str:
    return "".join(piece for piece, _ in _pieces(node))


def _pieces(node: Node) -> Iterator[tuple[str, Node | None]]:
    """Runs of text, and tags with the element that each begins."""
    for item in node.content:
        if isinstance(item, str):
            yield item, None
        elif item.tag == "cp":
            code = item.attributes.get("hex", "")
            yield chr(int(code, 16)) if re.fullmatch("[0-9a-fA-F]{1,5}", code) else "\ufffd", None
        elif item.attributes.get("mtype") == "seg":
            yield from _pieces(item)
        elif item.tag in _PAIRED:
            yield f'<{item.tag} id="{_id(item)}">', item
            yield from _pieces(item)
            yield f"</{item.tag}>", None
        else:
            yield f'<{item.tag} id="{_id(item)}"/>', item


def _id(node: Node) -> str:
    names = ("id", "mid", "startRef", "rid")
    return xml.escape_attribute(
        next((node.attributes[name] for name in names if name in node.attributes), "")
    )


def spell(text: str, models: Sequence[tuple[str, Node]], *, code_points: bool) -> str:
    """`text` as XML, each tag spelled as one of `models` (a file's text and an element in it) has it.

    ValueError says why it cannot be.
    """
    known: dict[str, list[tuple[str, Node]]] = {}
    literal = set()
    for file, model in models:
        for piece, node in _pieces(model):
            if node:
                known.setdefault(piece, []).append((file, node))
        literal |= {tag for run in model.content if isinstance(run, str) for tag in _TAG.findall(run)}
    parts = []
    open_pairs: list[Node] = []
    for index, piece in enumerate(_TAG.split(text)):
        if piece in known and index % 2:
            # Tags that share an id may still differ, so they are taken in their order.
            file, node = known[piece].pop(0) if known[piece][1:] else known[piece][0]
            paired = node.tag in _PAIRED
            open_pairs += [node] if paired else []
            parts.append(
                xml.opened(xml.start_tag(file, node)) if paired else file[node.start : xml.end_of(file, node)]
            )
        elif open_pairs and piece == f"</{open_pairs[-1].tag}>":
            parts.append(f"</{open_pairs.pop().name}>")
        elif index % 2 and piece not in literal:
            raise ValueError(f"{piece} is not in the source, or closes no open tag")
        else:
            parts.append(_escape(piece, code_points=code_points))
    if open_pairs:
        raise ValueError(f"<{open_pairs[-1].tag}> is not closed")
    return "".join(parts)


def _escape(text: str, *, code_points: bool) -> str:
    if not code_points and xml.FORBIDDEN.search(text):
        raise ValueError("XLIFF 1.2 cannot hold a control character")
    return xml.FORBIDDEN.sub(lambda match: f'<cp hex="{ord(match[0]):04X}"/>', xml.escape(text))
