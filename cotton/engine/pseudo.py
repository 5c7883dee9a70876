"""Pseudo-localization: accented, longer text with its markup intact."""

import math
import re
from collections.abc import Iterable

from cotton.checks.terms import occurrences
from cotton.guidance.terms import Term
from cotton.markup import parse, profile
from cotton.markup.line import width

OPEN, CLOSE, PAD = "⟦", "⟧", "·"
_ACCENTS = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "áƀçďéƒĝĥíĵķĺɱñóþɋŕšţúṽŵẋýžÁƁÇĎÉƑĜĤÍĴĶĹṀÑÓÞɊŔŠŢÚṼŴẊÝŽ",
)
# Yarn Spinner reads a leading name as the speaker.
_SPEAKER = re.compile(r"[^:\n\[]{1,40}: ")
_GROWTH = ((10, 0.6), (30, 0.4))
_LONG_GROWTH = 0.3


def pseudo(text: str, markup: str, patterns: Iterable[str] = (), terms: Iterable[Term] = ()) -> str:
    """`Hello {name}` becomes `⟦Ĥéĺĺó {name}··⟧`. A cut bracket in the game shows an overflow."""
    if not text.strip():
        return text
    syntax = profile(markup, patterns)
    line = parse(text, syntax)
    if line.tokens and line.tokens[0].kind == "context":
        return pseudo(text[line.tokens[0].end :], markup, patterns, terms)
    kept = [(token.start, token.end) for token in line.tokens]
    if "stardew" in syntax.names:
        # With an accent on its letter, the % of `%s` would begin a narration.
        kept += [found.span() for found in re.finditer(r"%[sd]\b", text)]
    for term in terms:
        if term.kind == "keep":
            kept += [span for word in (term.term, *term.variants) for span in occurrences(word, text)]
    speaker = _SPEAKER.match(text) if "yarn" in syntax.names else None
    start = speaker.end() if speaker else len(text) - len(text.lstrip())
    if line.tokens and (line.tokens[0].family, line.tokens[0].start) == ("narration", 0):
        start = line.tokens[0].end
    end = max(start, len(text.rstrip()))
    letters = list(text.translate(_ACCENTS))
    for left, right in kept:
        letters[left:right] = text[left:right]
    return f"{text[:start]}{OPEN}{''.join(letters[start:end])}{_padding(line.visible())}{CLOSE}{text[end:]}"


def looks_pseudo(text: str) -> bool:
    """Whether `pseudo` made this text."""
    return OPEN in text and text.rstrip().endswith(PAD + CLOSE)


def _padding(visible: str) -> str:
    """Short texts grow the most in translation. The brackets are part of the growth."""
    columns = width(visible)
    growth = next((share for limit, share in _GROWTH if columns <= limit), _LONG_GROWTH)
    count = max(1, math.ceil(columns * growth) - 2)
    # Spaces let a long line wrap, as a real one would.
    return " ".join(PAD * min(7, count - at) for at in range(0, count, 8))
