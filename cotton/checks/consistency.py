"""The same things are named the same way. Each rule gets one locale's lines, by index."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from cotton.checks.case import quote, warning
from cotton.checks.findings import Finding, Translated
from cotton.guidance.glossary.words import fold, is_unspaced, stem

# Up to four capitalized words, such as `Cloak` or `Ring of Might`, or a few characters of an unspaced script.
_NAME = re.compile(r"[^\W\d_][^\W\d_]*+(?:[ '’-][^\W\d_]++){0,3}")
_SMALL = ("of", "the", "s", "de", "la", "du", "der", "des", "von")


def is_name(text: str) -> bool:
    if len(text) > 40 or not _NAME.fullmatch(text):
        return False
    return len(text) <= 8 if is_unspaced(text) else text[0].isupper() or " " not in text


def _names(lines: Mapping[int, Translated]) -> dict[int, Translated]:
    return {index: line for index, line in lines.items() if is_name(line.source)}


def inconsistent(lines: Mapping[int, Translated]) -> Iterator[tuple[int, Finding]]:
    first: dict[tuple[str, str], Translated] = {}
    for index, line in lines.items():
        # `name_female` is meant to differ from `name`.
        variant = re.search(r"(?i)[._-](?:fe)?male$", line.key)
        other = first.setdefault((line.source, line.context + (variant[0] if variant else "")), line)
        if other.translation.strip() != line.translation.strip():
            message = f"The same source is {quote(other.translation)} in {quote(other.key)}."
            advice = "Use one wording if both mean the same."
            yield index, warning("inconsistent", f"{message} {advice}", (0, len(line.translation)))


def _stems(name: str) -> list[str]:
    return [stem(word) for word in re.split("[ '’-]", name) if word.lower() not in _SMALL]


def same_name(lines: Mapping[int, Translated]) -> Iterator[tuple[int, Finding]]:
    first: dict[str, Translated] = {}
    for index, line in _names(lines).items():
        other = first.setdefault(fold(line.translation.strip()), line)
        if other is not line and "".join(_stems(other.source)) != "".join(_stems(line.source)):
            message = (
                f"{quote(other.source)} in {quote(other.key)} has this translation too. Tell the two apart."
            )
            yield index, warning("same_name", message, (0, len(line.translation)))


def _pieces(translation: str) -> set[str]:
    """Two renderings of one word share a Han character or syllable, or three letters in a row."""
    text = fold(translation)
    size = 1 if is_unspaced(text) else 3
    pieces = {word[at : at + size] for word in text.split() for at in range(max(1, len(word) - size + 1))}
    return pieces - set("の的之의ー・")


def term_drift(lines: Mapping[int, Translated]) -> Iterator[tuple[int, Finding]]:
    """`Fire Rune` and `Ice Rune` share a word, so their translations should share something."""
    names = _names(lines)
    families: dict[str, dict[str, int]] = defaultdict(dict)
    for index, line in names.items():
        words = [word for word in line.source.split() if word not in _SMALL]
        if len(words) > 1 and all(word[0].isupper() for word in words):
            head = words[0] if " of " in line.source else words[-1]
            families[head].setdefault(line.source, index)
    for head, members in families.items():
        pieces = {index: _pieces(names[index].translation) for index in members.values()}
        shared = Counter(piece for own in pieces.values() for piece in sorted(own))
        commonest = max(shared, key=shared.__getitem__, default="")
        model = next((names[index] for index, own in pieces.items() if commonest in own), None)
        for index, own in pieces.items():
            if model and model is not names[index] and all(shared[piece] == 1 for piece in own):
                message = (
                    f"{quote(head)} is translated another way in {quote(model.translation)} for "
                    f"{quote(model.source)}. Use one word, and add it to the glossary."
                )
                yield index, warning("term_drift", message, (0, len(names[index].translation)))
