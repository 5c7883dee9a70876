import pytest
from lxml import etree

from cotton.errors import InputError
from cotton.formats import locale_of, read
from tests.support.android import NAME, SOURCE


@pytest.fixture
def document():
    return read(SOURCE, NAME)


def test_texts_are_read_as_the_app_shows_them(document):
    assert {one.key: one.text for one in document.entries if document.applies(one, "de")} == {
        "row": "Don't stop",
        "padded": " Wait  here ",
        "fare": '<b>Pay</b> <xliff:g id="sum">%1$d</xliff:g> now',
        "help": 'Read <a href="x">this</a>',
        "coins[one]": "%d coin",
        "coins[other]": "%d coins",
        "banks[0]": "Near",
        "banks[2]": "Far",
    }
    assert (document.entries[0].note, document.entries[0].max_length) == ("On the button [CHAR LIMIT=20]", 20)


def test_an_export_has_only_what_is_translated(document):
    root = etree.fromstring(document.render({"de": {"row": "Gib's auf"}}))
    assert [(one.get("name"), one.text) for one in root.iterfind("*")] == [("row", r"Gib\'s auf")]


def test_an_array_keeps_its_length_and_a_plural_its_other(document):
    root = etree.fromstring(document.render({"pl": {"banks[2]": "Daleki", "coins[few]": "%d monety"}}))
    assert [one.text for one in root.find("string-array")] == ["Near", "@string/app", "Daleki"]
    assert {one.get("quantity"): one.text for one in root.find("plurals")} == {
        "few": "%d monety",
        "other": "%d coins",
    }


@pytest.mark.parametrize(
    ("locale", "folder"),
    [("de", "de"), ("pt-BR", "pt-rBR"), ("es-419", "b+es+419"), ("id", "in"), ("sr-Latn", "b+sr+Latn")],
)
def test_a_locale_has_its_own_folder(document, locale, folder):
    assert document.beside(locale) == f"res/values-{folder}/strings.xml"
    assert locale_of(SOURCE, document.beside(locale)) == locale


def test_tags_that_do_not_pair_up_are_refused(document):
    with pytest.raises(InputError, match="'fare' cannot be written: its tags"):
        document.render({"de": {"fare": "<b>Zahl"}})


def test_a_name_that_the_compiler_would_find_twice_is_reported():
    twice = b'<resources><string name="a">x</string><string name="a">x</string></resources>'
    assert [one.key for one in read(twice, NAME).repeats()] == ["a"]


def test_other_xml_is_not_taken_for_strings():
    with pytest.raises(InputError, match=r"not a kind of \.xml file"):
        read(b"<manifest/>", "AndroidManifest.xml")
