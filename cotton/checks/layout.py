"""The line fits its box."""

from collections.abc import Iterator

from cotton.checks.case import Case, error, warning
from cotton.findings import Finding
from cotton.markup.line import width


def limits(case: Case) -> Iterator[Finding]:
    max_length, max_lines = case.subject.max_length, case.subject.max_lines
    if not (max_length or max_lines):
        return
    lines = case.translation.visible().split("\n")
    length = sum(map(width, lines))
    if max_length and length > max_length:
        wide = " (a wide character counts as 2)" if length > sum(map(len, lines)) else ""
        message = f"The text is {length} long{wide} and the limit is {max_length}. Cut {length - max_length} or more."
        yield error("max_length", message, case.whole)
    if max_lines and len(lines) > max_lines:
        message = f"The text has {len(lines)} lines and the limit is {max_lines}. Use fewer line breaks."
        yield error("max_lines", message, case.whole)


def whitespace(case: Case) -> Iterator[Finding]:
    """Games join strings, so a space at the edge can matter."""
    source, translation = case.source.text, case.translation.text
    for edge, index, place in (("start", 0, (0, 1)), ("end", -1, (len(translation) - 1, len(translation)))):
        if source and translation and source[index].isspace() != translation[index].isspace():
            # Full-width punctuation brings its own space, and French puts one before a colon.
            if translation[index] in "：，。！？、（）" or translation[:2].lstrip() in (":", "!", "?", ";"):
                continue
            advice = (
                "has whitespace at its {}. Keep it."
                if source[index].isspace()
                else "has no whitespace at its {}. Remove it."
            )
            yield warning("whitespace", "The source " + advice.format(edge), place)
