"""How the items of a script pair up with those of its previous version."""

from collections import Counter
from random import Random

import pytest

from cotton.script.patch import Change, Item, Patch, describe, pair, pair_reworded

GATE = "The gate to the harbour is open."


def items(spelled):
    """`a:k=x` is the text x under the key k in the file a."""
    return [Item(*one.replace("=", ":").split(":")) for one in spelled.split()]


def messages(*texts, form=""):
    return [Item("a", text, text, form) for text in texts]


@pytest.mark.parametrize(
    ("old", "new", "pairs"),
    [
        pytest.param("a:1=x a:2=y", "a:2=y a:1=x", {0: 1, 1: 0}, id="reordered"),
        pytest.param("a:1=x", "a:1=y", {0: 0}, id="reworded"),
        pytest.param("a:1=x", "a:2=x", {0: 0}, id="renamed"),
        pytest.param("a:1=x", "b:2=x", {0: 0}, id="renamed in another file"),
        pytest.param("a:1=x", "a:2=y", {}, id="renamed and reworded"),
        pytest.param("a:1=x", "b:1=y", {}, id="a key means nothing in another file"),
        pytest.param("a:1=x a:2=y", "a:1=z a:2=x a:3=y", {1: 0, 2: 1}, id="numbered keys shift"),
        pytest.param("a:1=x a:2=y", "a:1=y a:2=x", {0: 1, 1: 0}, id="texts swap keys"),
        pytest.param("a:1=x", "a:0=x a:1=x", {1: 0}, id="a copy does not take the original's place"),
        pytest.param("a:1=x", "a:2=x b:1=x", {1: 0}, id="key and text come before file and text"),
        pytest.param("a:1=x", "b:2=x a:1=y", {1: 0}, id="the key comes before another file's text"),
        pytest.param("a:1=x a:2=x", "a:3=x a:4=x", {0: 0, 1: 1}, id="repeats pair in order"),
        pytest.param("a:1=x:few a:2=x:many", "a:3=x:many a:4=x:few", {0: 1, 1: 0}, id="plural forms"),
    ],
)
def test_the_surest_sign_decides(old, new, pairs):
    assert pair(items(old), items(new)) == pairs


@pytest.mark.parametrize(
    ("old", "new", "pairs"),
    [
        pytest.param([GATE], ["The gate to the docks is shut."], {0: 0}, id="half alike in place"),
        pytest.param([GATE], ["Hi", "The gate to the docks is shut."], {}, id="half alike elsewhere"),
        pytest.param([GATE], ["Hi", "The gate to the harbor is open."], {1: 0}, id="much alike elsewhere"),
        pytest.param([GATE], ["Mind your manners, Pip!"], {}, id="unlike in place"),
        pytest.param([GATE], [f"{GATE} Go!", f"{GATE}."], {1: 0}, id="the likest wins"),
    ],
)
def test_a_text_that_is_its_own_key_pairs_by_likeness_and_position(old, new, pairs):
    assert pair_reworded(messages(*old), messages(*new), {}, {"a"}) == pairs


def test_likeness_counts_only_in_the_files_named_and_within_one_plural_form():
    assert pair_reworded(messages(GATE), messages(f"{GATE}."), {}, {"b"}) == {}
    assert pair_reworded(messages(GATE, form="one"), messages(f"{GATE}.", form="few"), {}, {"a"}) == {}


@pytest.mark.parametrize(
    ("old", "change"),
    [
        ("a:1=x", None),
        ("", Change("added", "a", "1", "x")),
        ("b:2=x", Change("moved", "a", "1", "x", "b", "2", "x")),
        ("a:2=y", Change("changed", "a", "1", "x", "a", "2", "y")),
    ],
)
def test_a_change_names_what_was_there_before(old, change):
    assert describe(next(iter(items(old)), None), Item("a", "1", "x")) == change


def test_the_record_corrects_only_what_looked_added():
    moved, cut = Change("moved", "a", "2", "x"), Change("removed", "a", "4", "x")
    added = [Change("added", "a", key, "x") for key in "123"]
    patch = Patch([*added, cut])

    patch.revise({("a", "1"): None, ("a", "2"): moved, ("a", "4"): None})

    assert patch == Patch([moved, added[2], cut], unchanged=1)


def test_any_two_scripts_pair_one_to_one_and_leave_no_match_unused():
    places = [(file, key) for file in "ab" for key in "12345"]
    for seed in range(300):
        random = Random(seed)
        old, new = (
            [Item(*place, random.choice("uvwxyz")) for place in random.sample(places, random.randrange(9))]
            for _ in range(2)
        )
        pairs = pair(old, new)

        assert max(Counter(pairs.values()).values(), default=1) == 1, seed
        for index, item in enumerate(new):
            if item in old:
                assert old[pairs[index]] == item, seed
            for before, other in enumerate(old):
                related = item.text == other.text or item[:2] == other[:2]
                if pairs.get(index) == before:
                    assert related, seed
                elif related:
                    assert index in pairs or before in pairs.values(), seed
        widened = pair_reworded(old, new, pairs, {"a", "b"})
        assert pairs.items() <= widened.items() and len(set(widened.values())) == len(widened), seed
