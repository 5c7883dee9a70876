"""A data file as a tree of JSON values that know where they stand."""

import copy
import re
from collections.abc import Iterator

from cotton.formats.json import syntax
from cotton.formats.json.syntax import Node
from cotton.formats.text import TextFile

TILES = re.compile(r'(?<="data":)\s*+\[([\d,\s]++)\]')
_ABSENT = Node()


def parse(file: TextFile) -> Node:
    """Without a map's tiles, which are most of its file and would be most of the work."""
    lighter = copy.copy(file)
    lighter.text = TILES.sub(
        lambda tiles: re.sub(r"[\d,]+", lambda run: " " * len(run[0]), tiles[0]), file.text
    )
    return syntax.parse(lighter)


def at(node: Node, *path: str | int) -> Node:
    """The value at the path, or an empty one."""
    for name in path:
        node = next((member for member in node.members if member.name == name), _ABSENT)
    return node


def number(node: Node, *path: str | int) -> int | None:
    spelled = at(node, *path).spelled.removesuffix(".0")
    return int(spelled) if spelled.isdigit() and len(spelled) < 10 else None


def strings(node: Node, path: str = "") -> Iterator[tuple[str, Node]]:
    """Each string in the value, with its path."""
    if node.text is not None:
        yield path, node
    for name, member in node.by_name().items():
        yield from strings(member, f"{path}.{name}")


def end(node: Node) -> int:
    return node.start + len(node.spelled)
