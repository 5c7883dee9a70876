import pytest

from cotton.entries import Entry
from cotton.uploads.resemblance import Overlap, resembled

ENTRIES = [Entry(str(number), f"Line {number}") for number in range(100)]


@pytest.mark.parametrize(
    ("name", "keys", "texts", "size", "likely"),
    [
        ("script_v2.csv", 100, 90, 100, True),
        ("Script (1).csv", 0, 0, 100, True),
        ("script 2026-12-01 final.xlsx", 0, 90, 100, True),
        ("script.de.csv", 100, 100, 100, True),
        ("script.csv", 0, 0, 100, True),
        ("script_v2.csv", 20, 20, 20, True),
        ("dialogue.csv", 100, 90, 100, False),
        ("script_2.csv", 100, 3, 100, False),
        ("dlc/script.csv", 0, 0, 100, False),
        ("chapter2.csv", 100, 3, 100, None),
    ],
)
def test_a_new_version_is_offered_and_chosen_only_if_name_and_text_agree(name, keys, texts, size, likely):
    found = resembled(
        name, ENTRIES, [Overlap("ui.csv", 0, 2, 50), Overlap("text/script.csv", keys, texts, size)]
    )
    assert (found and (found.file, found.likely)) == (None if likely is None else ("text/script.csv", likely))
