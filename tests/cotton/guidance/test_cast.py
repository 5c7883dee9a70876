"""The cast sheet."""

import pytest

from cotton.errors import InputError
from cotton.guidance.cast import Cast, CastEntry, read_cast

CAST = """Speaker,Gender,Voice,Listener,Locale,Address,Age
Mira,female,dry,,,,19
Odo,male,pompous,,,,
Mira,,,Odo,de,Sie,
Mira,,,Odo,de-AT,Euer Gnaden,
Mira,,,Pip,de,du,
"""


def test_the_cast_sheet_holds_one_locales_forms_of_address():
    cast = Cast(read_cast(CAST.encode(), "cast.csv"))
    assert cast.sheet("fr") == (
        {"speaker": "Mira", "gender": "female", "voice": "dry", "note": "Age: 19"},
        {"speaker": "Odo", "gender": "male", "voice": "pompous"},
    )
    assert {row.get("address") for row in cast.sheet("de-AT")} == {None, "Euer Gnaden", "du"}


def test_a_line_depends_only_on_the_entries_that_bear_on_it():
    def used(text):
        return Cast(read_cast(text.encode(), "cast.csv")).used_by("MIRA", "Odo", "de")

    assert used(CAST) == used(
        CAST.replace(",du,", ",ihr,").replace("pompous", "meek").replace("Euer", "Ihro")
    )
    assert used(CAST) != used(CAST.replace("Sie", "du"))
    assert used(CAST) != used(CAST.replace("Odo,male", "Odo,female"))


def test_a_cast_sheet_may_have_a_column_per_locale():
    entries = read_cast(b"name;to;de;ja\nMira;Odo;Sie;\n", "cast.csv")
    assert entries == [CastEntry("Mira", listener="Odo", locale="de", address="Sie")]


def test_a_cast_row_needs_a_speaker():
    with pytest.raises(InputError, match="row 2: the row has no speaker"):
        read_cast(b"speaker,gender\n,male\n", "cast.csv")
