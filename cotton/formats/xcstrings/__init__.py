"""Xcode's string catalogs."""

from cotton.formats.format import Format

FORMAT = Format((".xcstrings",), f"{__name__}.document")
