"""Ink scripts."""

from cotton.formats.format import Format

FORMAT = Format((".ink",), f"{__name__}.document")
