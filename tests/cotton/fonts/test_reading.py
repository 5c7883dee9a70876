"""Each kind of font gives the same characters and widths, or a refusal that names the cause."""

from functools import partial

import pytest

from cotton.errors import InputError
from cotton.fonts.box import Box
from cotton.fonts.options import FontOptions
from cotton.fonts.reading import read_font
from tests.support.fonts import binary_bmfont, opentype, text_bmfont, xml_bmfont

KINDS = {
    "ttf": opentype,
    "otf": partial(opentype, cff=True),
    "text": text_bmfont,
    "xml": xml_bmfont,
    "binary": binary_bmfont,
    "text from Windows": lambda *given: b"\xef\xbb\xbf\r\n" + text_bmfont(*given).replace(b"\n", b"\r\n"),
    "face in Shift JIS": lambda *given: text_bmfont(*given).replace(b"Tiny", "明朝".encode("shift_jis")),
}


@pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)
def test_characters_widths_and_kerning(make):
    font = read_font(make({"A": 8, "V": 7, "𠮷": 12}, {"AV": -2}), "font.bin")
    assert set(font.characters) == set("AV𠮷")
    assert sum(Box((font,), 10).advances("AV𠮷")) == pytest.approx(25)
    assert sum(Box((font,), 20).advances("VA")) == pytest.approx(30)


def test_a_character_is_measured_in_the_first_font_that_has_it():
    fonts = read_font(opentype({"a": 5}), "a"), read_font(text_bmfont({"a": 9, "猫": 12}), "b")
    assert Box(fonts, 10).advances("a猫\u200ba") == pytest.approx([5, 12, 0, 5])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no font that Cotton reads"),
        (b"\x89PNG\r\n", "no font that Cotton reads"),
        (b"wOF2....", "WOFF"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (text_bmfont().decode().encode("utf-16"), "UTF-16"),
        (opentype()[:300], "damaged"),
        (binary_bmfont()[:-9], "cut short"),
        (b"BMF\2", "version 3"),
        (xml_bmfont()[:-20], "malformed"),
        (b"info size=10\nchar id=65\n", "line 2: `char` has no xadvance"),
        (b"info size=10\nchar id=65 xadvance=nan\n", "no number"),
        (b"info size=10\n", "no characters"),
        (b"info size=0\nchar id=65 xadvance=5", "no size"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_usable_font_is_refused(data, cause):
    with pytest.raises(InputError, match=f"ui.font.*{cause}"):
        read_font(data, "ui.font")


@pytest.mark.parametrize(
    ("locale", "names"),
    [
        ("de", "ab"),
        ("pt-BR", "p"),
        ("zh-TW", "t"),
        ("zh-HK", "t"),
        ("zh-CN", "s"),
        ("ja-JP", "j"),
        ("ko", ""),
    ],
)
def test_a_locale_gets_the_nearest_font(locale, names):
    table = {"default": ["a", "b"], "pt": "p", "zh": "s", "zh_hant": "t", "ja": "j", "ko": ""}
    box = FontOptions(font=table, font_size={"default": 20, "ja": 24}).box({n: n for n in "abpstj"}, locale)
    assert (box.fonts, box.font_size) == (tuple(names), 24 if names == "j" else 20)
