"""CSV and XLSX tables, with the dialects of Godot, Unity and Yarn Spinner."""

from cotton.formats.format import Format

FORMAT = Format((".csv", ".tsv", ".xlsx"), f"{__name__}.dialects")
