import json

import pytest

from cotton.errors import InputError
from cotton.formats import read


def document_of(value, name="en.json"):
    return read(json.dumps(value, indent=2).encode(), name)


def exported(document, locale, texts, base=None):
    return json.loads(document.render({locale: texts}, base and json.dumps(base).encode()))


def test_a_dot_is_not_nesting():
    document = document_of({"a.b": "flat", "a": {"b": "nested"}, "size": 3})
    assert [entry.key for entry in document.entries] == ["a.b", "a.b#2"]
    assert exported(document, "de", {"a.b#2": "tief"}) == {"a": {"b": "tief"}, "size": 3}


def test_comments_and_layout_survive():
    source = '{\r\n\u00a0 // Title screen\r\n\u00a0 "a": "Start", // a verb\r\n\u00a0 b : "Quit",\r\n}'
    document = read(source.encode(), "default.json")
    assert document.entries[0].note == "Title screen a verb"
    export = document.render({"de": {"a": "Los", "b": "Ende"}}).decode()
    assert export == source.replace("Start", "Los").replace("Quit", "Ende")


def test_a_comment_never_swallows_the_closing_brace():
    assert read(b'{"a": "A", // x\n"b": "B"}', "en.json").render({"de": {"a": "Z"}}) == b'{"a": "Z" // x\n}'


def test_the_export_follows_the_source_and_keeps_the_base():
    document = document_of({"new": "New", "title": "Hero", "menu": {"go": "Go"}})
    base = b'{\n\t// ours\n\t"gone": "Parti",\n\t"title": "H\\u00e9ros",\n\t"title_female": "Elle"\n}\n'
    assert document.render({"fr": {"new": "Neuf"}}, base) == (
        b'{\n\t"new": "Neuf",\n\t// ours\n\t"title": "H\\u00e9ros",\n\t"title_female": "Elle"\n}\n'
    )


def test_a_base_that_nests_differently_loses_nothing():
    assert exported(document_of({"a": {"b": "B"}}), "de", {}, {"a.b": "Be"}) == {"a": {"b": "Be"}}


def test_i18next_plurals_take_the_targets_keys():
    document = document_of({"egg_one": "An egg", "egg_other": "{{count}} eggs", "sex_other": "Other"})
    assert (document.count, document.markup) == (3, "i18next")
    texts = {entry.key: entry.text for entry in document.entries}
    assert list(exported(document, "ja", texts)) == ["egg_other", "sex_other"]
    assert list(exported(document, "pl", texts)) == [
        "egg_one",
        "egg_few",
        "egg_many",
        "egg_other",
        "sex_other",
    ]


def test_i18next_zero_and_ordinals():
    document = document_of({"a_zero": "None", "a_other": "{{count}}", "p_ordinal_other": "{{count}}th"})
    found = exported(document, "de", {entry.key: "x" for entry in document.entries})
    assert list(found) == ["a_zero", "a_one", "a_other", "p_ordinal_other"]


@pytest.mark.parametrize(
    ("locale", "names"),
    [("de", ["egg", "egg_plural"]), ("ja", ["egg_0"]), ("ru", ["egg_0", "egg_1", "egg_2"])],
)
def test_i18nexts_older_plurals_take_the_targets_keys(locale, names):
    document = document_of({"ui": {"egg": "An egg", "egg_plural": "{{count}} eggs"}})
    texts = {entry.key: entry.plural for entry in document.entries if document.applies(entry, locale)}
    assert (document.count, exported(document, locale, texts)) == (
        2,
        {"ui": dict(zip(names, texts.values(), strict=True))},
    )


@pytest.mark.parametrize("plural", ["{{count}} eggs", "Eggs"])
def test_a_translators_numbered_forms_stay(plural):
    base = {"egg": "яйцо", "egg_0": "яйцо", "egg_1": "яйца", "egg_2": "яиц"}
    document = document_of({"egg": "Egg", "egg_plural": plural, "go": "Go"})
    assert exported(document, "ru", {"go": "Иди"}, base) == {**base, "go": "Иди"}


def test_an_untranslated_line_in_an_array_is_its_source():
    document = document_of([{"Key": "a", "Speaker": "Mira", "Value": "New"}])
    assert [(entry.key, entry.speaker) for entry in document.entries] == [("0.Value", "Mira")]
    base = [{"Key": "a", "Speaker": "Mira", "Value": "Alt"}]
    assert exported(document, "de", {"0.Value": None}, base)[0]["Value"] == "New"


def test_arb():
    document = document_of({"@@locale": "en", "hi": "Hi {n}", "@hi": {"description": "Greets"}}, "app.arb")
    assert ([entry.note for entry in document.entries], document.markup) == (["Greets"], "icu")
    assert exported(document, "pt-BR", {"hi": "Oi {n}"}) == {"@@locale": "pt_BR", "hi": "Oi {n}"}


def test_metadata_is_no_text():
    document = document_of({"localeCode": "ko", "authors": ["Min"], "messages": {"ok": "확인"}}, "game.json")
    assert ([entry.key for entry in document.entries], document.source_locale) == (["ok"], "ko")
    assert exported(document, "de", {"ok": "Gut"}) == {
        "localeCode": "de",
        "authors": ["Min"],
        "messages": {"ok": "Gut"},
    }


def test_a_locale_as_the_root():
    document = document_of({"en": {"a": "A", "b": "B"}}, "game.json")
    assert exported(document, "de", {"a": "Ah"}) == {"de": {"a": "Ah"}}
    assert exported(document, "de", {"b": "Be"}, {"de": {"a": "Ah"}}) == {"de": {"a": "Ah", "b": "Be"}}


def test_messages_with_descriptions():
    document = document_of({"hi": {"message": "Hi", "description": "Greets"}}, "_locales/en/messages.json")
    assert [(entry.key, entry.note) for entry in document.entries] == [("hi", "Greets")]
    assert exported(document, "de", {"hi": "Hallo"})["hi"]["message"] == "Hallo"


def test_arrays_keep_their_positions_and_ids():
    document = document_of({"tips": ["A", "B"], "talk": [{"id": "t1", "speaker": "Mira", "text": "Hi"}]})
    assert [(entry.key, entry.speaker) for entry in document.entries][1:] == [
        ("tips.1", ""),
        ("talk.0.text", "Mira"),
    ]
    assert exported(document, "de", {"tips.1": "Be"}) == {
        "tips": ["A", "Be"],
        "talk": [{"id": "t1", "speaker": "Mira", "text": "Hi"}],
    }
    assert exported(document, "de", {"talk.0.text": "Hallo"}) == {
        "talk": [{"id": "t1", "speaker": "Mira", "text": "Hallo"}]
    }


def test_the_last_of_a_repeated_key_counts():
    document = read(b'{"a": "old", "a": "new"}', "en.json")
    assert [entry.text for entry in document.entries] == ["new"]
    assert document.render({"de": {"a": None}}, b'{"a": "x", "a": "y"}') == b"{}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"a": "b"\n"c": "d"}', "line 3: expected a comma"),
        ('{"a":\n"\\q"}', "line 2: .*invalid escape"),
        ('{"a": "b"', "ends before"),
        ('{"a": "b"} x', "not one JSON object"),
        ('{"a": "\\ud800"}', "surrogate"),
        pytest.param("[" * 100_000, "nested more than 64", id="deep"),
    ],
)
def test_malformed(text, message):
    with pytest.raises(InputError, match=message):
        read(text.encode(), "en.json")
