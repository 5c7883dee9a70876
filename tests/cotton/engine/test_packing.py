"""Which lines share a pack, and which packs wait for one another."""

import pytest

from cotton.engine.policy import chain_links, plan_packs
from cotton.engine.specs import RunSpec
from cotton.entries import Entry


def scenes(*sizes, locale="de", file="f", frame=""):
    return [
        RunSpec(0, 0, file, Entry(f"{scene}.{n}", "Hi", scene=str(scene)), locale, "", frame=frame)
        for scene, size in enumerate(sizes)
        for n in range(size)
    ]


@pytest.mark.parametrize(
    ("sizes", "packs", "links"),
    [
        ([2] * 15, [20, 10], "00"),
        ([12, 12, 8], [12, 20], "00"),
        ([20, 20], [20, 20], "00"),
        ([25, 3], [20, 8], "01"),
        ([3, 37], [20, 20], "01"),
        ([230], [20] * 11 + [10], "011110111101"),
    ],
)
def test_short_scenes_stay_whole_and_long_ones_go_in_chains(sizes, packs, links):
    planned = plan_packs(scenes(*sizes), 20)
    assert [len(pack) for pack in planned] == packs
    assert "".join(str(int(link)) for link in chain_links(planned)) == links


def test_small_files_share_a_pack_if_they_are_read_alike():
    wanted = [*scenes(2, file="a"), *scenes(2, file="b", frame="printf"), *scenes(2, file="c")]
    assert [[line.file for line in pack] for pack in plan_packs(wanted, 20)] == [[*"aacc"], [*"bb"]]


def test_no_pack_or_chain_spans_locales():
    planned = plan_packs([*scenes(21), *scenes(21, locale="fr")], 20)
    assert [len(pack) for pack in planned] == [20, 1, 20, 1]
    assert chain_links(planned) == [False, True, False, True]
