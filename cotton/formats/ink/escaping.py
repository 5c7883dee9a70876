"""Backslashes for the characters that are syntax only because of where a translation happens to stand."""

import re
from collections.abc import Iterator

from cotton.formats.ink.script import KEYWORDS, TextSlot
from cotton.formats.text import splice
from cotton.ink.expressions import WORD_OPERATORS
from cotton.ink.line import Run, read_alone, walk

_STARTS_STATEMENT = re.compile(rf"[-*+=>!&$]|{KEYWORDS}")
# The compiler gives up on these as an expression without reporting an error, as it would for `Ja?`.
_PLAINLY_WORDS = re.compile(rf"(?!not\b)\w++(?:,|\|(?!\|)| ++(?!(?:{WORD_OPERATORS})\b)\w)")


def escaped(text: str, slot: TextSlot, *, after_speaker: bool) -> str:
    """`text`, which has no fatal fault, as it must be spelled in the slot."""
    text = as_read(text)
    run = read_alone(text)
    places = set(_inner_places(text, run))
    if not after_speaker and run.nodes[0].kind == "text" and _misleads(text, slot):
        places.add(0)
    spelled = splice(text, ((at, at, "\\") for at in places if text[at] != "\\"))
    if slot.choice and text[0] == "{" and not (after_speaker or slot.before.strip()):
        # Or it would be the choice's condition.
        spelled = "\\ " + spelled
    # It must not make a comment or an arrow with what follows.
    return spelled + " " if text[-1] in "/<" else spelled


def as_read(spelled: str) -> str:
    """Without the spaces at its ends, which a reader of the file takes for no part of it."""
    nodes = [node for node in read_alone(spelled).nodes if node.kind != "space"]
    return spelled[nodes[0].start : nodes[-1].end]


def _misleads(text: str, slot: TextSlot) -> bool:
    is_label = text[0] == "(" and bool(slot.marker)
    is_condition = slot.may_be_condition and not _PLAINLY_WORDS.match(text)
    return is_label or is_condition or bool(_STARTS_STATEMENT.match(text))


def _inner_places(text: str, run: Run) -> Iterator[int]:
    nodes = list(walk(run.nodes))
    for one in (run, *(branch for node in nodes for branch in node.branches)):
        previous = "bracket"
        for node in (node for node in one.nodes if node.kind != "space"):
            if previous == "bracket" and text[node.start] == "~":
                yield node.start
            previous = node.kind
    for node in nodes:
        first = node.branches[0].nodes if node.kind == "sequence" and not node.code else ()
        if first and first[0].kind == "text" and not _PLAINLY_WORDS.match(text, first[0].start):
            yield first[0].start
