"""YAML string tables, Rails' locale files, and game data with named text fields."""

from cotton.formats.format import Format

FORMAT = Format((".yml", ".yaml"), f"{__name__}.document")
