"""The line fits its box."""

from collections.abc import Iterator

from cotton.checks.case import Case, error, warning
from cotton.checks.findings import Finding
from cotton.markup.line import width


def limits(case: Case) -> Iterator[Finding]:
    max_length, max_lines = case.subject.max_length, case.subject.max_lines
    if box := case.subject.box:
        # In a box with a width, `drawing.fit` counts the lines after wrapping.
        max_lines = None if box.max_width else box.max_lines
    if not (max_length or max_lines):
        return
    lines = case.translation.visible().split("\n")
    length = sum(map(width, lines))
    if max_length and length > max_length:
        wide = " (a wide character counts as 2)" if length > sum(map(len, lines)) else ""
        message = f"The text is {length} long{wide} and the limit is {max_length}."
        yield error("max_length", f"{message} Cut {length - max_length} or more.", case.whole)
    if max_lines and len(lines) > max_lines:
        message = f"The text has {len(lines)} lines and the limit is {max_lines}. Use fewer line breaks."
        yield error("max_lines", message, case.whole)


def whitespace(case: Case) -> Iterator[Finding]:
    """Games join strings, so a space at the edge can matter."""
    source, translation = case.source.text, case.translation.text
    if not (source and translation):
        return
    last = len(translation) - 1
    for edge, wanted, sign, at in (
        ("start", source[0], translation[0], 0),
        ("end", source[-1], translation[-1], last),
    ):
        # Full-width punctuation brings its own space, and French puts one before a colon.
        if sign in "：，。！？、（）" or (at == 0 and translation[1:2] in (":", "!", "?", ";")):
            continue
        if wanted.isspace() and not sign.isspace():
            yield warning("whitespace", f"The source has whitespace at its {edge}. Keep it.", (at, at + 1))
        elif sign.isspace() and not wanted.isspace():
            yield warning("whitespace", f"Remove the whitespace at the {edge}.", (at, at + 1))
