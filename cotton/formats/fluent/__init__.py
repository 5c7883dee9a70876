"""Project Fluent's resources."""

from cotton.formats.format import Format

FORMAT = Format((".ftl",), f"{__name__}.document")
