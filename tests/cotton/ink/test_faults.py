import pytest

from cotton.checks import check_line
from cotton.checks.findings import Subject
from cotton.ink.faults import faults
from cotton.markup import infer, parse, profile

CHOICE = '"I will pay[."]," you say.'
FORK = "You {rich:pay -> ferry|wait}, and {spend(1)} is {left()}."


def errors(source, text):
    findings = check_line(Subject(source, text, "en", "de", "ink+unity"))
    return {finding.check for finding in findings if finding.severity == "error"}


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("{she:She|He} left.", "{she:Elle est partie.|Il est parti.}"),
        ("The {she:nurse|doctor} came.", "{she:Die|Der} {she:Pflegerin|Arzt} kam."),
        ("You have a coin{n > 1:s}.", "Du hast {n > 1:Münzen|eine Münze}."),
        ("{a} met {b}.", "{b} wurde von { a } getroffen."),
        ("{name} is {&up|down}.", "{&{name} ist oben|{name} ist unten}."),
        (CHOICE, "[„Ich zahle.“]Du sagst: „Ich zahle.“"),
        (FORK, "Du {rich:zahlst -> ferry|wartest}; {spend(1)} ist {left()}."),
        ("Room <i>one</i>.", r"- Raum <i>\#eins</i> \| zwei"),
    ],
)
def test_a_language_may_move_words_and_what_only_chooses_them(source, text):
    assert errors(source, text) == set()


@pytest.mark.parametrize(
    ("source", "text"),
    [
        *(("Go on.", text) for text in ("Los -> END", "Los <- da", "Los #1", "a|b", "Los}", "{Los", "a\nb")),
        *(("Go on.", text) for text in ("http://los", "Los /* so", "Los <>", "[Los]", "Los\\", "{a|b} los")),
        (CHOICE, "„Ich zahle“, sagst du."),
        (CHOICE, "[„Ich zahle.“]"),
        (CHOICE, "[]„Ich zahle.“"),
        ("Ask #quiet [now] him.", "Frag #quiet ihn [jetzt]."),
        ("It is {hot|cold}.", "Es ist {heiß|kalt|lau}."),
        ("It is {hot|cold}.", "Es ist {&heiß|kalt}."),
        ("It is {hot|cold}.", "Es ist {Achtung: heiß|kalt}."),
        ("It is {day:hot|cold}.", "Es ist {Tag:heiß|kalt}."),
        ("It is {day:hot|cold}.", "Es ist {day:|kalt}."),
        ("It is {day:hot}.", "{day:Es ist heiß.}"),
        ("Each gets {n > 0:{6 / n}|none}.", "Jeder bekommt {6 / n}{n > 0: Stück|nichts}."),
        (FORK, "Du {rich:zahlst|wartest -> ferry}; {spend(1)} ist {left()}."),
        (FORK, "Du {rich:-> ferry zahlst|wartest}; {spend(1)} ist {left()}."),
        (FORK, "{spend(1)}: du {rich:zahlst -> ferry|wartest}, {left()}."),
    ],
)
def test_what_would_break_the_story_is_an_error_and_is_never_written(source, text):
    assert "syntax" in errors(source, text)
    assert any(fault.fatal for fault in faults(source, text))


@pytest.mark.parametrize(
    ("source", "text"),
    [("A coin{n > 1:s}.", "Geld."), ("{word(a)} of {word(b)}.", "Von {word(b)} sind es {word(a)}.")],
)
def test_an_error_that_still_compiles_may_be_waived(source, text):
    assert "syntax" in errors(source, text)
    assert [fault.fatal for fault in faults(source, text)] == [False]


def test_the_profile_hides_the_logic_and_shows_the_longest_branch():
    line = parse("{n > 1:Some|A few -> out} left[.] for {name}.", profile("ink"))
    assert line.prose.replace("\ufffc", "") == "SomeA few  left. for ."
    assert line.visible() == "A few  left. for ."
    assert infer(["{name} has {a:b|c} <i>100%s</i>"], "ink") == "ink+unity"
