"""A line's text and the logic within it, as a tree."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from cotton.ink.expressions import closing, expression_end, operand_end, skip_space

Kind = Literal["text", "space", "glue", "bracket", "tag", "divert", "value", "condition", "sequence"]

_MAX_DEPTH = 32
_SPACE = r"(?:[ \t]|\\ )++"
_TYPE = r"(?:once|cycle|shuffle|stopping)"
_SEQUENCE_TYPE = re.compile(rf"[!&~$][!&~$ ]*+|{_TYPE}(?:[ \t]++{_TYPE})*+[ \t]*+:")
_ARROWS = re.compile(r"(?:->|<-)++[ \t]*+")


def _pieces(brackets: str) -> re.Pattern[str]:
    word = rf"(?:[^-<{{}}|#\\ \t\r\n{brackets}]|\\[^ \r\n]|-(?!>)|<(?![->]))++"
    return re.compile(rf"(?P<text>{word}(?:{_SPACE}{word})*+)|(?P<space>{_SPACE})|(?P<glue><>)")


# Square brackets are syntax in a choice, and text elsewhere.
_PIECES = {False: _pieces(""), True: _pieces(r"\[\]")}


class InkSyntaxError(Exception):
    def __init__(self, at: int, problem: str) -> None:
        super().__init__(problem)
        self.at = at


class Node(NamedTuple):
    kind: Kind
    start: int
    end: int
    # What is no text: an expression, a sequence's type, or the whole of a tag or divert.
    code: str = ""
    branches: "tuple[Run, ...]" = ()


class Run(NamedTuple):
    """A line's content, or one branch."""

    start: int
    end: int
    nodes: tuple[Node, ...]


class Head(NamedTuple):
    """What follows an opening brace, up to the first branch."""

    kind: Literal["condition", "sequence"]
    code: str
    end: int


def read_head(text: str, brace: int) -> Head:
    at = skip_space(text, brace + 1)
    if typed := _SEQUENCE_TYPE.match(text, at):
        return Head("sequence", typed[0].strip(), typed.end())
    end = expression_end(text, at)
    if end is not None and text.startswith(":", end):
        return Head("condition", text[at:end].strip(), end + 1)
    return Head("sequence", "", at)


def opens_block(text: str, brace: int) -> bool:
    """Whether its branches are on the lines below."""
    return text.startswith(("\r", "\n"), skip_space(text, read_head(text, brace).end))


def read_run(text: str, start: int, *, choice: bool, depth: int = 0) -> Run:
    """Reads up to the end of the line or branch, or to a block of several lines."""
    nodes: list[Node] = []
    at, diverted = start, False
    while node := _node(text, at, choice, depth):
        if diverted and node.kind not in ("space", "tag"):
            raise InkSyntaxError(at, "nothing may follow a divert")
        diverted |= node.kind == "divert"
        nodes.append(node)
        at = node.end
    return Run(start, at, tuple(nodes))


def read_alone(text: str) -> Run:
    """A segment, which does not say whether it is a choice. Its brackets are taken for a choice's."""
    if found := re.search(r"[\r\n]|/[/*]", text):
        comment = rf"{found[0]} starts a comment; write /\{found[0][-1]}"
        raise InkSyntaxError(found.start(), "keep it on one line" if found[0].isspace() else comment)
    run = read_run(text, 0, choice=True)
    if run.end < len(text):
        raise stray(text, run.end)
    return run


def stray(text: str, at: int) -> InkSyntaxError:
    return InkSyntaxError(at, rf"a lone {text[at]} is syntax; write \{text[at]} if it is text")


def read_braces(text: str, start: int, *, choice: bool, depth: int = 0) -> Node:
    if depth >= _MAX_DEPTH:
        raise InkSyntaxError(start, f"braces are nested more than {_MAX_DEPTH} deep")
    head = read_head(text, start)
    end = None if head.code else expression_end(text, head.end)
    if end is not None and text.startswith("}", end) and "||" not in text[start:end]:
        return Node("value", start, end + 1, text[head.end : end].strip())
    branches = [read_run(text, head.end, choice=choice, depth=depth + 1)]
    while text.startswith("|", branches[-1].end):
        branches.append(read_run(text, branches[-1].end + 1, choice=choice, depth=depth + 1))
    if not text.startswith("}", branches[-1].end):
        raise InkSyntaxError(start, r"this { is not closed on its line; write \{ if it is text")
    if not head.code and len(branches) == 1:
        raise InkSyntaxError(start, r"these braces hold neither a value nor alternatives; write \{ and \}")
    return Node(head.kind, start, branches[-1].end + 1, head.code, tuple(branches))


def _node(text: str, at: int, choice: bool, depth: int) -> Node | None:
    if piece := _PIECES[choice].match(text, at):
        if piece["glue"]:
            return Node("glue", at, piece.end(), "<>")
        return Node("text" if (piece["text"] or "").strip() else "space", at, piece.end())
    if text.startswith(("[", "]"), at):
        return Node("bracket", at, at + 1, text[at])
    if text.startswith("{", at) and not opens_block(text, at):
        return read_braces(text, at, choice=choice, depth=depth)
    if text.startswith("#", at):
        end = _tag_end(text, at, choice)
        return Node("tag", at, end, text[at:end].rstrip(" \t"))
    end = at
    while arrows := _ARROWS.match(text, end):
        end = operand_end(text, arrows.end()) or arrows.end()
    return Node("divert", at, end, text[at:end].strip()) if end > at else None


def _tag_end(text: str, at: int, choice: bool) -> int:
    """A tag takes all the text after it, and may have logic of its own."""
    while True:
        if piece := _PIECES[choice].match(text, at):
            at = piece.end()
        elif text.startswith("#", at):
            at += 1
        elif text.startswith("{", at) and (end := closing(text, at)):
            at = end
        else:
            return at


def walk(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        for branch in node.branches:
            yield from walk(branch.nodes)


def prints(nodes: Sequence[Node]) -> bool:
    return any(node.kind in ("text", "value") for node in walk(nodes))


def stretches(nodes: Sequence[Node]) -> list[tuple[int, int]]:
    """The parts of a line that are translated, each as a whole. The code around them is left out.

    Alternatives that all print something stay together, and so does a choice with text outside its
    brackets, because another language may have to move words between them.
    """
    if not any(node.kind == "text" for node in walk(nodes)):
        return []
    shown = [index for index, node in enumerate(nodes) if node.kind == "bracket" or prints([node])]
    # A tag before a choice's bracket would swallow any text that was put after it.
    first = next(index for index, node in enumerate(nodes) if node.kind == "tag" or index == shown[0])
    nodes = nodes[first : shown[-1] + 1]
    if nodes[0].kind == nodes[-1].kind == "bracket" and len(nodes) > 2:
        inner = nodes[1:-1]
        if all(node.kind != "bracket" for node in inner):
            return stretches(inner)
    branches = nodes[0].branches if len(nodes) == 1 else ()
    if len(branches) == 1 or not all(prints(branch.nodes) for branch in branches):
        return [span for branch in branches for span in stretches(branch.nodes)]
    return [(nodes[0].start, nodes[-1].end)]
