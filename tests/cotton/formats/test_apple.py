import json

import pytest

from cotton.errors import InputError
from cotton.formats import read

NAME = "App/en.lproj/Localizable.strings"
STRINGS = r"""/* On the quay */
"greet" = "Say \"hi\"\n\U00e9";
/* No comment provided by engineer. */
bare = "Row"; // a verb
"Leave";
"""


def unit(text, state="translated"):
    return {"stringUnit": {"state": state, "value": text}}


def plural(**forms):
    return {"variations": {"plural": {form: unit(text) for form, text in forms.items()}}}


def catalog(strings):
    whole = {"sourceLanguage": "en", "strings": strings, "version": "1.0"}
    spelled = json.dumps(whole, indent=2, separators=(",", " : "), sort_keys=True, ensure_ascii=False)
    return spelled.encode()


RECORDS = {
    "Ferry": {"shouldTranslate": False},
    "Row on": {"comment": "A button"},
    "coins": {"localizations": {"en": plural(one="%lld coin", other="%lld coins")}},
    "fare": {"localizations": {"en": unit("Pay"), "fr": unit("Payer", "needs_review")}},
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_strings_are_read_and_written_in_their_encoding(encoding):
    document = read(STRINGS.encode(encoding), NAME)
    assert [(one.key, one.text, one.note) for one in document.entries] == [
        ("greet", 'Say "hi"\né', "On the quay"),
        ("bare", "Row", "a verb"),
        ("Leave", "Leave", ""),
    ]
    expected = STRINGS.replace('"Row"', '"漕ぐ"').replace('"Leave";', '"Leave" = "去る";')
    assert document.render({"ja": {"bare": "漕ぐ", "Leave": "去る"}}) == expected.encode(encoding)
    assert document.beside("zh-Hans") == "App/zh-Hans.lproj/Localizable.strings"


def test_a_missing_semicolon_is_named():
    with pytest.raises(InputError, match=r"line 2: expected .*semicolon"):
        read(b'"a" = "A";\n"b" = "B"\n"c" = "C";', NAME)


def test_a_catalog_gives_texts_notes_and_states():
    document = read(catalog(RECORDS), "Localizable.xcstrings")
    assert [(one.key, one.text, one.note) for one in document.entries if document.applies(one, "de")] == [
        ("Row on", "Row on", "A button"),
        ("coins[one]", "%lld coin", ""),
        ("coins[other]", "%lld coins", ""),
        ("fare", "Pay", ""),
    ]
    assert document.translations("fr")["fare"].fuzzy


def test_a_catalog_gains_a_locale_as_xcode_would_write_it():
    texts = {"Row on": "Wiosłuj", "coins[few]": "%lld monety", "coins[other]": "%lld monet", "fare": "Płać"}
    export = read(catalog(RECORDS), "Localizable.xcstrings").render({"pl": texts})
    added = {"Row on": unit("Wiosłuj"), "coins": plural(few="%lld monety", other="%lld monet")}
    expected = json.loads(json.dumps(RECORDS))
    for key, own in (added | {"fare": unit("Płać")}).items():
        expected[key].setdefault("localizations", {})["pl"] = own
    assert export == catalog(expected)


def test_a_substitution_keeps_its_argument():
    def string(frame, other):
        argument = {"argNum": 1, "formatSpecifier": "lld", **plural(other=other)}
        return unit(frame) | {"substitutions": {"n": argument}}

    document = read(
        catalog({"k": {"localizations": {"en": string("Has %#@n@", "%arg oars")}}}), "a.xcstrings"
    )
    export = document.render({"ja": {"k": "%#@n@ある", "k[n][other]": "%arg本"}})
    assert json.loads(export)["strings"]["k"]["localizations"]["ja"] == string("%#@n@ある", "%arg本")
