"""The markup that was learned from a game's text."""

from collections.abc import Iterator, Sequence
from typing import Any

from cli.render.output import counted, one_line
from cotton.checkout.own_markup import offered_patterns, shapes_of
from cotton.checkout.sources import Source


def as_json(sources: Sequence[Source]) -> dict[str, Any]:
    return {"own_markup": shapes_of(sources), "patterns_line": offered_patterns(sources) or None}


def lines(sources: Sequence[Source]) -> Iterator[str]:
    if not (shapes := shapes_of(sources)):
        return
    yield "This looks like the game's own markup, so a translation that loses it draws a warning:"
    for shape in shapes:
        evidence = f"; translations keep {shape.kept:,} of {shape.translated:,}" if shape.translated else ""
        yield f"  {one_line('  '.join(shape.examples))}  ({counted(shape.lines, 'line')}{evidence})"
    yield "To make that an error, put this in cotton.toml:"
    yield f"  {offered_patterns(sources)}"
