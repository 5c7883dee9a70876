"""gettext catalogues."""

from cotton.formats.format import Format

FORMAT = Format((".po", ".pot"), f"{__name__}.document")
