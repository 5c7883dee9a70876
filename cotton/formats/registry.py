"""The formats that Cotton reads, and which of them a file is in."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import PurePosixPath

from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.formats.format import Format
from cotton.formats.limits import check_size

# Each declares its FORMAT. Where two recognize a file, the earlier one reads it.
_PACKAGES = (
    "tables",
    "po",
    "xliff",
    "json",
    "properties",
    "fluent",
    "resx",
    "android",
    "apple",
    "xcstrings",
    "paradox",
    "yaml",
    "renpy",
    "rpgmaker",
    "ink",
)
FORMATS: tuple[Format, ...] = tuple(import_module(f"cotton.formats.{name}").FORMAT for name in _PACKAGES)
SUFFIXES = tuple(dict.fromkeys(suffix for one in FORMATS for suffix in one.suffixes))


def format_of(data: bytes, name: str, options: ReadOptions, among: Sequence[Format] = FORMATS) -> Format:
    suffix = PurePosixPath(name).suffix.lower()
    candidates = [one for one in among if suffix in one.suffixes]
    if candidates:
        check_size(data, name)
    for one in sorted(candidates, key=lambda one: one.recognizes is None):
        if one.recognizes is None or one.recognizes(data, name, options):
            return one
    problem = f"not a kind of {suffix} file that Cotton knows" if candidates else "unknown file type"
    raise InputError(problem, f"Cotton reads {', '.join(SUFFIXES)}.", file=name)
