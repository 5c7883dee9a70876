"""Glossary files, matching, the checks on terms, and the cast sheet."""

import io

import openpyxl
import pytest

from cotton.checks import Translated, check_across, check_line
from cotton.checks.findings import Subject
from cotton.errors import InputError
from cotton.guidance.cast import Cast, CastEntry, read_cast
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


@pytest.mark.parametrize(
    ("term", "source", "translation", "expected"),
    [
        (SWORD, "Two swords", "Zwei Langschwerter", None),
        (SWORD, "A sword", "Ein Messer", ("required_term", "warning")),
        (SWORD, "A {sword}", "Ein {sword}", None),
        (Term("city", "de", ("Stadt",)), "Cities", "Städte", None),
        (Term("red book", "ru", ("красная книга",)), "No red book", "Нет красной книги", None),
        (Term("Cotton", kind="keep"), "Ask Cotton", "Frag Baumwolle", ("keep_term", "error")),
        (Term("Cotton", kind="keep"), "Ask Cotton", "Zapytaj Cottona", None),
        (Term("Will", kind="keep"), "I will go", "Ich gehe", None),
        (Term("gem", "de", ("Stein",), "forbidden"), "A gem", "Ein stein", ("forbidden_term", "error")),
        (Term("gem", "de", ("Stein",), "forbidden"), "Gems", "Steine", ("forbidden_term", "warning")),
        (Term("gem", "de", ("Stein",), "forbidden"), "A gem", "Ein Edelstein", None),
        (Term("gem", "ja", ("石ころ",), "forbidden"), "A gem", "この石ころだ", ("forbidden_term", "error")),
    ],
)
def test_only_a_plain_breach_of_the_glossary_is_an_error(term, source, translation, expected):
    findings = check_line(Subject(source, translation, "en", term.locale or "de", "braces", terms=(term,)))
    assert [(finding.check, finding.severity) for finding in findings] == ([expected] if expected else [])


def test_any_sense_will_do_and_a_banned_word_may_be_part_of_a_required_one():
    terms = (
        Term("gem", "ja", ("宝石",)),
        Term("gem", "ja", ("逸品",)),
        Term("gem", "ja", ("石",), "forbidden"),
    )
    assert check_line(Subject("A gem", "宝石だ", "en", "ja", "plain", terms=terms)) == []


@pytest.mark.parametrize(
    ("pairs", "checks"),
    [
        ([("Fire Rune", "火焰符文"), ("Ice Rune", "寒冰咒印")], ["term_drift"]),
        ([("Fire Rune", "Feuerrune"), ("Ice Rune", "Eisrune")], []),
        ([("Cloak", "Capa"), ("Cape", "Capa")], ["same_name"]),
        ([("Cloak", "マント"), ("Cloaks", "マント")], []),
        ([("Go on.", "Weiter."), ("Go on.", "Los.")], ["inconsistent"]),
    ],
)
def test_warnings_across_lines(pairs, checks):
    lines = [Translated(f"k{n}", *pair, "de") for n, pair in enumerate(pairs)]
    assert [finding.check for _, finding in check_across(lines)] == checks


def test_another_locale_or_context_is_no_inconsistency():
    lines = [
        ("a", "Open", "Offen", "de", "door"),
        ("b", "Open", "Öffnen", "de"),
        ("c", "Open", "Ouvrir", "fr"),
    ]
    assert check_across([Translated(*line) for line in lines]) == []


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
