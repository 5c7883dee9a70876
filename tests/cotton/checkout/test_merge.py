"""What a translation in a file means for its line."""

from dataclasses import replace
from random import Random

import pytest

from cotton.checkout.merge import Age, FoundText, merge, remember
from cotton.checkout.record import more
from cotton.digests import digest
from cotton.entries import Existing
from cotton.script.inputs import Inputs
from cotton.script.lines import ScriptLine
from cotton.script.record_row import Row

SOURCE = "The gate is open."
NOW, EARLIER = str(Inputs(digest(SOURCE))), str(Inputs(digest("The gate is shut.")))
BLANK = ScriptLine("de", NOW)


def row(text, state="translated", origin="machine", made_from=NOW, **details):
    return Row(state, origin, made_from, digest(text), more(**details))


def exported(text, state="translated", origin="machine", made_from=NOW):
    """A line that this database has written to the export."""
    line = replace(
        BLANK, state=state, text=text, origin=origin, made_from=made_from, destination=digest(text)
    )
    remember(line, row(text, state, origin, made_from))
    return replace(line, filed=False)


def merged(line, text, rows=(), place="destination", fuzzy=False, keep_copies=False, age=Age.NEW):
    """The outcome, and a copy of the line as it is afterwards."""
    line, found = replace(line), None if text is None else Existing(text, fuzzy)
    return merge(
        line, FoundText(place, found, rows, SOURCE, line.inputs, keep_copies, "ana", False, age)
    ), line


def facts(outcome, line):
    return " ".join(str(one or "-") for one in (outcome, line.state, line.origin, line.text, line.proposal))


MACHINE, RECORD = exported("Tor"), [row("Tor")]
# Since the export, the line was approved with another text, or translated again.
REVIEWED = replace(MACHINE, state="approved", origin="human", text="Pforte")
REDONE = replace(MACHINE, text="Pforte")
# The record of another machine, on which a person approved another text.
THEIRS = [row("Tür", "approved", "human")]


@pytest.mark.parametrize(
    ("line", "text", "rows", "expected"),
    [
        pytest.param(MACHINE, "Tor", RECORD, "- translated machine Tor -", id="as written"),
        pytest.param(MACHINE, None, RECORD, "- translated machine Tor -", id="emptied"),
        pytest.param(MACHINE, "Tür", RECORD, "edited approved human Tür -", id="edited"),
        pytest.param(MACHINE, SOURCE, RECORD, f"edited approved human {SOURCE} -", id="made a copy"),
        pytest.param(REVIEWED, "Tor", RECORD, "- approved human Pforte -", id="changed in the database"),
        pytest.param(REVIEWED, "Pforte", RECORD, "- approved human Pforte -", id="changed alike in both"),
        pytest.param(
            REVIEWED, "Tür", RECORD, "conflicts needs_review human Pforte Tür", id="changed in both"
        ),
        pytest.param(
            REDONE, "Tür", RECORD, "conflicts needs_review machine Pforte Tür", id="edited and redone"
        ),
        pytest.param(BLANK, "Tor", [], "imported approved human Tor -", id="the game's own"),
        pytest.param(BLANK, SOURCE, [], "copies_translated pending - - -", id="a filler"),
        pytest.param(BLANK, "Tor", RECORD, "restored translated machine Tor -", id="a fresh database"),
        pytest.param(BLANK, "Tür", RECORD, "edited approved human Tür -", id="edited, on a fresh database"),
        pytest.param(MACHINE, "Tür", THEIRS, "restored approved human Tür -", id="approved elsewhere"),
        pytest.param(MACHINE, "Tür", RECORD + THEIRS, "restored approved human Tür -", id="merged records"),
        pytest.param(REVIEWED, "Tür", THEIRS, "conflicts needs_review human Pforte Tür", id="approved twice"),
        pytest.param(REVIEWED, "Tür", [row("Tür")], "- approved human Pforte -", id="redone elsewhere"),
    ],
)
def test_the_export_against_the_line_and_the_record(line, text, rows, expected):
    assert facts(*merged(line, text, rows)) == expected


