"""The checks on glossary terms, and on names across lines."""

import pytest

from cotton.checks import Translated, check_across, check_line
from cotton.checks.findings import Subject
from cotton.guidance.terms import Term

SWORD = Term("sword", "de", ("Schwert", "Klinge"))


@pytest.mark.parametrize(
    ("term", "source", "translation", "expected"),
    [
        (SWORD, "Two swords", "Zwei Langschwerter", None),
        (SWORD, "A sword", "Ein Messer", ("required_term", "warning")),
        (SWORD, "A {sword}", "Ein {sword}", None),
        (Term("city", "de", ("Stadt",)), "Cities", "Städte", None),
        (Term("red book", "ru", ("красная книга",)), "No red book", "Нет красной книги", None),
        (Term("Cotton", kind="keep"), "Ask Cotton", "Frag Baumwolle", ("keep_term", "error")),
        (Term("Cotton", kind="keep"), "Ask Cotton", "Zapytaj Cottona", None),
        (Term("Will", kind="keep"), "I will go", "Ich gehe", None),
        (Term("gem", "de", ("Stein",), "forbidden"), "A gem", "Ein stein", ("forbidden_term", "error")),
        (Term("gem", "de", ("Stein",), "forbidden"), "Gems", "Steine", ("forbidden_term", "warning")),
        (Term("gem", "de", ("Stein",), "forbidden"), "A gem", "Ein Edelstein", None),
        (Term("gem", "ja", ("石ころ",), "forbidden"), "A gem", "この石ころだ", ("forbidden_term", "error")),
    ],
)
def test_only_a_plain_breach_of_the_glossary_is_an_error(term, source, translation, expected):
    findings = check_line(Subject(source, translation, "en", term.locale or "de", "braces", terms=(term,)))
    assert [(finding.check, finding.severity) for finding in findings] == ([expected] if expected else [])


def test_any_sense_will_do_and_a_banned_word_may_be_part_of_a_required_one():
    terms = (
        Term("gem", "ja", ("宝石",)),
        Term("gem", "ja", ("逸品",)),
        Term("gem", "ja", ("石",), "forbidden"),
    )
    assert check_line(Subject("A gem", "宝石だ", "en", "ja", "plain", terms=terms)) == []


@pytest.mark.parametrize(
    ("pairs", "checks"),
    [
        ([("Fire Rune", "火焰符文"), ("Ice Rune", "寒冰咒印")], ["term_drift"]),
        ([("Fire Rune", "Feuerrune"), ("Ice Rune", "Eisrune")], []),
        ([("Cloak", "Capa"), ("Cape", "Capa")], ["same_name"]),
        ([("Cloak", "マント"), ("Cloaks", "マント")], []),
        ([("Go on.", "Weiter."), ("Go on.", "Los.")], ["inconsistent"]),
    ],
)
def test_warnings_across_lines(pairs, checks):
    lines = [Translated(f"k{n}", *pair, "de") for n, pair in enumerate(pairs)]
    assert [finding.check for _, finding in check_across(lines)] == checks


def test_another_locale_or_context_is_no_inconsistency():
    lines = [
        ("a", "Open", "Offen", "de", "door"),
        ("b", "Open", "Öffnen", "de"),
        ("c", "Open", "Ouvrir", "fr"),
    ]
    assert check_across([Translated(*line) for line in lines]) == []
