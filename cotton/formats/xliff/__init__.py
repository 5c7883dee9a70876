"""XLIFF 1.2 and 2."""

from cotton.formats.format import Format

FORMAT = Format((".xlf", ".xliff"), f"{__name__}.document")
