"""JSON string tables, Flutter's ARB, and game data with named text fields."""

from cotton.formats.format import Format

FORMAT = Format((".json", ".jsonc", ".arb"), f"{__name__}.several_locales")
