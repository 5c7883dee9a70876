"""TTF and OTF. HarfBuzz shapes the text, so kerning, ligatures and joined scripts have their real width."""

import uharfbuzz

from cotton.errors import InputError
from cotton.fonts.font import Font


class OpenType(Font):
    def __init__(self, data: bytes, name: str) -> None:
        super().__init__(data, name)
        face = uharfbuzz.Face(data)
        self.characters = frozenset(map(chr, face.unicodes))
        # HarfBuzz takes a damaged table for an absent one, and would make up the widths.
        tables = (face.reference_table(tag) for tag in ("head", "hhea", "hmtx"))
        if not (self.characters and all(map(len, tables))):
            problem = "the font is damaged, or has no Unicode characters"
            raise InputError(problem, "Use the file that the game loads.", file=name)
        self._font, self._units_per_em = uharfbuzz.Font(face), face.upem

    def advances(self, text: str, size: float) -> list[float]:
        buffer = uharfbuzz.Buffer()
        buffer.add_codepoints(list(map(ord, text)))
        buffer.guess_segment_properties()
        uharfbuzz.shape(self._font, buffer)
        advances, scale = [0.0] * len(text), size / self._units_per_em
        for glyph, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            advances[glyph.cluster] += position.x_advance * scale
        return advances
