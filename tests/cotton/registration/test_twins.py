"""Which lines are twins."""

import pytest

from cotton.engine.policy import split_twins
from cotton.engine.settings import BatchSettings
from cotton.registration import twins
from cotton.registration.plan import Selection
from tests.support.planning import ProjectInMemory, table


def marked(project, *sources, **request):
    plan = project.register(*sources, **request)
    twins.mark_twins(plan, list(twins.approved_in(plan)))
    return plan


def unpaid(*sources, **request):
    plan = marked(ProjectInMemory(), *sources, **request)
    return [line.entry.key for line in split_twins(plan.wanted, plan.settings.pivot)[1]]


@pytest.mark.parametrize(
    ("key", "cells", "shared"),
    [
        ("b", {}, True),
        ("b", {"scene": "inn"}, True),
        ("b", {"text": "halt!"}, False),
        ("b", {"speaker": "Odo"}, False),
        ("b", {"listener": "Odo"}, False),
        ("b", {"note": "Whispered"}, False),
        ("b", {"context": "button"}, False),
        ("b", {"max_length": "9"}, False),
        ("a_female", {}, False),
    ],
)
def test_twins_have_the_same_source_and_inputs(key, cells, shared):
    line = {"text": "Halt!", "speaker": "Guard", "scene": "gate"}
    assert unpaid(table({"a": line, key: line | cells})) == [key] * shared


def talks(text, first, second, **options):
    """The line is said in two scenes, each time in answer to a speaker and their words."""
    rows = {}
    for scene, (speaker, said) in {"a": first, "b": second}.items():
        rows[f"{scene}1"] = {"scene": scene, "speaker": speaker, "text": said, "note": scene}
        rows[f"{scene}2"] = {"scene": scene, "speaker": "Mira", "text": text}
    return table(rows, **options)


DOOR, CART = ("Odo", "Did you open the door?"), ("Odo", "Did you mend the cart?")


@pytest.mark.parametrize(
    ("text", "first", "second", "shared"),
    [
        ("Yes.", DOOR, CART, True),
        ("Yes.", DOOR, ("Odo", "Didn't you mend the cart?"), False),
        ("It is broken.", DOOR, CART, False),
        ("It is broken.", DOOR, DOOR, True),
        ("I really didn't.", DOOR, CART, False),
        ("Right.", DOOR, CART, False),
        ("Follow me to the harbour.", DOOR, CART, True),
        ("Follow me to the harbour.", DOOR, ("The King", CART[1]), False),
        ("...", DOOR, CART, True),
    ],
)
def test_words_that_depend_on_the_conversation_stay_apart(text, first, second, shared):
    assert unpaid(talks(text, first, second)) == ["b2"] * shared


def test_in_another_language_only_the_same_conversation_is_shared():
    assert unpaid(talks("Ich folge dir zum Hafen.", DOOR, CART, source_locale="nl")) == []
    assert unpaid(talks("Ich folge dir zum Hafen.", DOOR, DOOR, source_locale="nl")) == ["b2"]


def test_twins_span_files_but_not_locales_or_different_references():
    sources = [table({"a": "Yes"}, to=("de", "it")), table({"b": "Yes"}, "more.csv", to=("de", "it"))]
    assert unpaid(*sources) == ["b", "b"]
    project, rows = ProjectInMemory(), {"a": "Ready", "b": "Ready"}
    project.translate(table(rows, to=("fr",)))
    project.line("a", "fr").state = project.line("b", "fr").state = "approved"
    plan = marked(project, table(rows), settings=BatchSettings(reference=("fr",)))
    assert split_twins(plan.wanted, None)[1] == []


def test_a_pivot_is_made_for_every_line_that_is_paid_for():
    project, rows = ProjectInMemory(), {"a": "Ja", "b": "Ja"}
    project.translate(table({"a": "Ja"}, to=("fr",), source_locale="nl"))
    plan = marked(project, table(rows, to=("de", "fr"), source_locale="nl"))
    assert [line.entry.key for line in split_twins(plan.wanted, None)[1]] == ["b"]
    assert split_twins(plan.wanted, "de")[1] == []


@pytest.mark.parametrize(
    ("cells", "request_", "tried"),
    [
        ({}, {}, True),
        ({"speaker": "Odo"}, {}, False),
        ({}, {"redo": Selection(keys=("b",))}, False),
        ({}, {"settings": BatchSettings(max_turns=1)}, False),
    ],
)
def test_an_approved_twins_text_is_tried_first(cells, request_, tried):
    project = ProjectInMemory()
    project.translate(table({"a": "Halt!"}))
    project.line("a").state = "approved"
    [due] = marked(project, table({"a": "Halt!", "b": {"text": "Halt!", **cells}}), **request_).due_lines
    assert due.brief.twin == project.line("a").text * tried
