"""Find and replace changes prose, and never part of a piece of markup."""

import pytest

from cotton.markup import infer, profile
from cotton.markup.replacing import Substitution

WHOLE, ANY_CASE = {"whole_word": True}, {"match_case": False}


@pytest.mark.parametrize(
    ("text", "find", "replace", "options", "expected"),
    [
        ("Der player: {player}", "player", "Spieler", {}, "Der Spieler: {player}"),
        ("{coins} Münzen", "{coins} Münzen", "{coins} Taler", {}, "{coins} Taler"),
        ("<b>b</b>", "b", "c", {}, "<b>c</b>"),
        ("a.c abc", "a.c", r"\1&", {}, r"\1& abc"),
        ("Tor Torte Motor", "Tor", "Tür", {}, "Tür Türte Motor"),
        ("Tor Torte Tor.", "Tor", "Tür", WHOLE, "Tür Torte Tür."),
        ("Bär Bären", "Bär", "Wolf", WHOLE, "Wolf Bären"),
        (r"Da.\nTor", "Tor", "Tür", WHOLE, r"Da.\nTür"),
        ("魔王が来る", "魔王", "勇者", WHOLE, "勇者が来る"),
        ("HPが減る", "HP", "体力", WHOLE, "体力が減る"),
        ("épée Épée ÉPÉE", "épée", "lame", ANY_CASE, "lame Lame LAME"),
        ("Maße Masse", "masse", "menge", ANY_CASE, "Maße Menge"),
        ("Ja  doch", "  ", " ", {}, "Ja doch"),
        ("Nun ja, gut", "ja, ", "", {}, "Nun gut"),
    ],
)
def test_replacing(text, find, replace, options, expected):
    assert Substitution(find, replace, **options).apply(text, profile(infer([text]))) == expected
