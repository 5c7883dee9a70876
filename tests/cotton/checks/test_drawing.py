"""Missing glyphs, and overflow in pixels. Every character is 10 pixels wide."""

import pytest

from cotton.checks import check_line
from cotton.checks.findings import Subject
from cotton.fonts.box import Box
from tests.support.fonts import box


def found(text, box, markup="plain", **more):
    findings = check_line(Subject(text, text, "en", "de", markup, box=box, **more))
    return [one for one in findings if one.check != "copied"]


def test_each_missing_character_is_an_error_once_with_its_place_and_a_way_round():
    letter, dots, space = found("Süß, süß…\u202f!", box(more="ü"))
    assert {(one.check, one.severity) for one in (letter, dots, space)} == {("missing_glyph", "error")}
    assert (letter.start, letter.end) == (2, 3)
    assert letter.message.startswith(
        "The font (tiny.fnt) has no `ß` (U+00DF LATIN SMALL LETTER SHARP S). Reword"
    )
    assert dots.message.endswith("Write `...` instead.")
    assert space.message.endswith("Write a plain space instead.")


@pytest.mark.parametrize(
    ("text", "markup", "missing"),
    [
        ("Hallo {größe}\n\u200e\ufe0f", "braces", []),
        ('<link="tür">Tor</link>', "unity", []),
        ("{n, plural, one {ä} other {viele Eier}}", "icu", ["ä"]),
        (r"Caf\u00e9", "plain", [r"\u00e9"]),
    ],
)
def test_only_what_is_drawn_needs_a_glyph(text, markup, missing):
    assert [text[one.start : one.end] for one in found(text, box(), markup)] == missing


def test_pseudo_text_needs_no_glyphs():
    assert found("⟦Ĥí··⟧", box(), pseudo=True) == []


@pytest.mark.parametrize(
    ("text", "width", "lines", "check", "said"),
    [
        (
            "Neues Spiel",
            109,
            None,
            "max_width",
            "110 px wide and the limit is 109 px. Cut about 1 character.",
        ),
        ("ein Donaudampfer", 80, 3, "max_width", "`Donaudampfer` is 120 px wide"),
        (
            "eins zwei drei",
            80,
            2,
            "max_lines",
            "wraps to 3 lines of 80 px and the limit is 2. `drei` does not",
        ),
        ("a\nb\nc", 80, 2, "max_lines", "3 lines"),
        ("a\nb\nc", None, 2, "max_lines", "3 lines"),
    ],
)
def test_overflow_is_one_error_that_says_what_to_change(text, width, lines, check, said):
    [finding] = found(text, box(width, lines))
    assert (finding.check, finding.severity) == (check, "error") and said in finding.message


def test_a_text_that_just_fits_passes():
    assert found("Neues Spiel", box(110)) == found("eins zwei drei", box(90, 2)) == []


def test_overflow_that_depends_on_a_value_is_a_warning():
    [finding] = found("Hallo {name}", box(110), "braces")
    assert (finding.check, finding.severity) == ("max_width", "warning")
    assert found("Hallo {a_very_long_name}", box(120), "braces") == []


def test_a_width_without_a_font_never_passes():
    [finding] = found("Hallo", Box(max_width=100))
    assert (finding.check, finding.severity) == ("unchecked", "error") and "no font" in finding.message
