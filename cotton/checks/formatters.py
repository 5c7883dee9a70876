"""What one language's string formatter refuses, though its relatives take it."""

import re
from collections.abc import Iterator

from cotton.checks.case import Case, error, quote
from cotton.checks.findings import Finding


def lua(case: Case) -> Iterator[Finding]:
    if "lua" in case.profile.names and not _numbered(case.source.text):
        for match in _numbered(case.translation.text)[:1]:
            message = f"Lua cannot number an argument as {quote(match[0])} does. Keep the source's order."
            yield error("placeholders", message, match.span())


def _numbered(text: str) -> list[re.Match[str]]:
    return [match for match in re.finditer(r"%%|%\d++\$", text) if match[0] != "%%"]


def message_format(case: Case) -> Iterator[Finding]:
    """In Java's MessageFormat a lone apostrophe makes plain text of all up to the next one."""
    if "messageformat" in case.profile.names and not _quoted_arguments(case.source.text):
        for match in _quoted_arguments(case.translation.text):
            message = f"The apostrophe at {quote(match[0])} hides a placeholder. Write it as ’ or ''."
            yield error("escapes", message, (match.start(), match.start() + 1))


def _quoted_arguments(text: str) -> list[re.Match[str]]:
    quoted = re.finditer(r"''|'(?:[^']|'')*+'?", text)
    return [match for match in quoted if re.search(r"\{\d", match[0])]
