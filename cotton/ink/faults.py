"""Whether a translation has the logic of its source, so that the story compiles and takes the same paths."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cotton.ink.expressions import WORD_OPERATORS
from cotton.ink.line import InkSyntaxError, Node, Run, prints, read_alone, stretches, walk

# A call may change the story's state, and a division may fail outside the condition that guards it.
_HAS_EFFECT = re.compile(rf"\b(?!(?:not|{WORD_OPERATORS})\b)\w++\s*+\(|[/%]|\bmod\b")
_FIXED = ("glue", "bracket", "tag", "divert")
_ESCAPES = r"In text, write \[ \] \# \| -\> <\- and <\>."


class Fault(NamedTuple):
    message: str
    start: int
    end: int
    # Otherwise the story runs, and a person may accept the text.
    fatal: bool = True


def faults(source: str, translation: str) -> list[Fault]:
    if translation == source:
        return []
    whole = 0, len(translation)
    try:
        theirs = read_alone(translation)
    except InkSyntaxError as fault:
        return [Fault(f"Ink cannot compile this: {fault}.", fault.at, fault.at + 1)]
    try:
        ours = read_alone(source)
    except InkSyntaxError as fault:
        return [Fault(f"The source is not a line of Ink: {fault}.", *whole)]
    found = [*_fixed(ours, theirs), *_movable(ours, theirs)]
    if translation.lstrip().startswith(">>>"):
        found.append(Fault("A line that starts with >>> is a command for the game. Remove it.", *whole))
    if not any(fault.fatal for fault in found):
        found += [Fault(message, *whole) for message in _silences(ours, theirs)]
    return found


def _is_fixed(node: Node) -> bool:
    return any(one.kind in _FIXED or _HAS_EFFECT.search(one.code) for one in walk([node]))


def _outline(node: Node) -> str:
    """A node without its text, and without the logic that only chooses words."""
    if node.kind in _FIXED:
        return node.code
    branches = [" ".join(map(_outline, filter(_is_fixed, one.nodes))) or "…" for one in node.branches]
    if node.kind == "condition":
        # A language may need an "otherwise" that the source does without.
        return f"{{{node.code}:{'|'.join(branches).removesuffix('|…')}}}"
    return f"{{{node.code}{'|'.join(branches)}}}"


def _fixed(ours: Run, theirs: Run) -> Iterator[Fault]:
    """What acts on the story keeps its order, its branch and its side of a choice's brackets."""
    wanted, found = (list(filter(_is_fixed, run.nodes)) for run in (ours, theirs))
    expected, given = (list(map(_outline, nodes)) for nodes in (wanted, found))
    if expected == given:
        return
    calls_swapped = sorted(expected) == sorted(given) and all(
        one.kind == other.kind == "value" or _outline(one) == _outline(other)
        for one, other in zip(wanted, found, strict=True)
    )
    has, needs = (f"`{' '.join(code)}`" if code else "none" for code in (given, expected))
    message = f"The source's Ink code is {needs}, the translation's {has}. Keep it, in its order. {_ESCAPES}"
    yield Fault(message, theirs.start, theirs.end, not calls_swapped)


def _name(node: Node) -> str:
    if node.kind == "sequence":
        return f"{{{node.code}{'|'.join('…' * len(node.branches))}}}"
    return f"{{{node.code}:…}}" if node.branches else f"{{{node.code}}}"


def _movable(ours: Run, theirs: Run) -> Iterator[Fault]:
    """What only chooses words may be moved and repeated. It may use no name that the source does not."""
    known = Counter(_name(node) for node in walk(ours.nodes) if node.branches or node.kind == "value")
    logic = [node for node in walk(theirs.nodes) if node.branches or node.kind == "value"]
    for node in logic:
        if _name(node) not in known:
            advice = r"Keep each condition and the number of alternatives. Write a colon in text as \:."
            yield Fault(f"`{_name(node)}` is not in the source. {advice}", node.start, node.end)
        elif node.kind == "condition" and (len(node.branches) > 2 or not node.branches[0].nodes):
            message = f"`{_name(node)}` takes one or two branches, and the first may not be empty."
            yield Fault(message, node.start, node.end)
    used = Counter(map(_name, logic))
    for name in dict.fromkeys(_name(node) for node in walk(ours.nodes) if node.branches):
        if used[name] < known[name]:
            message = f"`{name}` is missing. Keep it, and translate the text of its branches."
            yield Fault(message, theirs.start, theirs.end, fatal=False)


def _silences(ours: Run, theirs: Run) -> Iterator[str]:
    """Where the source always shows something, so must the translation."""
    for what, wanted, found in zip(("offers", "prints"), _uses(ours.nodes), _uses(theirs.nodes), strict=True):
        if prints(wanted) and not prints(found):
            yield f"The choice {what} nothing. `A[B]C` offers AB, then prints AC."
            return
    if _is_whole(ours) and not _is_whole(theirs):
        yield "Keep words outside the logic, and keep code that prints nothing away from the line's ends."


def _uses(nodes: Sequence[Node]) -> tuple[Sequence[Node], Sequence[Node]]:
    """What a choice offers, and what it prints."""
    marks = [index for index, node in enumerate(nodes) if node.kind == "bracket"]
    if len(marks) != 2:
        return nodes, nodes
    return nodes[: marks[1]], [*nodes[: marks[0]], *nodes[marks[1] :]]


def _is_whole(run: Run) -> bool:
    """Whether it would be read back from a file as the one segment that it is."""
    nodes = [node for node in run.nodes if node.kind != "space"]
    return bool(nodes) and stretches(run.nodes) == [(nodes[0].start, nodes[-1].end)]
