"""The fonts that a line is drawn in, and the room that it has."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import regex

from cotton.fonts.font import Font

# Engines draw nothing for these, whether the font has them or not.
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cs}\p{Zl}\p{Zp}]")


@lru_cache(maxsize=2**16)
def needs_glyph(character: str) -> bool:
    return not _INVISIBLE.match(character)


@dataclass(frozen=True, slots=True)
class Box:
    # The font, and then its fallbacks.
    fonts: tuple[Font, ...] = ()
    # In pixels. None stands for the size of a bitmap font.
    font_size: float | None = None
    max_width: int | None = None
    max_lines: int | None = None

    @property
    def size(self) -> float | None:
        return self.font_size or (self.fonts[0].size if self.fonts else None)

    @property
    def unmeasurable(self) -> str:
        """Why a text's width cannot be told, if it cannot."""
        if not self.fonts:
            return "max_width is set, but no font"
        return "" if self.size else "max_width is set, but no font_size"

    def font_for(self, character: str) -> Font | None:
        for font in self.fonts:
            if character in font.characters:
                return font
        return None

    def lacks(self, character: str) -> bool:
        # An engine leaves a gap for a space that an atlas omits.
        return self.font_for(character) is None and character != " " and needs_glyph(character)

    def advances(self, text: str) -> list[float]:
        """The pixels that each character takes. A stretch in one font and one script is shaped as a whole."""
        size, advances = self.size or 0, list[float]()
        start, font, script = 0, self.fonts[0], ""
        for at, character in enumerate(text):
            if not needs_glyph(character):
                continue
            own_font, own_script = self.font_for(character) or self.fonts[0], _script(character) or script
            if at and (own_font is not font or script not in ("", own_script)):
                advances += font.advances(text[start:at], size)
                start = at
            font, script = own_font, own_script
        advances += font.advances(text[start:], size) if text else ()
        return [advance if needs_glyph(one) else 0 for one, advance in zip(text, advances, strict=True)]


@lru_cache(maxsize=2**16)
def _script(character: str) -> str:
    """A letter's name begins with its script. Other characters go with their neighbours."""
    return unicodedata.name(character, "").partition(" ")[0] if character.isalpha() else ""
