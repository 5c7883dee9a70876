"""Differences between texts, as the pages show them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from review.marking import difference

TEXTS = st.text("ab 門.\n", max_size=12)


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("Ich zahle dir viel.", "Ich gebe Ihnen viel.", "Ich |-zahle dir|+gebe Ihnen| viel."),
        ("門は開く", "門が開く", "門|-は|+が|開く"),
        ("Ja ", "Nein ", "-Ja|+Nein| "),
    ],
)
def test_a_changed_phrase_is_shown_whole(old, new, shown):
    signs = {(): "", ("removed",): "-", ("added",): "+"}

    assert "|".join(signs[piece.marks] + piece.text for piece in difference(old, new)) == shown


@settings(derandomize=True, deadline=None, database=None)
@given(TEXTS, TEXTS)
def test_a_difference_spells_both_texts(old, new):
    pieces = difference(old, new)

    assert "".join(piece.text for piece in pieces if "added" not in piece.marks) == old
    assert "".join(piece.text for piece in pieces if "removed" not in piece.marks) == new
