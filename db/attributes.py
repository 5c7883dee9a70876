"""A segment's attributes in queries, which call the table `s`. `Entry` defines them."""

from collections.abc import Container

from cotton.entries import ATTRIBUTE_NAMES, Entry
from db.connection import Row

ATTRIBUTE_COLUMNS = ", ".join(f"s.{name}" for name in ATTRIBUTE_NAMES)


def attributes_among(names: Container[str]) -> list[str]:
    """The columns of only those attributes that a view shows."""
    return [f"s.{name}" for name in ATTRIBUTE_NAMES if name in names]


def entry_of(row: Row, text: str) -> Entry:
    """From a row with `key` and `ATTRIBUTE_COLUMNS`."""
    return Entry(row.key, text, **{name: getattr(row, name) for name in ATTRIBUTE_NAMES})
