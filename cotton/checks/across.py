"""Runs the checks that only show across lines."""

from collections import defaultdict
from collections.abc import Sequence

from cotton.checks.findings import Finding, Translated
from cotton.checks.registry import ACROSS_RULES


def check_across(lines: Sequence[Translated]) -> list[tuple[int, Finding]]:
    """Each finding with the index of its line."""
    locales: dict[str, dict[int, Translated]] = defaultdict(dict)
    for index, line in enumerate(lines):
        if line.translation.strip() and line.translation != line.source:
            locales[line.locale][index] = line
    found = [pair for group in locales.values() for rule in ACROSS_RULES for pair in rule(group)]
    return sorted(found, key=lambda pair: pair[0])
