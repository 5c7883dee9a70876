"""Apple's .strings files."""

from cotton.formats.format import Format

FORMAT = Format((".strings",), f"{__name__}.document")
