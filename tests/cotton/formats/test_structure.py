"""An export differs from its source only in text."""

import io
import json

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cotton.entries import ReadOptions
from cotton.formats import read
from cotton.formats.structure import differences

seeded = settings(derandomize=True, deadline=None, max_examples=100)

TEXT = "Some text"
VALUES = st.sampled_from([TEXT, TEXT, TEXT, "", 0, 99, -1.5, True, False, None])
NAMES = st.sampled_from(["a", "b", "c"])
TREES = st.recursive(
    VALUES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=10,
)
ROOTS = st.dictionaries(NAMES, TREES, min_size=1) | st.lists(TREES, min_size=1, max_size=3)


def leaves(value, path=()):
    members = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    found = {place: leaf for name, member in members for place, leaf in leaves(member, (*path, name)).items()}
    return found or {path: value}


def at(value, path):
    return at(value[path[0]], path[1:]) if path else value


@seeded
@given(st.lists(ROOTS, min_size=1, max_size=3), st.randoms(use_true_random=False))
def test_json_keeps_every_other_value_as_its_source_changes(weeks, random):
    export = None
    for source in weeks:
        document = read(json.dumps(source).encode(), "en.json")
        texts = {entry.key: random.choice([None, "Neu"]) for entry in document.entries}
        export = document.render({"de": texts}, export)
        written = json.loads(export)
        for path, value in leaves(source).items():
            if value in (TEXT, "", {}):
                assert value == TEXT or type(at(written, path)) is type(value)
            else:
                assert repr(at(written, path)) == repr(value)
        assert differences(document, ["de"], export, "de.json") == []
        assert document.render({"de": texts}, export) == export


def workbook(value):
    book, output = openpyxl.Workbook(), io.BytesIO()
    for row in (["key", "text"], ["a", "One"], ["b", "Two"]):
        book.active.append(row)
    book.create_sheet("Settings").append(["stack", value])
    book.save(output)
    return output.getvalue()


def cells(data):
    return str([list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(data))])


def filled(template):
    return lambda value: template.replace("VALUE", value).encode()


XLIFF = '<xliff version="1.2"><file source-language="en"><body>{}</body></file></xliff>'
UNIT = '<trans-unit id="a"><source>One</source></trans-unit>'
SOURCES = {
    "en.json": filled('{"a": "One", "b": "Two", "limits": {"stack": VALUE}}'),
    "ids.json": filled('{"a": "One", "keeper": {"id": "npc_VALUE", "says": "Two"}}'),
    "script.csv": filled("key,text,price\na,One,VALUE\nb,Two,1\n"),
    "godot.csv": filled("keys,en,_price\na,One,1\nb,Two,2\nc,,VALUE\n"),
    "plurals.csv": filled("keys,?plural,en,_price\na,as,One,VALUE\n,,Many,\nb,,Two,\n"),
    "yarn.csv": filled("language,id,text,lock\nen,a,One,1\nen,b,Two,2\nen,line:VALUE,,3\n"),
    "script.xlsx": workbook,
    "game.pot": filled('msgid "One"\nmsgstr ""\n\nmsgid "Coin"\nmsgid_plural "VALUE"\nmsgstr[0] ""\n'),
    "game.properties": filled("a=One\nblankVALUE=\nb=Two\n"),
    "fixed.xlf": filled(
        XLIFF.format(UNIT + '<trans-unit id="b" translate="no"><source>VALUE</source></trans-unit>')
    ),
    "width.xlf": filled(XLIFF.format(UNIT.replace('"a"', '"a" approved="yes" maxwidth="VALUE"'))),
    "binary.xlf": filled(XLIFF.format(UNIT + '<bin-unit id="VALUE" mime-type="image/png"/>')),
}


