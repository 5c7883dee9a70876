"""Android's string resources."""

import re

from cotton.entries import ReadOptions
from cotton.formats.format import Format

_ROOT = re.compile(
    r"(?:[\s\ufeff]++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\])?\s*+>)*+<resources\b", re.DOTALL
)


def _recognizes(data: bytes, name: str, options: ReadOptions) -> bool:
    return bool(_ROOT.match(data[:65536].replace(b"\0", b"").lstrip(b"\xff\xfe").decode(errors="replace")))


FORMAT = Format((".xml",), f"{__name__}.document", _recognizes)
