"""The scorecard's arithmetic, and its page."""

from datetime import date

import pytest
from lxml import html

from cotton.audit import page, sentences
from cotton.audit.scorecard import CheckError, Coverage, score
from cotton.engine.settings import Rubric
from tests.cotton.audit.reports import judged, report

LINES = [
    judged("clean", report(), words=100, speaker="Odo"),
    judged("blemish", report("minor fluency", "minor voice"), words=50, speaker="Odo"),
    judged("wrong", report("minor fluency", "major accuracy"), words=40, speaker="Mara", file="ui.csv"),
    judged("misleads", report("critical accuracy"), words=10, file="ui.csv"),
    judged("gate", report(failing=["language"]), words=50),
]


def card(lines=LINES, **coverage):
    return score(lines, Rubric(), "a-model", Coverage(**{"translations": len(lines), **coverage}))


def rates(tallies):
    return [(tally.name, tally.penalty_per_1000_words) for tally in tallies]


def test_findings_are_weighted_for_each_1000_words():
    found = card()
    assert (found.lines, found.words, found.findings) == (5, 250, {"minor": 3, "major": 1, "critical": 1})
    assert (found.penalty, found.penalty_per_1000_words, found.mqm_score) == (33, 132, 86.8)
    assert (found.major_lines, found.flagged_lines, found.agreement) == (2, 3, None)


def test_kinds_of_finding_add_up_to_the_whole_and_groups_of_lines_have_their_own_words():
    found = card()
    assert rates(found.by_severity) == [("minor", 12), ("major", 20), ("critical", 100)]
    assert rates(found.by_category) == [("accuracy", 120), ("fluency", 8), ("voice", 4), ("terminology", 0)]
    assert rates(found.by_file) == [("ui.csv", 620), ("de.csv", 10)]
    assert rates(found.by_speaker) == [("", pytest.approx(25_000 / 60)), ("Mara", 150), ("Odo", 2000 / 150)]


def test_the_worst_lines_include_one_that_fails_without_a_finding():
    worst = card().worst
    assert [(line.key, line.penalty) for line in worst] == [
        ("misleads", 25),
        ("wrong", 6),
        ("blemish", 2),
        ("gate", 0),
    ]
    assert (worst[1].findings[0].severity, worst[3].failed_gates) == ("major", ("language",))


@pytest.mark.parametrize("lines", [[], [judged("dots", report("minor fluency"), words=0)]])
def test_without_words_there_is_no_rate(lines):
    found = card(lines)
    assert (found.penalty_per_1000_words, found.mqm_score) == (None, None)
    assert "n/a" in page.render(found, "de.csv", date.min)


def test_only_a_whole_sample_speaks_for_the_other_lines():
    assert card().major_rate is None
    assert card(translations=900, sampled=True, unjudged={"refused": 1}).major_rate is None
    said = " ".join(sentences.scope(card(translations=900, sampled=True)))
    assert "drawn at random from 900" in said and "40.0% (95% interval 5.3% to 85.3%)" in said


def test_the_page_draws_each_bar_to_scale_and_says_what_is_left_out():
    broken = CheckError("de.csv", "hi", "de", 9, "placeholders", "Keep {name}.")
    tree = html.fromstring(page.render(card(untranslated=7, check_errors=1, errors=(broken,)), "", date.min))
    [files] = tree.xpath("//section[h2='By file']")
    widths = [[float(one.rstrip("%")) for one in row.xpath(".//rect/@width")] for row in files.iter("tr")]
    assert widths == [[], [80.65, 16.13, 3.23], [1.61]]
    assert "7 lines without a translation" in tree.text_content() and "Keep {name}." in tree.text_content()


def test_the_page_loads_nothing_and_a_games_text_stays_text():
    odd = '<script src="x.js"></script><b>Tor</b> {{ 1 + 1 }}'
    lines = [judged(odd, report("major voice"), speaker=odd, file=odd, translation=odd, label="major")]
    tree = html.fromstring(page.render(card([*lines, judged("a", report(), label="ok")]), odd, date.min))
    assert tree.xpath("//script | //link | //*[@src or @href]") == []
    assert [one.text_content() for one in tree.xpath("//p[@lang='de'] | //mark")] == [odd, "Tor"]
    assert len(tree.xpath("//polyline")) == 2
