"""Tells a font's kind by its first bytes, since `.fnt` stands for three and engines rename the others."""

import codecs
import re

from cotton.errors import InputError
from cotton.fonts.font import Font
from cotton.formats.limits import MAX_FILE_BYTES

_OPENTYPE = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf")
_TEXT = re.compile(rb"(?im)^[ \t]*+info[ \t]")
# A tool may put a comment before the first tag.
_HEAD_BYTES = 2_000


def read_font(data: bytes, name: str) -> Font:
    # Most commands read no font, and need not load these libraries.
    from cotton.fonts import bmfont, opentype

    if len(data) > MAX_FILE_BYTES:
        problem = f"the font is larger than {MAX_FILE_BYTES // 2**20} MB"
        raise InputError(problem, "Use one face, and not a whole collection.", file=name)
    if data.startswith(_OPENTYPE):
        return opentype.OpenType(data, name)
    if data.startswith(b"BMF"):
        return bmfont.BMFont(data, name, bmfont.binary_records(data, name))
    text = data.removeprefix(codecs.BOM_UTF8)
    if text.lstrip().startswith(b"<"):
        return bmfont.BMFont(data, name, bmfont.xml_records(text.lstrip(), name))
    if _TEXT.search(text[:_HEAD_BYTES]):
        return bmfont.BMFont(data, name, bmfont.text_records(text, name))
    raise InputError(*_refusal(data), file=name)


def _refusal(data: bytes) -> tuple[str, str]:
    if data.startswith((b"wOFF", b"wOF2")):
        return "this is a WOFF font", "Name the TTF or OTF that it was made from."
    if data.startswith(b"version https://git-lfs"):
        return "this is a Git LFS pointer, and not the font", "Run `git lfs pull`."
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "the file is in UTF-16", "Save it as UTF-8."
    return "this is no font that Cotton reads", "Name a TTF, an OTF or a BMFont's .fnt."
