"""Where a text breaks. Every character is 10 pixels wide."""

import pytest

from cotton.fonts.wrapping import Row, wrap
from cotton.markup import profile
from tests.support.fonts import box


def rows(text, columns, markup="plain", max_lines=9, value=""):
    laid = wrap(text, box(columns * 10, max_lines, more=text + "é"), profile(markup), value)
    return "|".join(row.text for row in laid)


@pytest.mark.parametrize(
    ("text", "columns", "expected"),
    [
        ("one two three", 7, "one two|three"),
        ("one two three", 6, "one|two|three"),
        ("one\n\ntwo  six", 5, "one||two|six"),
        ("a Donaudampfer b", 5, "a|Donaudampfer|b"),
        ("  Donaudampfer", 5, "  Donaudampfer"),
        ("Nord-Tor -5", 6, "Nord-|Tor -5"),
        ("a 10\xa0km", 5, "a|10\xa0km"),
        ("Il dit « oui » ici !", 8, "Il dit|« oui »|ici !"),
        ("Er rief »Halt«", 8, "Er rief|»Halt«"),
        ("今日は良い天気", 3, "今日は|良い天|気"),
        ("今日は。天気", 3, "今日|は。天|気"),
        ("彼は「猫」だ", 3, "彼は|「猫」|だ"),
        ("あのコーヒー", 3, "あの|コー|ヒー"),
        ("これはHP100だ", 6, "これは|HP100だ"),
        ("你好，世界！", 2, "你|好，|世|界！"),
        ("안녕 하세요", 4, "안녕|하세요"),
        ("มาเลย", 3, "มา|เลย"),
    ],
)
def test_breaks(text, columns, expected):
    assert rows(text, columns) == expected


@pytest.mark.parametrize(
    ("text", "markup", "expected"),
    [
        ("<color=#ff0000>one</color> two<br>six", "unity", "one two|six"),
        (r"caf\u00e9\nsix", "plain", "café|six"),
        ("{n, plural, one {an egg} other {many eggs}}", "icu", "many|eggs"),
        ("{b}100%%{/b}{w=0.5} [[a", "renpy", "100% [a"),
    ],
)
def test_markup_is_drawn_as_the_game_draws_it(text, markup, expected):
    assert rows(text, 7, markup) == expected


def test_a_placeholder_takes_the_room_of_its_value():
    assert rows("Hi {player_name}!", 5, "braces") == "Hi !"
    assert rows("Hi {player_name}!", 5, "braces", value="Odo") == "Hi|Odo!"


@pytest.mark.parametrize("max_lines", [None, 1])
def test_a_label_does_not_wrap(max_lines):
    assert wrap("one two ", box(30, max_lines), profile("plain")) == [Row("one two", 70)]
