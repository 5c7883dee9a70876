"""Java's properties files."""

from cotton.formats.format import Format

FORMAT = Format((".properties",), f"{__name__}.document")
