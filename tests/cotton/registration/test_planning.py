"""Which lines a plan finds stale, and which of them it would pay for."""

from random import Random

import pytest

from cotton.checkout.sources import Guidance
from cotton.engine.settings import BatchSettings
from cotton.guidance.cast import CastEntry
from cotton.guidance.terms import Term
from cotton.registration.plan import Selection
from cotton.script.inputs import stale_causes
from tests.support.planning import ProjectInMemory, patched, table

GATE = {"text": "The gate is open.", "speaker": "Mara"}
SCRIPT = {"gate": GATE, "lamp": "Light the lamp."}
REWORDED = SCRIPT | {"gate": GATE | {"text": "The gate is shut."}}


def due(plan):
    return {one.segment.entry.key: "proposal" if one.proposal else "run" for one in plan.due_lines}


@pytest.fixture
def finished():
    project = ProjectInMemory()
    assert due(project.translate(table(SCRIPT))) == {"gate": "run", "lamp": "run"}
    return project


@pytest.mark.parametrize(
    ("cells", "guidance", "causes"),
    [
        ({}, Guidance(), []),
        ({"text": "The gate is shut."}, Guidance(), ["source"]),
        ({"note": "Whispered"}, Guidance(), ["note"]),
        ({"speaker": "Pip"}, Guidance(), ["note"]),
        ({"listener": "Pip"}, Guidance(), ["note"]),
        ({"max_length": 30}, Guidance(), ["note"]),
        ({"scene": "harbour"}, Guidance(), []),
        ({}, Guidance(terms=(Term("gate", "de", ("Tor",)),)), ["glossary"]),
        ({}, Guidance(terms=(Term("gate", "fr", ("porte",)),)), []),
        ({}, Guidance(terms=(Term("boat", "de", ("Boot",)),)), []),
        ({}, Guidance(cast=(CastEntry("Mara", "female"),)), ["cast"]),
        ({}, Guidance(cast=(CastEntry("Pip", "male"),)), []),
        ({}, Guidance(styles={"de": "Be brief."}), []),
        ({"text": "Go.", "note": "Loud"}, Guidance(), ["source", "note"]),
    ],
)
def test_a_line_is_stale_for_what_it_was_made_from_and_nothing_else(finished, cells, guidance, causes):
    plan = finished.register(table(SCRIPT | {"gate": GATE | cells}), guidance=guidance)

    line = finished.line("gate")
    assert stale_causes(line.made_from, line.inputs) == causes
    assert due(plan) == ({"gate": "run"} if causes else {})


@pytest.mark.parametrize(
    ("fields", "unchanged", "reworded", "redone"),
    [
        ({}, None, "run", "run"),
        ({"state": "pending", "text": None, "made_from": None}, "run", "run", "run"),
        ({"state": "needs_credential", "text": None, "made_from": None}, "run", "run", "run"),
        ({"origin": "pseudo"}, "run", "run", "run"),
        ({"state": "needs_review", "reason": "max_turns"}, None, "run", "run"),
        ({"state": "needs_review", "text": None, "made_from": None}, None, "run", "run"),
        ({"state": "approved"}, None, "proposal", "proposal"),
        ({"state": "needs_review", "reason": "fuzzy"}, "proposal", "proposal", "proposal"),
        ({"state": "needs_review", "reason": "conflict"}, None, None, None),
    ],
)
@pytest.mark.parametrize("event", ["unchanged", "reworded", "redone"])
def test_what_a_line_in_each_state_is_due_for(finished, fields, unchanged, reworded, redone, event):
    for name, value in fields.items():
        setattr(finished.line("gate"), name, value)
    rows, redo, expected = {
        "unchanged": (SCRIPT, None, unchanged),
        "reworded": (REWORDED, None, reworded),
        "redone": (SCRIPT, Selection(keys=("ga*",)), redone),
    }[event]

    assert due(finished.register(table(rows), redo=redo)) == ({"gate": expected} if expected else {})


def test_a_locked_line_gets_one_proposal_for_a_change(finished):
    finished.segment("gate").locked_text = GATE["text"]

    assert due(finished.translate(table(REWORDED))) == {"gate": "proposal"}
    assert due(finished.register(table(REWORDED))) == {}
    assert finished.segment("gate").needs_recording


def test_undoing_a_patch_costs_nothing(finished):
    assert due(finished.register(table(REWORDED))) == {"gate": "run"}
    assert due(finished.register(table(SCRIPT))) == {}


def test_a_skipped_line_is_its_source_until_it_is_skipped_no_more(finished):
    assert due(finished.register(table(REWORDED, skip=("gate",)))) == {}
    assert finished.line("gate").text == "The gate is shut."
    assert due(finished.register(table(REWORDED))) == {"gate": "run"}


def test_pseudo_text_only_fills_blanks(finished):
    plan = finished.register(table(REWORDED | {"bell": "Ring."}), settings=BatchSettings(model="pseudo"))

    assert due(plan) == {"bell": "run"}


def test_another_locale_costs_only_its_own_lines(finished):
    plan = finished.register(table(SCRIPT, to=("de", "fr")))

    assert [one.line.locale for one in plan.due_lines] == ["fr", "fr"]


@pytest.mark.parametrize(
    ("others", "copies", "kept"),
    [("Ja", "auto", True), ("", "auto", False), ("Ja", "translate", False), ("", "keep", True)],
)
def test_a_copy_of_the_source_is_a_translation_in_a_file_that_is_mostly_translated(others, copies, kept):
    rows = {"ok": {"text": "OK", "de": "OK"}} | {key: {"text": f"Yes, {key}", "de": others} for key in "ab"}

    plan = ProjectInMemory().register(table(rows, copies=copies))

    assert ("ok" not in due(plan)) is kept
    assert ("a" not in due(plan)) is bool(others)


@pytest.mark.parametrize("seed", range(10))
def test_any_patch_costs_its_new_texts_once_and_leaves_approved_text_alone(seed):
    random, project, rows, approved = Random(seed), ProjectInMemory(), {}, {}
    for _ in range(6):
        before, rows = set(rows.values()), patched(rows, random)

        plan = project.translate(table(rows))

        assert due(plan) == {
            key: "proposal" if project.line(key).id in approved else "run"
            for key, text in rows.items()
            if text not in before
        }
        again = project.register(table(rows))
        assert again.due_lines == again.patch.changes == []
        assert not any(one.changed or one.lines["de"].rewritten for one in project.segments)
        lines = [one.lines["de"] for one in project.segments]
        assert {line.id: line.text for line in lines if line.state == "approved"} == approved

        chosen = project.line(random.choice(list(rows)))
        chosen.state, approved[chosen.id] = "approved", chosen.text
