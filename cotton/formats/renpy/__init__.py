"""Ren'Py's translation files."""

from cotton.formats.format import Format

FORMAT = Format((".rpy",), f"{__name__}.document")
