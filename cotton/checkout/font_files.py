"""The fonts that a checkout's sources are drawn in."""

from collections.abc import Collection
from pathlib import Path

from cotton.checkout import disk
from cotton.checkout.config import CONFIG
from cotton.checkout.sources import Source
from cotton.errors import InputError
from cotton.fonts.font import Font
from cotton.fonts.reading import read_font


def read_fonts(root: Path, sources: Collection[Source]) -> dict[str, Font]:
    """By name. A width that could not be measured is refused, before any line is paid for."""
    names = dict.fromkeys(name for source in sources for name in source.options.font_files)
    fonts = {name: read_font(disk.read(root / name, name), name) for name in names}
    for source in sources:
        own_width = next((entry.max_width for entry in source.entries if entry.max_width), None)
        for locale in source.locales:
            box = source.options.box(fonts, locale, own_width)
            if box and box.max_width and box.unmeasurable:
                raise InputError(
                    f"{box.unmeasurable} for {locale}",
                    f"Set it in {CONFIG}, or pass it to `cotton check`.",
                    file=source.path,
                )
    return fonts
