"""The sizes past which a file is refused."""

from collections.abc import Iterable

from cotton.entries import Entry, strings_of
from cotton.errors import InputError
from cotton.text import is_storable

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 100 * MEGABYTE
MAX_UNPACKED_BYTES = 300 * MEGABYTE
MAX_TEXT = 20_000
MAX_DEPTH = 64
MAX_COLUMNS = 1_000


def check_size(data: bytes, name: str) -> None:
    if len(data) > MAX_FILE_BYTES:
        problem = f"the file is larger than {MAX_FILE_BYTES // MEGABYTE} MB"
        raise InputError(problem, "Split it into several files.", file=name)


def check_entries(entries: Iterable[Entry], name: str) -> None:
    for entry in entries:
        if len(entry.text) > MAX_TEXT:
            problem = f"the text of {entry.key[:60]!r} is too long: {len(entry.text):,} characters"
            remedy = f"Split it into lines of at most {MAX_TEXT:,}."
        elif not is_storable("".join(strings_of(entry))):
            problem = f"{entry.key[:60]!r} has an escape for NUL or for half a surrogate pair"
            remedy = "Remove it."
        else:
            continue
        unit = "row" if name.lower().endswith((".csv", ".tsv", ".xlsx")) else "line"
        raise InputError(problem, remedy, file=name, place=f"{unit} {entry.row}")


def length_limit(text: str) -> int | None:
    """A limit as a file states it. Zero means none; ValueError if it is no usable number."""
    number = float(text.replace(",", ".") if text.endswith((",0", ",00")) else text)
    # `1.000` may be a thousand.
    if text.endswith(".000") or not (number.is_integer() and 0 <= number <= 1_000_000):
        raise ValueError(text)
    return int(number) or None
