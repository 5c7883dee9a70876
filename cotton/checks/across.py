"""Runs the checks that only show across lines."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from cotton.checks.findings import Finding, Translated
from cotton.checks.registry import ACROSS_RULES


def translated(
    entry: Any, source: str, text: str, locale: str, address: Callable[[str, str, str], str], file: str = ""
) -> Translated:
    """`entry` is an `Entry`, or a row with its attributes. `address` takes speaker, listener and locale."""
    speaker, listener = entry.speaker, entry.listener
    return Translated(
        *(entry.key, source, text, locale, entry.context + entry.plural + speaker),
        *(speaker, listener, f"{file}/{entry.scene}", speaker and address(speaker, listener, locale)),
    )


def check_across(lines: Sequence[Translated]) -> list[tuple[int, Finding]]:
    """Each finding with the index of its line."""
    locales: dict[str, dict[int, Translated]] = defaultdict(dict)
    for index, line in enumerate(lines):
        if line.translation.strip() and line.translation != line.source:
            locales[line.locale][index] = line
    found = [pair for group in locales.values() for rule in ACROSS_RULES for pair in rule(group)]
    return sorted(found, key=lambda pair: pair[0])