@pytest.mark.parametrize(
    ("line", "text", "how", "expected"),
    [
        (BLANK, "Tor", {"fuzzy": True, "rows": []}, "fuzzy needs_review human Tor -"),
        (MACHINE, "Tor", {"fuzzy": True}, "fuzzy needs_review machine Tor -"),
        # The mark that msgmerge sets after a patch.
        (replace(MACHINE, inputs=EARLIER), "Tor", {"fuzzy": True}, "- translated machine Tor -"),
        (BLANK, SOURCE, {"keep_copies": True, "rows": []}, f"copies_kept approved human {SOURCE} -"),
        (MACHINE, "Tür", {"age": Age.EARLIER}, "outdated translated machine Tor -"),
        (MACHINE, "Tür", {"age": Age.LATE}, "conflicts needs_review machine Tor Tür"),
        (BLANK, "Tür", {"age": Age.BORROWED, "rows": []}, "recognized translated machine Tür -"),
        (MACHINE, "Tür", {"place": "imported"}, "edited approved human Tür -"),
        (MACHINE, SOURCE, {"place": "imported"}, "- translated machine Tor -"),
        (REVIEWED, "Tür", {"place": "imported"}, "conflicts needs_review human Pforte Tür"),
        (REVIEWED, "Tür", {"place": "imported", "fuzzy": True}, "- approved human Pforte -"),
    ],
)
def test_marks_old_copies_and_other_files(line, text, how, expected):
    assert facts(*merged(line, text, **{"rows": RECORD} | how)) == expected


@pytest.mark.parametrize(("made_from", "stale"), [(NOW, False), (EARLIER, True)])
def test_an_edit_is_as_stale_as_the_export_that_it_was_made_in(made_from, stale):
    _, line = merged(exported("Tor", made_from=made_from), "Tür", [row("Tor", made_from=made_from)])

    assert (line.text, line.approved_by, line.stale) == ("Tür", "ana", stale)


def test_an_approver_and_waivers_come_from_the_record_and_end_with_the_text():
    rows = [row("Tor", "approved", by="olga", waivers={"length": "olga"})]

    _, restored = merged(BLANK, "Tor", rows)
    _, edited = merged(restored, "Tür", rows)

    assert (restored.approved_by, restored.waivers) == ("olga", {"length": "olga"})
    assert (edited.approved_by, edited.waivers) == ("ana", None)


def sightings():
    """Lines, texts and records in any combination."""
    texts, kinds = ["Tor", "Tür", "Pforte"], [("translated", "machine"), ("approved", "human")]
    for seed in range(1500):
        random = Random(seed)
        versions = [
            (random.choice(texts), *random.choice(kinds), random.choice([NOW, EARLIER])) for _ in range(3)
        ]
        line = random.choice([BLANK, exported(*versions[0])])
        if line.real and random.random() < 0.5:
            line = replace(line, text=random.choice(texts), state="approved", origin="human")
        rows = [row(*version) for version in random.sample(versions, random.randrange(3))]
        place = random.choice(["destination", "source", "imported"])
        yield seed, line, random.choice(texts), {"rows": rows, "place": place, "fuzzy": random.random() < 0.2}


def test_reading_a_file_again_changes_nothing():
    for seed, line, text, how in sightings():
        _, once = merged(line, text, **how)

        assert merged(once, text, **how) == (None, once), seed


def test_a_persons_text_gives_way_only_to_another_persons_and_on_record():
    replaced = 0
    for seed, line, text, how in sightings():
        _, after = merged(line, text, **how)

        assert after.text in (line.text, text), seed
        if line.protected:
            assert after.protected, seed
        if line.protected and after.text != line.text:
            replaced += 1
            assert after.decisions[-1][1] == text, seed
    assert replaced


def test_a_text_that_nobody_has_seen_is_never_dropped():
    for seed, line, _, how in sightings():
        outcome, after = merged(line, "Gatter", **how | {"fuzzy": False})

        assert (after.proposal if outcome == "conflicts" else after.text) == "Gatter", seed
