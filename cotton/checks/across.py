"""Warnings that only show across lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cotton.checks.case import quote, warning
from cotton.checks.findings import Finding
from cotton.guidance.glossary.words import fold, is_unspaced, stem

# Up to four capitalized words, such as `Cloak` or `Ring of Might`, or a few characters of an unspaced script.
_NAME = re.compile(r"[^\W\d_][^\W\d_]*+(?:[ '’-][^\W\d_]++){0,3}")
_SMALL = ("of", "the", "s", "de", "la", "du", "der", "des", "von")


class Translated(NamedTuple):
    """A line. Equal sources may differ in `context`: a msgctxt, a plural category or a speaker."""

    key: str
    source: str
    translation: str
    locale: str
    context: str = ""


def check_across(lines: Sequence[Translated]) -> list[tuple[int, Finding]]:
    """Each finding with the index of its line."""
    locales: dict[str, dict[int, Translated]] = defaultdict(dict)
    for index, line in enumerate(lines):
        if line.translation.strip() and line.translation != line.source:
            locales[line.locale][index] = line
    found: list[tuple[int, Finding]] = []
    for group in locales.values():
        names = {index: line for index, line in group.items() if _is_name(line.source)}
        found += [*_inconsistent(group), *_same_name(names), *_term_drift(names)]
    return sorted(found, key=lambda pair: pair[0])


def _is_name(text: str) -> bool:
    if len(text) > 40 or not _NAME.fullmatch(text):
        return False
    return len(text) <= 8 if is_unspaced(text) else text[0].isupper() or " " not in text


def _about(index: int, line: Translated, check: str, message: str) -> tuple[int, Finding]:
    return index, warning(check, message, (0, len(line.translation)))


def _inconsistent(lines: dict[int, Translated]) -> Iterator[tuple[int, Finding]]:
    first: dict[tuple[str, str], Translated] = {}
    for index, line in lines.items():
        # `name_female` is meant to differ from `name`.
        variant = re.search(r"(?i)[._-](?:fe)?male$", line.key)
        other = first.setdefault((line.source, line.context + (variant[0] if variant else "")), line)
        if other.translation.strip() != line.translation.strip():
            message = f"The same source is {quote(other.translation)} in {quote(other.key)}."
            yield _about(index, line, "inconsistent", f"{message} Use one wording if both mean the same.")


def _stems(name: str) -> list[str]:
    return [stem(word) for word in re.split("[ '’-]", name) if word.lower() not in _SMALL]


def _same_name(names: dict[int, Translated]) -> Iterator[tuple[int, Finding]]:
    first: dict[str, Translated] = {}
    for index, line in names.items():
        other = first.setdefault(fold(line.translation.strip()), line)
        if other is not line and "".join(_stems(other.source)) != "".join(_stems(line.source)):
            message = (
                f"{quote(other.source)} in {quote(other.key)} has this translation too. Tell the two apart."
            )
            yield _about(index, line, "same_name", message)


def _pieces(translation: str) -> set[str]:
    """Two renderings of one word share a Han character or syllable, or three letters in a row."""
    text = fold(translation)
    size = 1 if is_unspaced(text) else 3
    pieces = {word[at : at + size] for word in text.split() for at in range(max(1, len(word) - size + 1))}
    return pieces - set("の的之의ー・")


def _term_drift(names: dict[int, Translated]) -> Iterator[tuple[int, Finding]]:
    """`Fire Rune` and `Ice Rune` share a word, so their translations should share something."""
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
                yield _about(index, names[index], "term_drift", message)
