"""Sentences that have nothing in common do not share a translation."""

from collections.abc import Iterator, Mapping

from cotton.checks.case import quote, warning
from cotton.checks.consistency import is_name
from cotton.checks.findings import Finding, Translated
from cotton.checks.length import size

# "Sure." and "Of course." may well become one word.
_LEAST_SOURCE, _LEAST_TRANSLATION = 20, 12


def _pairs(text: str) -> set[str]:
    folded = "".join(filter(str.isalnum, text.casefold()))
    return {folded[at : at + 2] for at in range(len(folded) - 1)}


def _related(one: str, other: str) -> bool:
    """As a singular is to its plural, or a line to its rewording."""
    first, second = _pairs(one), _pairs(other)
    return 2 * len(first & second) >= min(len(first), len(second))


def same_text(lines: Mapping[int, Translated]) -> Iterator[tuple[int, Finding]]:
    first: dict[str, Translated] = {}
    for index, line in lines.items():
        other = first.setdefault(line.translation.strip(), line)
        if other.source == line.source or (is_name(line.source) and is_name(other.source)):
            continue
        long = max(size(line.source), size(other.source)) >= _LEAST_SOURCE
        if long and size(line.translation) >= _LEAST_TRANSLATION and not _related(line.source, other.source):
            message = (
                f"{quote(other.source)} in {quote(other.key)} has this translation too. "
                "Translate each line from its own source."
            )
            yield index, warning("same_text", message, (0, len(line.translation)))
