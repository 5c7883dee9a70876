import gettext
import io

import polib
import pytest

from cotton.errors import InputError
from cotton.formats import plural_forms, read
from cotton.locales import plural_category

POT = r"""# Harbour
#, fuzzy
msgid ""
msgstr ""
"Project-Id-Version: harbour\n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#. On a button. max_length: 12
#: scenes/dock.gd:4 menu.gd:9
msgctxt "door"
msgid "Open"
msgstr ""

#, c-format
msgid "One coin"
msgid_plural "%d coins"
msgstr[0] ""
msgstr[1] ""
"""
GERMAN = r"""# Translated by the harbour team
msgid ""
msgstr "Language: de\nContent-Type: text/plain; charset=UTF-8\nPlural-Forms: nplurals=2; plural=n != 1;\n"

# Keep it short.
#, fuzzy
#| msgid "Opened"
msgctxt "door"
msgid "Open"
msgstr "Ge"
  "öffnet"

msgid "Gone"
msgstr "Weg"

#~ msgid "One coin"
#~ msgstr "Alt"

#~ msgid "Older"
#~ msgstr "Älter"
"""


def loaded(data):
    return gettext.GNUTranslations(io.BytesIO(polib.pofile(data.decode()).to_binary()))


def forms(document, locale, base=None):
    return [
        entry.plural for entry in document.entries if entry.plural and document.applies(entry, locale, base)
    ]


def test_entries():
    document = read(POT.encode(), "game.pot")
    door, *coins = document.entries
    assert (door.key, door.context, door.scene, door.max_length) == (
        "door|Open",
        "door",
        "scenes/dock.gd",
        12,
    )
    assert [(entry.key, entry.text, entry.sibling) for entry in coins[1:3]] == [
        ("One coin[one]", "One coin", "%d coins"),
        ("One coin[two]", "%d coins", "One coin"),
    ]
    assert (document.count, len(coins), document.markup, document.keyed_by_text) == (
        2,
        6,
        "printf+gettext",
        True,
    )


def test_gettext_finds_the_targets_own_forms():
    document = read(POT.encode(), "game.pot")
    assert (forms(document, "ru"), forms(document, "ja")) == (["one", "few", "many"], ["other"])
    coins = {"One coin[one]": "%d монета", "One coin[few]": "%d монеты", "One coin[many]": "%d монет"}
    for base in (None, POT.encode()):
        russian = loaded(document.render({"ru": coins | {"door|Open": "Открыть"}}, base))
        assert [russian.ngettext("One coin", "%d coins", n) for n in (21, 3, 11)] == list(coins.values())
        assert russian.pgettext("door", "Open") == "Открыть"


@pytest.mark.parametrize(
    "locale", ["ar", "cs", "cy", "fr", "ga", "he", "hi", "is", "lt", "lv", "pl", "ro", "sl", "tr"]
)
def test_the_written_rule_agrees_with_cldr(locale):
    header = plural_forms.usual_forms(locale)
    form_of = gettext.c2py(header.split("plural=")[1].rstrip(";"))
    categories = plural_forms.categories(header, locale)
    assert all(categories[form_of(n)] == plural_category(locale, n) for n in range(300))


def test_the_bases_own_rule_decides():
    base = b'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=(n != 1);\\n"\n'
    assert forms(read(POT.encode(), "game.pot"), "ja", base) == ["one", "other"]


def test_a_half_translated_plural_falls_back_to_the_source():
    document = read(POT.encode(), "game.pot")
    half = document.render({"de": {"One coin[one]": "Eine Münze"}})
    assert loaded(half).ngettext("One coin", "%d coins", 2) == "%d coins"
    whole = document.render({"de": {"One coin[one]": "Eine Münze", "One coin[other]": "%d Münzen"}}, half)
    assert loaded(whole).ngettext("One coin", "%d coins", 2) == "%d Münzen"


def test_the_export_follows_the_template_and_keeps_the_base():
    document = read(POT.encode(), "game.pot")
    export = document.render({"de": {}}, GERMAN.encode()).decode()
    assert export.startswith(GERMAN[: GERMAN.index('msgid "Gone"')])
    assert [(entry.msgid, entry.obsolete) for entry in polib.pofile(export)] == [
        ("Open", False),
        ("One coin", False),
        ("Older", True),
    ]


def test_a_new_text_clears_fuzzy():
    document = read(GERMAN.encode(), "de.po")
    assert document.translations("de")["door|Open"].fuzzy
    export = document.render({"de": {"door|Open": "Geöffnet"}}).decode()
    assert '# Keep it short.\nmsgctxt "door"\nmsgid "Open"\nmsgstr "Geöffnet"\n\nmsgid "Gone"' in export


def test_another_languages_file_serves_as_a_template():
    export = read(GERMAN.encode(), "de.po").render({"fr": {"Gone": "Parti"}}).decode()
    assert [(entry.msgstr, entry.fuzzy, entry.tcomment) for entry in polib.pofile(export)] == [
        ("", False, ""),
        ("Parti", False, ""),
    ]
    assert polib.pofile(export).metadata["Language"] == "fr"


def test_the_source_languages_file_gives_the_text_of_a_key():
    document = read(b'msgid "KEY_START"\nmsgstr "Start"\n', "en.po")
    assert [(entry.key, entry.text) for entry in document.entries] == [("KEY_START", "Start")]
    assert (document.locales, document.keyed_by_text) == ((), False)


def test_wesnoth():
    data = b'#. [message]: speaker=Mira\n#: scenarios/01_Dock.cfg:7\nmsgid "female^Tired"\nmsgstr ""\n'
    document = read(data, "harbour.pot")
    [entry] = document.entries
    assert (entry.text, entry.context, entry.speaker, entry.note) == ("Tired", "female", "Mira", "")
    assert (entry.scene, document.markup) == ("scenarios/01_Dock.cfg", "wesnoth+gettext")
    assert loaded(document.render({"pl": {entry.key: "Zmęczona"}})).gettext("female^Tired") == "Zmęczona"


def test_unreal():
    text = '\ufeffmsgid ""\nmsgstr "Language: ja\\n"\n\n'
    text += '#. Key:\tA\n#: /Game/UI/Menu.Menu_C\nmsgid "猫"\nmsgstr "猫"\n'
    document = read(text.replace("\n", "\r\n").encode(), "Game/ja/Game.po")
    assert (document.source_locale, document.markup, document.entries[0].scene) == ("ja", "unreal", "UI/Menu")
    assert document.destination("pt-BR") == "pt-BR/Game.po"
    export = document.render({"pt-BR": {"猫": "Gato"}}).decode()
    assert export.startswith("\ufeff")
    assert export.endswith('msgid "猫"\r\nmsgstr "Gato"\r\n')


def test_escapes():
    [entry] = read(rb'msgid "a\tb \"c\" \303\244\x21\\n"' + b'\nmsgstr ""', "a.pot").entries
    assert entry.text == 'a\tb "c" ä!\\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('msgid "a"\nmsgstr ""\n\nmsgid "say "hi" now"\nmsgstr ""\n', "line 4: .*quote"),
        ('msgid "a"\n\nmsgid "b"\nmsgstr ""\n', "line 1: a message is incomplete"),
        ('msgid "a"\nmsgstr ""\n<<<<<<< HEAD\n', "line 3: this is not PO syntax"),
        ('msgid "a\\0"\nmsgstr ""\n', "line 1: .*NUL"),
    ],
)
def test_malformed(text, message):
    with pytest.raises(InputError, match=message):
        read(text.encode(), "a.po")
