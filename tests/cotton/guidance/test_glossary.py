"""Glossary files, and finding their terms in a text."""

import io

import openpyxl
import pytest

from cotton.errors import InputError
from cotton.guidance.glossary import Glossary, read_glossary
from cotton.guidance.terms import Term

SWORD = Term("sword", "de", ("Schwert", "Klinge"))
PLAIN = "term,locale,translation,kind,note\nsword,de,Schwert / Klinge,required,\n"
PO = r"""msgid ""
msgstr "Language: de\n"

msgid "sword"
msgstr "Schwert / Klinge"

msgid "axe"
msgstr ""
"""
TBX = """<?xml version="1.0"?><!DOCTYPE martif SYSTEM "TBXcdv04.dtd"><martif><text><body><termEntry>
<langSet xml:lang="en"><tig><term>sword</term></tig></langSet>
<langSet xml:lang="de"><tig><term>Schwert</term></tig><tig><term>Klinge</term></tig>{}</langSet>
<langSet xml:lang="fr"><tig><term/></tig></langSet></termEntry></body></text></martif>"""


def read(text, name="terms.csv"):
    return read_glossary(text.encode(), name, "en-US", "utf-8-sig")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("terms.csv", PLAIN),
        (
            "terms.csv",
            "\ufeffOur terms;;\r\n\r\n Term ;LOCALE;Translation\r\nsword ;DE;Schwert|Klinge\r\n;;\r\n",
        ),
        ("terms.csv", "English,German,fr\nsword,Schwert/Klinge,\n"),
        ("terms.csv", "term,de\nsword,Schwert / Klinge\n"),
        ("terms_de.csv", "term,translation\nsword,Schwert / Klinge\n"),
        ("de.po", PO),
        ("terms.tbx", TBX.format("")),
        (
            "terms.tbx",
            TBX.format("")
            .replace("termEntry", "conceptEntry")
            .replace("langSet", "langSec")
            .replace("tig", "termSec"),
        ),
    ],
)
def test_every_form_of_a_glossary_gives_the_same_rule(name, text):
    assert read(text, name) == [SWORD]


def test_a_workbook_is_read_on_every_sheet_with_a_header():
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Weapons")
    sheet.append(["en", "de"])
    sheet.append(["sword", "Schwert / Klinge"])
    book.save(data)
    assert read_glossary(data.getvalue(), "terms.xlsx", "en", "utf-8") == [SWORD]


def test_a_po_glossary_may_translate_into_english():
    data = 'msgid ""\nmsgstr "Language: en\\n"\n\nmsgid "剣"\nmsgstr "sword"\n'.encode()
    assert read_glossary(data, "terms.po", "ja") == [Term("剣", "en", ("sword",))]


def test_a_type_column_may_hold_the_kind():
    terms = read("term,locale,translation,type\nsword,de,Degen,Forbidden\nsword,de,Schwert,noun\n")
    assert [term.kind for term in terms] == ["forbidden", "required"]


def test_decomposed_accents_are_joined():
    assert read("term,kind\nZoe\u0301,keep\n") == [Term("Zoé", kind="keep")]


def test_a_deprecated_tbx_term_is_forbidden():
    old = '<tig><term>Degen</term><termNote type="administrativeStatus">deprecatedTerm</termNote></tig>'
    assert read(TBX.format(old), "terms.tbx") == [SWORD, Term("sword", "de", ("Degen",), "forbidden")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("terms.csv", PLAIN + "axe,de,Axt,maybe,\n", "row 3: unknown kind 'maybe'"),
        ("terms.csv", PLAIN + "axe,xx-nowhere,Axt,,\n", "row 3: unknown locale"),
        ("terms.csv", PLAIN + ",de,Axt,,\n", "row 3: the row has a translation but no term"),
        ("terms.csv", "word,meaning\naxe,Axt\n", "a column is missing"),
        ("terms.csv", "de,fr\nAxt,hache\n", "no terms in the source locale"),
        ("terms.tbx", '<!DOCTYPE m [<!ENTITY a "b">]><martif>&a;</martif>', "(?i)entit"),
        ("terms.tbx", "<html/>", "no TBX"),
        ("terms.csv", "term,translation\naxe,Axt\n", "missing column 'locale'"),
        ("terms.doc", "", "unknown glossary type"),
    ],
)
def test_a_bad_glossary_is_refused_with_its_cause(name, text, message):
    with pytest.raises(InputError, match=message):
        read(text, name)


@pytest.mark.parametrize(
    ("text", "headwords"),
    [
        ("Two fire runes and a Rune's glow", ("Fire Rune", "Rune")),
        ("Fire. Rune.", ("Rune",)),
        ("Prunes for us", ()),
        ("Made in the US", ("US",)),
        ("The thieves' cities", ("thief", "city")),
        ("魔法剣を抜け、剣だ", ("魔法剣", "剣")),
        ("Runeを使う", ("Rune",)),
        ("마법사가 왔다", ("마법사",)),
        ("Убей дракона", ("дракон",)),
    ],
)
def test_matching_is_by_word_and_longest_first(text, headwords):
    words = ("Rune", "Fire Rune", "US", "city", "剣", "魔法剣", "마법사", "дракон")
    glossary = Glossary([*map(Term, words), Term("thief", variants=("thieves",))])
    assert glossary.find(text) == headwords


def test_spans_point_into_the_text():
    assert Glossary([SWORD]).spans("İ two Swords") == ((6, 12, "sword"),)


def test_a_locale_takes_the_nearest_rules():
    austrian, banned = Term("sword", "de-AT", ("Säbel",)), Term("", "de", ("Handy",), "forbidden")
    glossary = Glossary(
        [SWORD, austrian, banned, Term("sword", "zh", ("剑",)), Term("old sword", "fr", ("x",))]
    )
    assert glossary.rules(["sword"], "de-CH") == (SWORD, banned)
    assert glossary.rules(["sword"], "de-AT") == (austrian, banned)
    assert glossary.rules(["old sword"], "de") == (SWORD, banned)
    assert glossary.rules(["sword"], "zh-Hant") == ()
