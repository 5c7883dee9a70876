""".NET's resource files."""

from cotton.formats.format import Format

FORMAT = Format((".resx", ".resw"), f"{__name__}.document")
