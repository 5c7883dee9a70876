"""Paradox's localisation files, which end in .yml but are no YAML."""

import re

from cotton.entries import ReadOptions
from cotton.formats.format import Format

_HEADER = re.compile(rb"(?:\xef\xbb\xbf|\s|#[^\r\n]*+)*+l_[a-z_]++[ \t]*+:", re.IGNORECASE)


def _recognizes(data: bytes, name: str, options: ReadOptions) -> bool:
    return bool(_HEADER.match(data) or re.search(r"[_ ]l_[a-z_]+\.yml$", name))


FORMAT = Format((".yml",), f"{__name__}.document", _recognizes)
