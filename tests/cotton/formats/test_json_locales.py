"""JSON that holds several locales."""

import json

import pytest

from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.formats import read

SHAPES = {
    "by locale": lambda texts: {locale: {"menu": {"go": text}} for locale, text in texts.items()},
    "by key": lambda texts: {"menu.go": texts},
    "records": lambda texts: {"menu": [{"id": "go", "cost": 2, **texts}, {"id": "x", "en": "", "fr": ""}]},
}


def spelled(shape, **texts):
    return json.dumps(SHAPES[shape](texts), indent=2).encode()


@pytest.mark.parametrize("shape", SHAPES)
def test_a_locale_is_added_to_the_same_file(shape):
    document = read(spelled(shape, en="Go", fr="Va"), "data/texts.json")
    assert [(one.key, one.text) for one in document.entries] == [("menu.go", "Go")]
    assert (document.source_locale, document.locales) == ("en", ("fr",))
    assert document.beside("de") == "data/texts.json"
    assert document.render({"de": {"menu.go": "Los"}}) == spelled(shape, en="Go", fr="Va", de="Los")


@pytest.mark.parametrize("shape", SHAPES)
def test_the_source_locale_can_be_chosen(shape):
    data = spelled(shape, en="Go", fr="Va")
    assert read(data, "texts.json", ReadOptions("fr")).entries[0].text == "Va"
    with pytest.raises(InputError, match="no ja texts; there are en, fr"):
        read(data, "texts.json", ReadOptions("ja"))


def test_a_list_of_languages_is_no_set_of_translations():
    table = {"go": "Go", "stop": "Stop", "languages": {"en": "English", "de": "German"}}
    assert not read(json.dumps(table).encode(), "en.json").multilingual


@pytest.mark.parametrize("new", [{"en": "Stop"}, {"en": "Stop", "fr": None}])
def test_lines_that_are_not_translated_yet_are_lines_too(new):
    table = {"go": {"en": "Go", "fr": "Va"}, "a": new, "b": new, "c": new}
    document = read(json.dumps(table).encode(), "texts.json")
    assert [one.key for one in document.entries] == ["go", "a", "b", "c"]
    assert json.loads(document.render({"fr": {"a": "Halte"}}))["a"] == {"en": "Stop", "fr": "Halte"}
