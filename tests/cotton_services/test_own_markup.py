"""A game's own markup is protected alike by `check`, `translate` and a reviewer's edit."""

import json

import pytest

CARDS = {"jab": "Deal !D! damage.", "brace": "Gain !B! block.", "rest": "Sleep well."}


def test_check_reports_it_and_the_offered_line_makes_its_loss_an_error(check):
    files = {
        "en.json": json.dumps(CARDS),
        "de.json": json.dumps({"jab": "Mach !D! Schaden.", "brace": "Block."}),
    }
    status, report = check(files, "en.json", "de.json", "--json")
    assert (status, [(one["key"], one["severity"]) for one in report["findings"]]) == (
        0,
        [("brace", "warning")],
    )
    assert report["own_markup"] == [
        {"pattern": "![A-Z]+!", "examples": ["!D!", "!B!"], "lines": 2, "translated": 2, "kept": 1}
    ]
    assert report["patterns_line"] in check(files, "en.json", "de.json")[1]
    status, report = check({"cotton.toml": report["patterns_line"]}, "en.json", "de.json", "--json")
    assert (status, report["own_markup"], report["patterns_line"]) == (3, [], None)


def test_a_shape_may_recur_across_files(check):
    files = {f"en/{key}.json": json.dumps({key: text}) for key, text in CARDS.items()}
    files |= {f"de/{key}.json": json.dumps({key: f"Karte {key}"}) for key in CARDS}
    report = check(files, ".", "--json")[1]
    assert sorted(one["key"] for one in report["findings"]) == ["brace", "jab"]


def test_learning_a_shape_makes_no_line_stale_and_warns_a_reviewer(game):
    game.configure()
    game.script(jab=CARDS["jab"])
    game("translate")
    game.script(**CARDS)
    assert "patterns = ['![A-Z]+!']" in game("translate").stdout
    assert game.asked == ["brace", "rest"]
    approved = game("approve", "jab", "--locale", "de", "--text", "Verursache Schaden.")
    assert "`!D!` is missing" in approved.stdout + approved.stderr


@pytest.mark.parametrize(("german", "learned"), [("Frag {}.", True), ("Frag [Barde].", False)])
def test_translate_takes_the_games_translations_as_evidence(game, german, learned):
    texts = {f"k{n}": f"Ask [Bard] for {n} songs." for n in range(4)}
    game.configure(sources=["en.json"])
    game.write("en.json", json.dumps(texts))
    game.write("de.json", json.dumps(dict.fromkeys(texts, german.format("[Bard]"))))
    assert ("patterns = " in game("translate", "--dry-run").stdout) is learned


@pytest.mark.parametrize(("restyled", "status"), [(1, 3), (5, 0)])
def test_added_styling_is_an_error_unless_it_is_the_translators_habit(check, restyled, status):
    source = {"run": "<b>Run</b>"} | {f"k{n}": f"Gate {n}" for n in range(restyled)}
    german = {f"k{n}": f"<b>Tor</b> {n}" for n in range(restyled)}
    files = {"en.json": json.dumps(source), "de.json": json.dumps(german)}
    assert check(files, "en.json", "de.json")[0] == status


def test_init_offers_the_line_as_a_comment_that_can_be_switched_on(game):
    game.script(**CARDS)
    line = game.json("init", "script.csv", "--to", "de")["patterns_line"]
    game.replace("cotton.toml", f"# {line}", line)
    assert "patterns = " not in game("translate").stdout
    refused = game("approve", "jab", "--locale", "de", "--text", "Verursache Schaden.", expect=2)
    assert "`!D!` is missing" in refused.stderr