@pytest.mark.parametrize("name", SOURCES)
def test_every_format_keeps_a_value_and_sees_it_change(name):
    @settings(seeded, max_examples=6)
    @given(st.booleans(), st.randoms(use_true_random=False))
    def check(has_base, random):
        def export(document, base):
            texts = {entry.key: random.choice([None, "Neu"]) for entry in document.entries}
            return document.render({"de": texts}, base)

        old = export(read(SOURCES[name]("777"), name), None)
        document = read(SOURCES[name]("888"), name)
        new = export(document, old if has_base else None)
        shown = cells(new) if name.endswith(".xlsx") else new.decode()
        assert "888" in shown
        assert "777" not in shown
        assert differences(document, ["de"], new, name) == []
        assert differences(document, ["de"], old, name)

    check()


@pytest.mark.parametrize(
    ("name", "source", "written", "place"),
    [
        ("en.json", '{"a": "A", "limits": {"stack": 99}}', '{"a": "Ah"}', "limits.stack"),
        ("en.json", '{"on": true}', '{"on": "true"}', "on"),
        ("en.json", '{"tips": ["A"]}', '{"tips": ["Ah", "Be"]}', "tips"),
        ("en.ftl", "a = A\n  .hint = B\n", "a = Ah\n", "a.hint"),
        ("a.rpy", 'translate fr a:\n  # e "A"\n  e ""\n', 'translate de a:\n  m "Ah"\n', "a.speaker"),
    ],
)
def test_a_difference_is_named(name, source, written, place):
    found = differences(read(source.encode(), name), ["de"], written.encode(), name)
    assert [difference.place for difference in found] == [place]


def test_renpy_strings_and_quoted_names_are_text():
    source = b'translate fr a:\n  # "Guard" "A"\n  "" ""\ntranslate fr strings:\n  old "B"\n  new "Be"\n'
    written = source.replace(b'"" ""', b'"Garde" "Ah"')
    assert differences(read(source, "a.rpy"), ["fr"], written, "a.rpy") == []


def test_a_locale_keeps_what_is_its_own():
    source = b'{"locale": "en", "rtl": false, "messages": {"a": "A", "suffix": ""}}'
    base = b'{"locale": "ar", "rtl": true, "size": 14, "messages": {"a": "Ah", "suffix": "-san"}}'
    document = read(source, "game.json")
    assert document.render({"ar": {}}, base) == base
    assert differences(document, ["ar"], base, "ar.json") == []


def test_an_untranslated_message_goes_with_its_description():
    source = b'{"hi": {"message": "Hi", "description": "Greets"}}'
    document = read(source, "_locales/en/messages.json")
    assert document.render({"de": {"hi": None}}, source) == document.render({"de": {}}) == b"{}"


YARN = "language,id,text,original,file,node,lineNumber,lock,comment\n"
ROWS = "es,line:1,Ana: Hola,Ana: Hello,a.yarn,Dock,3,aa,\nes,line:2,,Leave,a.yarn,Dock,4,bb,\n"


def test_yarn_takes_its_source_from_an_original_column():
    document = read((YARN + ROWS).encode(), "es.csv")
    assert [(entry.text, entry.speaker) for entry in document.entries] == [
        ("Ana: Hello", "Ana"),
        ("Leave", ""),
    ]
    assert (document.source_locale, document.locales) == (None, ("es",))
    assert {key: old.text for key, old in document.translations("es").items()} == {"line:1": "Ana: Hola"}
    assert document.render({"es": {"line:2": "Salir"}}).decode() == YARN + ROWS.replace(",,L", ",Salir,L")
    german = document.render({"de": {"line:2": "Gehen"}}).decode()
    assert german == YARN + ROWS.replace("es,", "de,").replace("Ana: Hola", "").replace(",,L", ",Gehen,L")


def test_yarn_in_the_source_language_may_fill_either_column():
    document = read((YARN + ROWS.replace("es,", "fr,")).encode(), "a.csv", ReadOptions("fr"))
    assert ([entry.text for entry in document.entries], document.locales) == (["Ana: Hola", "Leave"], ())
