"""Tiny fonts, made on the spot. At size 10 a character is as many pixels wide as it is given here."""

import io
import string
import struct

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen

from cotton.fonts.box import Box
from cotton.fonts.reading import read_font

LATIN = dict.fromkeys(string.ascii_letters + string.digits + string.punctuation + " ", 10)


def glyph(character):
    return f"u{ord(character):05X}"


def opentype(widths=LATIN, kerning=None, *, cff=False):
    advances = {".notdef": 10} | {glyph(one): width for one, width in widths.items()}
    builder = FontBuilder(1000, isTTF=not cff)
    builder.setupGlyphOrder(list(advances))
    builder.setupCharacterMap({ord(one): glyph(one) for one in widths})
    if cff:
        builder.setupCFF(
            "Tiny", {}, {name: T2CharStringPen(0, None).getCharString() for name in advances}, {}
        )
    else:
        builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in advances})
    builder.setupHorizontalMetrics({name: (width * 100, 0) for name, width in advances.items()})
    builder.setupHorizontalHeader()
    if kerning:
        pairs = "".join(f"pos {glyph(a)} {glyph(b)} {amount * 100};" for (a, b), amount in kerning.items())
        builder.addOpenTypeFeatures(f"feature kern {{ {pairs} }} kern;")
    builder.save(out := io.BytesIO())
    return out.getvalue()


def _tags(widths, kerning):
    yield "info", {"face": "Tiny size=99", "size": -10}
    yield from (("char", {"id": ord(one), "x": 0, "xadvance": width}) for one, width in widths.items())
    for (first, second), amount in (kerning or {}).items():
        yield "kerning", {"first": ord(first), "second": ord(second), "amount": amount}


def text_bmfont(widths=LATIN, kerning=None):
    def spell(key, value):
        return f'{key}="{value}"' if key == "face" else f"{key}={value}"

    tags = _tags(widths, kerning)
    return "".join(f"{tag} {'  '.join(map(spell, one, one.values()))}\n" for tag, one in tags).encode()


def xml_bmfont(widths=LATIN, kerning=None):
    def spell(values):
        return " ".join(f'{key}="{value}"' for key, value in values.items())

    body = "\n".join(f"<{tag} {spell(values)}/>" for tag, values in _tags(widths, kerning))
    return f'<?xml version="1.0"?>\n<font>{body}</font>'.encode()


def binary_bmfont(widths=LATIN, kerning=None):
    characters = (struct.pack("<I4H3h2B", ord(one), 1, 2, 3, 4, 5, 6, w, 0, 15) for one, w in widths.items())
    pairs = (struct.pack("<IIh", ord(a), ord(b), amount) for (a, b), amount in (kerning or {}).items())
    blocks = {
        1: struct.pack("<h", -10) + bytes(12) + b"Tiny\0",
        2: bytes(15),
        3: b"tiny_0.png\0",
        4: b"".join(characters),
        5: b"".join(pairs),
    }
    return b"BMF\3" + b"".join(struct.pack("<BI", kind, len(one)) + one for kind, one in blocks.items())


def box(max_width=None, max_lines=None, more=""):
    """Every character is 10 pixels wide."""
    font = read_font(text_bmfont(LATIN | dict.fromkeys(more, 10)), "fonts/tiny.fnt")
    return Box((font,), None, max_width, max_lines)
