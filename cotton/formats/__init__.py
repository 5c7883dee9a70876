"""Game files in and out: one module a format, each imported only when a file needs it."""

from importlib import import_module
from pathlib import PurePosixPath

from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.formats.document import Document
from cotton.formats.limits import check_entries, check_size

__all__ = ["SUFFIXES", "Document", "locale_of", "read"]

_MODULES = {
    ".csv": "spreadsheet",
    ".tsv": "spreadsheet",
    ".xlsx": "spreadsheet",
    ".po": "po",
    ".pot": "po",
    ".xlf": "xliff",
    ".xliff": "xliff",
    ".json": "json",
    ".jsonc": "json",
    ".arb": "json",
    ".properties": "properties",
    ".ftl": "fluent",
    ".rpy": "renpy",
}
SUFFIXES = tuple(_MODULES)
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
    suffix = PurePosixPath(name).suffix.lower()
    if suffix not in _MODULES:
        raise InputError("unknown file type", f"Cotton reads {', '.join(SUFFIXES)}.", file=name)
    check_size(data, name)
    document: Document = import_module(f"{__name__}.{_MODULES[suffix]}").parse(data, name, options)
    return document
