import pytest

from cotton.drafting.candidates import find_candidates
from cotton.drafting.script import excerpt
from cotton.drafting.settled import Settled
from cotton.entries import Entry, Existing
from tests.support.drafting import ferry, script


def counts(found):
    return {candidate.term: len(candidate.lines) for candidate in find_candidates(found)}


def test_names_labels_and_recurring_words_are_found_and_counted():
    assert counts(ferry()) == {
        **{"Saltmere": 3, "Drowned Bell": 2, "Maren": 2, "Pip": 1},
        **{"tide lantern": 3, "ferry": 2},
    }


@pytest.mark.parametrize(
    ("source", "lines", "wanted", "unwanted"),
    [
        (
            "en",
            ["We serve the Order of the Tide.", "Ask the Order of the Tide."],
            ["Order of the Tide"],
            ["Ask", "Tide"],
        ),
        ("en", ["That is Odo's boat.", "Where is Odo?"], ["Odo"], ["Odo's", "Where"]),
        ("en", ["Pick some glimmerwort.", "Two glimmerworts, please."], ["glimmerwort"], ["glimmerworts"]),
        ("en", ["Go to the mine.", "The mine is shut.", "Leave the mine."], ["mine"], ["the mine"]),
        (
            "en",
            ["Hi {player_name}, <b>go</b>.", "Bye {player_name}, <b>go</b>."],
            [],
            ["player", "player_name"],
        ),
        ("en", ["We met The Oracle there.", "The Oracle"], ["Oracle"], ["The Oracle"]),
        (
            "en",
            [Entry("sword.name", "Rusty Sword"), Entry("menu.a", "Try Later")],
            ["Rusty Sword"],
            ["Try Later"],
        ),
        ("ru", ["Мы идём в Солемор.", "Далеко ли до Солемора?"], ["Солемор"], ["Далеко"]),
        ("fr", ["Voici l'Orbelune.", "Il garde l'Orbelune ici."], ["Orbelune"], ["l'Orbelune"]),
        ("ko", ["마법석을 찾았다.", "마법석이 빛난다."], ["마법석"], ["마법석을"]),
        (
            "ja",
            ["マレンは魔導石を持っている。", "魔導石をマレンに渡して。", "田中さん、『月の鍵』はどこ？"],
            ["マレン", "魔導石", "田中", "月の鍵"],
            ["魔導", "マレ"],
        ),
        (
            "zh-Hans",
            [
                "我们去青云山找玄铁剑。",
                "青云山很远吗？",
                "他把玄铁剑藏在青云山下。",
                "先学会《御风诀》再说。",
            ],
            ["青云山", "玄铁剑", "御风诀"],
            ["青云", "云山", "我们"],
        ),
        ("zh-Hant", ["這是龍鱗甲嗎？", "這是我們的龍鱗甲。"], ["龍鱗甲"], ["這是", "龍鱗"]),
    ],
)
def test_what_is_a_candidate(source, lines, wanted, unwanted):
    found = counts(script(*lines, source=source))
    assert [term for term in wanted if term not in found] == []
    assert [term for term in unwanted if term in found] == []


def test_a_name_that_is_also_a_common_word_is_counted_only_as_a_name():
    assert counts(script("Go with Will now.", "Then tell Will so.", "It will rain."))["Will"] == 2


TOWN = ["We go to Saltmere.", "Is Saltmere far?", "I was born in Saltmere."]


@pytest.mark.parametrize(
    ("locale", "lines", "expected"),
    [
        ("de", [("Saltmere", "Salzmoor")], "Salzmoor"),
        ("de", [("<b>Saltmere:</b>", "<b>Salzmoor:</b>")], "Salzmoor"),
        ("de", [("Saltmere", Existing("Salzmoor", fuzzy=True))], ""),
        ("de", [("Saltmere", "Salzmoor"), ("Saltmere:", "Salzsee:")], ""),
        (
            "de",
            zip(TOWN, ["Auf nach Salzmoor.", "Ist Salzmoor weit?", "Ich bin aus Salzmoor."], strict=True),
            "Salzmoor",
        ),
        (
            "de",
            zip(TOWN, ["Auf nach Salzmoor.", "Ist Salzsee weit?", "Ich bin aus Salzmoor."], strict=True),
            "",
        ),
        ("de", [(text, text) for text in [*TOWN, "Saltmere"]], ""),
        (
            "ja",
            zip(TOWN, ["ソルトミアへ行く。", "ソルトミアは遠い？", "生まれはソルトミアだ。"], strict=True),
            "ソルトミア",
        ),
        ("zh-Hans", zip(TOWN, ["去盐泽镇。", "盐泽镇远吗？", "我生在盐泽镇。"], strict=True), "盐泽镇"),
    ],
)
def test_translations_settle_a_term_only_where_they_agree(locale, lines, expected):
    found = script(*lines, "They left Saltmere today.", to=(locale,))
    [town] = [candidate for candidate in find_candidates(found) if candidate.term == "Saltmere"]
    assert Settled(found, locale).translation(town) == expected


def test_a_word_that_other_lines_have_too_settles_nothing():
    shared = [(text, f"Käpten, {n}!") for n, text in enumerate([*TOWN, "Hello.", "Stop it.", "Why not?"])]
    found = script(*shared)
    assert Settled(found, "de").translation(find_candidates(found)[0]) == ""


def test_an_excerpt_keeps_the_term():
    assert (
        excerpt("word " * 50 + "Saltmere" + " word" * 50, 30, "saltmere")
        == "…word word Saltmere word word w…"
    )
