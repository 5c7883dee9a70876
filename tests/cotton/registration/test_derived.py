"""What a reader derives is no part of a line's inputs."""

from cotton.checkout.sources import Guidance
from cotton.entries import Entry
from cotton.formats.quotes import quote
from cotton.guidance.cast import CastEntry
from cotton.registration.fingerprints import Fingerprints, of_entry
from cotton.script.inputs import NOTHING
from cotton.script.lines import ScriptSegment

STATED = Entry("k", "Hello.", speaker="e", context="dialogue")
DERIVED = STATED.derive(speaker="Eileen", note="Asked at the door.").derive(speaker="Ms Eileen", context="x")


def inputs(entry):
    prints = Fingerprints(Guidance(cast=(CastEntry("e", "female"), CastEntry("Ms Eileen", "male"))))
    return prints.of_line(of_entry(entry), ScriptSegment("a.po", entry, 0), "de", NOTHING)


def test_derived_values_are_shown_and_leave_the_inputs_and_quotes_alone():
    assert (DERIVED.speaker, DERIVED.note) == ("Ms Eileen", "Asked at the door.")
    assert inputs(DERIVED) == inputs(STATED)
    assert quote([DERIVED], None) == quote([STATED], None)


def test_a_stated_value_still_counts_under_a_derived_one():
    assert inputs(Entry("k", "Hello.", speaker="m", context="dialogue").derive(speaker="Eileen")) != inputs(
        STATED.derive(speaker="Eileen")
    )


def test_a_blank_derives_nothing():
    assert STATED.derive(speaker="").speaker == "e"
