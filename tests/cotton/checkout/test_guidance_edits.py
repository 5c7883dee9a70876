"""Edits of guidance, its files, and the merge of a checkout's edits with the app's."""

import itertools

import pytest

from cotton.checkout.guidance_edits import Edit, Overtaken, as_a_file_holds, edited, export, imported, read
from cotton.checkout.guidance_rows import Style, Summary, guidance_of, merge, rows_of
from cotton.errors import InputError
from cotton.guidance.cast import CastEntry
from cotton.guidance.terms import Term

LAMP, LIGHT, TORCH = (Term("lantern", "de", (word,)) for word in ("Laterne", "Leuchte", "Fackel"))
THIEF = Term("thief", "de", ("Dieb",))
VERSIONS = {
    "glossary": [LAMP, LIGHT, TORCH],
    "cast": [CastEntry("Ada", voice=voice) for voice in ("dry", "warm", "curt")],
    "styles": [Style("de", text) for text in ("Short.", "Long.", "Plain.")],
    "synopsis": [Summary("", text) for text in ("A port.", "A war.", "A ship.")],
}


@pytest.mark.parametrize("part", VERSIONS)
def test_a_merge_loses_no_edit_of_either_side(part):
    for base, filed, app in itertools.product([None, *VERSIONS[part]], repeat=3):
        sides = [guidance_of(filter(None, rows)) for rows in ([base], [THIEF, filed], [app])]
        edits = {filed, app} - {base}
        if len(edits) == 2:
            with pytest.raises(InputError, match=r"in its\.file and .* in the app"):
                merge(*sides, {part: "its.file"})
            continue
        merged = merge(*sides, {})
        assert set(rows_of(merged)) == {THIEF, edits.pop() if edits else base} - {None}
        assert merge(sides[1], sides[1], merged, {}) == merged


def test_line_endings_in_a_style_file_are_no_edit():
    base, filed, app = (guidance_of([Style("de", text)]) for text in ("A\nB", "A\r\nB\r\n", "C"))
    assert merge(base, filed, app, {}).styles == {"de": "C"}


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (Term(" thief ", "DE_at", ("Dieb/Diebin",)), Term("thief", "de-AT", ("Dieb", "Diebin"))),
        (Term("on/off", "de", ("an/aus",), variants=("",)), Term("on/off", "de", ("an/aus",))),
        (Term("=SUM(A1)", "de", ("-1",), note='"a",\nb'), Term("=SUM(A1)", "de", ("-1",), note='"a",\nb')),
        (Term("Saltmere", "", ("x",), "keep"), Term("Saltmere", kind="keep")),
        (Term("", "de", ("Handy",), "forbidden"), Term("", "de", ("Handy",), "forbidden")),
        (CastEntry("Ada ", locale="DE", address="Sie"), CastEntry("Ada", locale="de", address="Sie")),
        (Style("pt_br", " Curto.\r\n"), Style("pt-BR", "Curto.")),
        (Summary("The  Gate", "# not a heading\n<!-- x"), Summary("the gate", "# not a heading\n<!-- x")),
    ],
)
def test_an_entry_is_stored_as_its_export_reads_back(typed, kept):
    assert as_a_file_holds(typed) == kept
    part = {Term: "glossary", CastEntry: "cast", Style: "styles", Summary: "synopsis"}[type(kept)]
    name, data = export(guidance_of([kept]), part, "pt-BR")
    assert list(read(part, data, name, "pt-BR")) == [kept]
    assert b"\n=" not in data


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        (Term("lamp", "de", ("",)), "says nothing"),
        (Term("", "de", ("Lampe",)), "no term"),
        (Term("", "de", ("",), "forbidden", "why"), "says nothing"),
        (Term("lamp", "not a locale", ("Lampe",)), "locale"),
        (Term("lamp", "de", ("a\0",)), "NUL"),
        (CastEntry("Ada"), "says nothing"),
        (CastEntry("", "female"), "no speaker"),
        (Style("de", " "), "says nothing"),
        (Style("", "Short."), "one locale"),
        (Summary("gate", "x" * 4_001), "4,000 characters"),
    ],
)
def test_an_entry_that_a_file_could_not_hold_is_refused(row, complaint):
    with pytest.raises(InputError, match=complaint):
        as_a_file_holds(row)


def test_an_edit_applies_only_to_the_row_that_was_read():
    guidance = guidance_of([LAMP, THIEF, Style("de", "Short.")])
    assert edited(guidance, [Edit(LAMP, LIGHT)]).terms == (LIGHT, THIEF)
    assert edited(guidance, [Edit(LAMP), Edit(after=TORCH)]).terms == (THIEF, TORCH)
    with pytest.raises(Overtaken, match="now reads “Laterne”"):
        edited(guidance, [Edit(LIGHT, TORCH)])
    with pytest.raises(Overtaken, match="already an entry"):
        edited(guidance, [Edit(after=Style("de", "Long."))])


def test_an_import_replaces_only_what_it_speaks_of_unless_it_is_the_whole():
    guidance = guidance_of([LAMP, THIEF, Style("de", "Short.")])
    assert imported(guidance, [LIGHT]).terms == (LIGHT, THIEF)
    assert rows_of(imported(guidance, [LIGHT], whole="glossary")) == [LIGHT, Style("de", "Short.")]
