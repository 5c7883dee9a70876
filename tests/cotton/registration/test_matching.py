"""Which registered segment an entry continues, and which segments are removed."""

from random import Random

import pytest

from cotton.checkout.config import FileOptions
from cotton.checkout.existing import Files
from cotton.checkout.sources import bare_source, read_source
from cotton.entries import Entry
from cotton.registration.removals import Emptied, Removal, refuse_emptying, removals
from tests.support.planning import ProjectInMemory, patched, table

SCRIPT = {"gate": "The gate is open.", "lamp": "Light the lamp.", "boat": "The boat has sunk."}
GATE, LAMP, BOAT = SCRIPT.values()


@pytest.fixture
def registered():
    project = ProjectInMemory()
    project.translate(table(SCRIPT))
    return project


def changes(plan):
    return {one.key: one.kind for one in plan.patch.changes}


@pytest.mark.parametrize(
    ("path", "rows", "expected"),
    [
        ("script.csv", dict(reversed(SCRIPT.items())), {}),
        ("script.csv", SCRIPT | {"bell": "Ring the bell."}, {"bell": "added"}),
        ("script.csv", SCRIPT | {"gate": "The gate is shut."}, {"gate": "changed"}),
        ("script.csv", {"door": GATE, "lamp": LAMP}, {"door": "moved", "boat": "removed"}),
        # Another file says nothing about this one, until most of this one has turned up in it.
        ("other.csv", {"gate": GATE}, {"gate": "added"}),
        ("other.csv", {"gate": GATE, "lamp": LAMP}, {"gate": "moved", "lamp": "moved", "boat": "removed"}),
    ],
)
def test_what_a_patch_is_taken_for(registered, path, rows, expected):
    plan = registered.register(table(rows, path))

    assert changes(plan) == expected
    assert [one.entry.key for one in plan.segments[path]] == list(rows)


def test_a_file_that_is_missing_from_a_given_folder_is_removed(registered):
    class Folder(Files):
        def covers(self, path):
            return True

    plan = registered.register(table({"gate": GATE}, "other.csv"), files=Folder())

    assert changes(plan) == {"gate": "moved", "lamp": "removed", "boat": "removed"}


def test_entries_without_a_file_pair_by_key_alone_and_new_ones_go_last(registered):
    entries = [Entry("door", GATE), Entry("gate", "Shut."), Entry("boat", BOAT), Entry("lamp", LAMP)]

    plan = registered.register(bare_source("script.csv", "en-US", entries, ["de"]))

    assert changes(plan) == {"door": "added", "gate": "changed"}
    assert [one.position for one in plan.segments["script.csv"]] == [3, 0, 2, 1]


def test_a_reworded_msgid_continues_its_segment():
    def template(text):
        return read_source(f'msgid "{text}"\nmsgstr ""\n'.encode(), "ui.pot", FileOptions(), ["de"])

    project = ProjectInMemory()
    project.register(template(GATE))

    [change] = project.register(template("The gates are open.")).patch.changes

    assert (change.kind, change.old_source, len(project.segments)) == ("changed", GATE, 1)


def test_a_segment_that_returns_has_its_translation_again(registered):
    before = registered.line("boat").text
    registered.register(table({"gate": GATE, "lamp": LAMP}))

    plan = registered.register(table(SCRIPT))

    assert (changes(plan), plan.due_lines, registered.line("boat").text) == ({"boat": "added"}, [], before)


def test_a_short_id_is_the_same_everywhere_and_goes_with_its_segment(registered):
    elsewhere = ProjectInMemory()
    elsewhere.register(table({"gate": "Any text."}))
    short_id = elsewhere.segment("gate").short_id

    registered.register(table(SCRIPT | {"gate": "A stranger waits.", "door": GATE}))

    assert registered.segment("door").short_id == short_id != registered.segment("gate").short_id


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ({"gate": GATE, "lamp": LAMP}, []),
        ({"one": GATE, "two": LAMP, "three": BOAT}, []),
        ({"gate": GATE}, [Removal("script.csv", 2, 3, emptied=False)]),
        ({}, [Removal("script.csv", 3, 3, emptied=True)]),
    ],
)
def test_losing_over_half_of_a_file_is_noticed(registered, rows, expected):
    assert removals(registered.register(table(rows))) == expected


@pytest.mark.parametrize("confirmed", [False, True])
def test_a_file_is_emptied_only_once_that_is_confirmed(registered, confirmed):
    plan = registered.register(table({}), allow_empty=confirmed)

    assert len(plan.removed) == 3
    if confirmed:
        refuse_emptying(plan)
    else:
        with pytest.raises(Emptied, match=r"all its segments \(3\)"):
            refuse_emptying(plan)


@pytest.mark.parametrize("seed", range(10))
def test_every_segment_is_accounted_for_after_any_patch(seed):
    random, project, rows = Random(seed), ProjectInMemory(), {}
    for _ in range(6):
        by_key = {key: project.segment(key).id for key in rows}
        by_text = {text: by_key[key] for key, text in rows.items()}
        rows = patched(rows, random)
        continued = {key: by_text.get(text) or by_key.get(key) for key, text in rows.items()}

        plan = project.register(table(rows))

        now = {one.entry.key: one.id for one in plan.segments["script.csv"]}
        assert {key: id_ if id_ in by_key.values() else None for key, id_ in now.items()} == continued
        assert {one.id for one in plan.removed} == set(by_key.values()) - set(continued.values())
        assert sum(plan.patch.counts().values()) == len(rows) + len(plan.removed)
        assert len({one.short_id for one in project.segments}) == len(project.segments)
