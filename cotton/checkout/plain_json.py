"""People's work on a file that an earlier Cotton read as plain JSON, with a line for every string.

RPG Maker's files and JSON with several locales now have other keys, and are exported to another place.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from cotton.checkout.sources import Source
from cotton.entries import Existing
from cotton.formats.json.document import Json

FORMATS = ("rpgmaker", "json-locales")

_ROW = re.compile(r"(.+\.list\.)(\d+)\.parameters\.0")


def translations(source: Source, locale: str, data: bytes, name: str) -> Mapping[str, Existing]:
    """Those of an earlier export, by their earlier keys."""
    options = replace(source.options.read_options, text_fields=())
    return Json(source.content or b"", source.path, options).translations(locale, data, name)


def is_row(key: str) -> bool:
    """Whether it is the key that a row of a message had."""
    return bool(_ROW.fullmatch(key))


def find_rows(rows: Sequence[str], keys: Mapping[str, Sequence[str]]) -> Iterator[list[str]]:
    """The earlier keys of commands that follow one another and had these rows. `keys` goes by a row."""
    for first in keys.get(rows[0], ()):
        if found := _ROW.fullmatch(first):
            run = [f"{found[1]}{int(found[2]) + count}.parameters.0" for count in range(len(rows))]
            if all(key in keys.get(row, ()) for key, row in zip(run, rows, strict=True) if row):
                yield run
