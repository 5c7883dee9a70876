"""Printing. A script's text reaches the terminal as plain text, never as markup or an escape sequence."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import TextIO

# Control characters, and those that reorder the text around them.
_ACTIVE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    return _ACTIVE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(text: str = "") -> None:
    _print(text, sys.stdout)


def note(text: str) -> None:
    _print(text, sys.stderr)


def _print(text: str, stream: TextIO) -> None:
    encoding = stream.encoding or "utf-8"
    print(inert(text).encode(encoding, "backslashreplace").decode(encoding), file=stream)


def emit(document: object) -> None:
    """Prints plain values, dataclasses and models as one JSON document, in ASCII, which any pipe carries."""
    from pydantic_core import to_jsonable_python

    print(
        json.dumps(
            document,
            default=lambda value: float(value) if isinstance(value, Decimal) else to_jsonable_python(value),
        )
    )


def one_line(text: str | None, width: int = 60) -> str:
    flat = inert(text or "").replace("\n", "\\n")
    return flat if len(flat) <= width else flat[: width - 1] + "…"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from wcwidth import wcswidth

    cells = [[one_line(str(cell), 200) for cell in row] for row in (header, *rows)]
    sizes = [[max(wcswidth(cell), 0) for cell in row[:-1]] for row in cells]
    widths = [max(column) for column in zip(*sizes, strict=True)]
    for row, own in zip(cells, sizes, strict=True):
        padded = (cell + " " * (width - size) for cell, width, size in zip(row, widths, own, strict=False))
        say("  ".join([*padded, row[-1]]).rstrip())


def usd(amount: Decimal | float) -> str:
    return f"USD {amount:,.4f}" if 0 < amount < 1 else f"USD {amount:,.2f}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shown(root: Path, path: str) -> str:
    """A path as the user would type it here."""
    whole, here = (root / path).resolve(), Path.cwd().resolve()
    return (whole.relative_to(here) if whole.is_relative_to(here) else whole).as_posix()
