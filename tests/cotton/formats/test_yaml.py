import pytest
import yaml

from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.formats import read

RAILS = b"""\
en:
  # On the title screen
  start: Begin
  answer: 'No'
  limit: 3
  coins:
    one: "%{count} coin"
    other: "%{count} coins"
  story: |
    Fog lies
    on the river.
  days: [Monday, Tuesday]
"""
ITEMS = b"""\
- id: oar_01
  name: Oar  # short
  icon: oar.png
  price: 4
- {id: rope_01, name: Rope, icon: rope.png, price: 2}
"""


def test_a_rails_file_is_read_without_its_root():
    document = read(RAILS, "config/locales/en.yml")
    assert {one.key: one.text for one in document.entries if document.applies(one, "ja")} == {
        "start": "Begin",
        "answer": "No",
        "coins.other": "%{count} coins",
        "story": "Fog lies\non the river.\n",
        "days.0": "Monday",
        "days.1": "Tuesday",
    }
    assert document.entries[0].note == "On the title screen"
    assert document.beside("pl") == "config/locales/pl.yml"


def test_an_export_has_the_locales_root_and_plural_forms():
    texts = {"coins.few": "%{count} monety", "story": "Mgła\nna rzece.\n", "days.1": "Wtorek, rano"}
    export = read(RAILS, "en.yml").render({"pl": texts})
    assert yaml.safe_load(export) == {
        "pl": {
            "limit": 3,
            "coins": {"few": "%{count} monety", "other": "%{count} coins"},
            "story": "Mgła\nna rzece.\n",
            "days": ["Monday", "Wtorek, rano"],
        }
    }
    assert b"story: |\n" in export


@pytest.mark.parametrize("text", ["no", "Yes", "null", "12", "1:30", "a: b", "a #b", "- a", "*a", "~", " a"])
def test_a_text_that_looks_like_something_else_stays_text(text):
    export = read(RAILS, "en.yml").render({"no": {"start": text}})
    assert yaml.safe_load(export)["no"]["start"] == text


def test_an_alias_stays_only_while_its_text_is_the_anchors():
    document = read(b"a: &go Go\nb: *go\n", "en.yml")
    assert document.render({"de": {"a": "Los", "b": "Los"}}) == b"a: &go Los\nb: *go\n"
    assert yaml.safe_load(document.render({"de": {"a": "Los", "b": "Geh"}})) == {"a": "Los", "b": "Geh"}
    assert yaml.safe_load(document.render({"de": {"b": "Geh"}})) == {"b": "Geh"}


def test_named_fields_are_the_only_texts_of_game_data():
    document = read(ITEMS, "items.yaml", ReadOptions(text_fields=("*.name",)))
    assert [one.text for one in document.entries] == ["Oar", "Rope"]
    assert document.render({"de": {document.entries[0].key: "Ruder"}}) == ITEMS.replace(b"Oar", b"Ruder")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"a: b\nc: d: e\n", "line 2: the YAML is malformed"),
        (b"a: b\n---\nc: d\n", "second document"),
        (b"a: *b\n", "no anchor"),
        (b"a: " + b"[" * 100 + b"]" * 100, "nested more than"),
        (b"en:\n  a: b\nde:\n  a: c\n", "several locales"),
    ],
)
def test_refusals(data, message):
    with pytest.raises(InputError, match=message):
        read(data, "ui.yml")


def test_an_untranslated_list_stays_for_an_alias_that_leads_into_it():
    source = b"first:\n- &oar\n  title: An oar\nsecond:\n- *oar\n"
    assert read(source, "en.yml").render({"de": {}}) == source
