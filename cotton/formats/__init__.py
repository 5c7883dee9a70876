"""Game files in and out: a package for each family of formats, and beside them what all share."""

from cotton.entries import ReadOptions
from cotton.formats.document import Document
from cotton.formats.limits import check_entries
from cotton.formats.registry import SUFFIXES, format_of

__all__ = ["SUFFIXES", "Document", "locale_of", "read"]

_DEFAULTS = ReadOptions()


def read(data: bytes, name: str, options: ReadOptions = _DEFAULTS) -> Document:
    """Parse a source file. `name` is its path with forward slashes; folders can tell its locale."""
    document = _parse(data, name, options)
    check_entries(document.entries, name)
    return document


def locale_of(data: bytes, name: str, options: ReadOptions = _DEFAULTS) -> str | None:
    """The one locale that a translated file is in, if its header or its path says."""
    return _parse(data, name, options).own_locale()


def _parse(data: bytes, name: str, options: ReadOptions) -> Document:
    return format_of(data, name, options).parse(data, name, options)
