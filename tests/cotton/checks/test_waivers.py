"""What a waiver covers."""

from dataclasses import replace

import pytest

from cotton.checks import check_line, waivers
from cotton.checks.findings import Subject

LINE = Subject("{name} has {count} keys.", "Sie hat {count} Schlüssel.", "en", "de", "braces")
# As databases and records hold it. Rewording the finding would silently end such waivers.
STORED = {
    "placeholders error: `{name}` is missing. Copy it from the source unchanged.": "Clear from the scene"
}


def faults(translation, stored, line=LINE):
    found = check_line(replace(line, translation=translation, waived=tuple(stored)))
    return [finding.message.split("`")[1] for finding in found]


def test_a_waiver_covers_the_finding_that_was_seen_in_any_wording_and_no_other():
    assert waivers.grant(check_line(LINE), {"placeholders": "Clear from the scene", "tags": "No"}) == STORED
    assert faults("Nun besitzt sie {count} Schlüssel.", STORED) == []
    assert faults("{name} hat Schlüssel.", STORED) == faults("Sie hat Schlüssel.", STORED) == ["{count}"]


def test_a_waiver_stored_under_a_checks_id_covers_that_whole_check():
    stored = {"placeholders": "Old"}

    assert faults("Sie hat Schlüssel.", stored) == []
    assert waivers.listed(stored) == [waivers.Waiver("placeholders", None, "Old")]
    assert waivers.by_check(stored | STORED) == {"placeholders": "Old; Clear from the scene"}
    assert waivers.of_checks(stored | STORED | {"tags": ""}, ["placeholders"]) == stored | STORED


def test_many_waived_findings_do_not_hide_one_more():
    line = replace(LINE, source=" ".join(f"{{v{n}}}" for n in range(15)), translation="Nur {v14}")
    stored = waivers.grant(check_line(line, most=None), {"placeholders": "Shortened"})

    assert (faults("Nur {v14}", stored, line), faults("Nichts", stored, line)) == ([], ["{v14}"])


@pytest.mark.parametrize(
    ("markup", "source", "seen", "later"),
    [
        ("braces", "Go on.", "Weiter, %s.", "Weiter, %s und %d."),
        ("braces", "Go on.", "Weiter\x01.", "Weiter\x01\x02."),
        ("printf", "%s goes on.", "%s geht zu 5%!", "%s geht zu 9%, nicht zu 5%!"),
        ("braces", "Go on.", "As an AI gehe ich.", "As an AI gehe ich. I hope this helps"),
    ],
)
def test_a_waived_fault_hides_no_second_one_of_its_sort(markup, source, seen, later):
    line = Subject(source, seen, "en", "de", markup)
    [finding] = check_line(line)
    stored = waivers.grant([finding], {finding.check: "Meant"})

    assert faults(seen, stored, line) == []
    [other] = check_line(replace(line, translation=later, waived=tuple(stored)))
    assert (other.check, other.severity) == (finding.check, "error")
