"""`cotton check` checks every file that it is given, or names it as unchecked and fails."""

import json
from pathlib import Path

import pytest

from cotton.formats import SUFFIXES
from tests.cli.test_check import summary

EN = '{"hi": "Hi {name}", "go": "Go"}'
DE = '{"hi": "Hallo {name}", "go": "Los"}'


def po(language, text, source="You found %d coins."):
    return f'msgid ""\nmsgstr "Language: {language}\\n"\n\nmsgid "{source}"\nmsgstr "{text}"\n'


def rpy(language, id, text):
    return f'translate {language} {id}:\n\n    # o "Take it, [pname]."\n    o "{text}"\n'


def xliff(language, text):
    unit = f'<trans-unit id="a"><source>Hi {{name}}</source><target>{text}</target></trans-unit>'
    file = f'<file source-language="en" target-language="{language}"><body>{unit}</body></file>'
    return f'<xliff version="1.2">{file}</xliff>'


def faulty(report):
    return sorted({found["file"] for found in report["findings"] if found["severity"] == "error"})


@pytest.mark.parametrize(
    "files",
    [
        {"de.po": po("de", "Du hast Münzen."), "fr.po": po("fr", "Tu as des pièces.")},
        {"de.po": po("de", "Du hast Münzen."), "fr.po": po("fr", "Des clés", "%d keys")},
        {"de.xlf": xliff("de", "Hallo"), "fr.xlf": xliff("fr", "Salut")},
        {"tl/german/a.rpy": rpy("german", "a_1", "Nimm."), "tl/german/b.rpy": rpy("german", "b_1", "Nimm.")},
        {"a.csv": "key,text,de\n1,Hi {name},Hallo\n", "b.csv": "key,text,de\n1,Pay {sum},Zahl {name}\n"},
    ],
)
def test_the_first_of_two_translated_files_is_checked_too(check, files):
    status, report = check(files, *files, "--json")
    assert (status, report["checked"], faulty(report), report["unchecked"]) == (3, 2, list(files), [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("game/tl/fanpatch/script.rpy", rpy("fanpatch", "mill_0a1b2c3d", "Nimm, [Spielername].")),
        ("new.po", po("", "Du hast Münzen.")),
        ("new.xlf", xliff("", "Hallo")),
    ],
)
def test_a_file_in_an_unnamed_language_is_checked_once_it_is_named(check, name, text):
    status, message = check({name: text}, name)
    assert (status, f"{name}: the file does not say its locale" in message) == (2, True)
    status, report = check({}, name, "--locale", "de", "--json")
    assert (status, report["checked"], faulty(report)) == (3, 1, [name])


@pytest.mark.parametrize(
    ("files", "flags", "words"),
    [
        ({"German.properties": "Hire [amount] guards = [Zahl] Wachen\n"}, (), "holds no translation"),
        ({"de.json": DE}, (), "Name the source file first"),
        ({"s.csv": "key,text,de\nhi,Hi,\n"}, (), "holds no translation"),
        ({"de.po": po("de", "")}, (), "holds no translation"),
        ({"de.po": po("de", "%d Münzen")}, ("--locale", "fr"), "is in de, not fr"),
        ({"en.json": EN, "de.json": "{}"}, (), "has no de translation"),
        ({"en.json": EN, "de.json": '{"other": "Nein"}'}, (), "none of its keys is in en.json"),
    ],
)
def test_a_file_of_which_nothing_is_checked_is_refused(check, files, flags, words):
    status, message = check(files, *files, *flags, "--json")
    assert status == 2
    assert f"Not checked: {list(files)[-1]}: " in message
    assert words in message


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_empty_file_never_passes(check, suffix):
    name = f"de{suffix}"
    for text in ("", "\ufeff\n"):
        for before in ([], ["en.json"]):
            status, message = check({"en.json": EN, name: text}, *before, name)
            assert (status, f"{name}: the file is empty" in message) == (2, True)


def test_one_bad_file_hides_no_other(check):
    files = {"en.json": EN, "es.json": "{", "de.json": '{"hi": "Hallo"}', "fr.json": ""}
    status, report = check(files, *files, "gone.json", "en.json", "--json")
    assert (status, faulty(report)) == (2, ["de.json"])
    assert [one["file"] for one in report["unchecked"]] == ["es.json", "fr.json", "gone.json"]


def test_each_file_takes_its_own_of_several_locales(check):
    files = {"en.json": EN, "de.json": DE, "ru.json": '{"go": "Вперёд"}'}
    status, report = check(files, *files, "--locale", "de,ru", "--json")
    assert (status, report["checked"]) == (0, 3)


def test_a_key_that_the_source_lacks_is_flagged_unless_skipped(check):
    files = {"en.json": EN, "de.json": '{"hallo": "Hallo {name}", "go": "Los"}'}
    status, report = check(files, *files, "--json")
    assert (status, summary(report)) == (0, [("hallo", "de", "unknown_key", "warning")])
    _, report = check(files, *files, "--skip", "hallo", "--skip", "go", "--json")
    assert (report["findings"], report["checked"], report["left_out"]) == ([], 0, 1)


@pytest.mark.parametrize("wrapped", [False, True])
@pytest.mark.parametrize(("parts", "missing"), [(["Soigne ", " points."], []), (["Soigne "], [1]), ([], [0])])
def test_an_array_needs_all_its_items(check, wrapped, parts, missing):
    english = {"Moss": {"NAME": "Moss Cloak", "PARTS": ["Heal ", " health."]}, "Absent": ["Falls back"]}
    french = {"Moss": {"NAME": "Cape de mousse", "PARTS": parts}}
    files = {
        f"{locale}.json": json.dumps({locale: value} if wrapped else value)
        for locale, value in (("en", english), ("fr", french))
    }
    status, report = check(files, *files, "--json")
    assert summary(report) == [(f"Moss.PARTS.{index}", "fr", "short_array", "error") for index in missing]
    assert status == 3 * bool(missing)


@pytest.mark.parametrize("paths", [["text"], ["text/en", "text/de"]])
def test_every_file_in_a_folder_is_checked_or_named(check, paths):
    files = {
        "text/en/menu.json": EN,
        "text/de/menu.json": '{"hi": "Hallo"}',
        "text/de/old.json": DE,
        "text/de/voice.ogg": "sound",
        "text/de/.DS_Store": "hidden",
        "text/de/items.po": po("de", "Du hast Münzen."),
    }
    status, report = check(files, *paths, "--json")
    assert (status, faulty(report)) == (2, ["text/de/items.po", "text/de/menu.json"])
    assert sorted(one["file"] for one in report["unchecked"]) == ["text/de/old.json", "text/de/voice.ogg"]


@pytest.mark.parametrize("paths", [["po"], ["po/game.pot", "po"]])
def test_a_folder_of_sound_files_passes_and_an_empty_one_does_not(check, paths):
    files = {"po/game.pot": po("", ""), "po/de.po": po("de", "%d Münzen."), "po/fr.po": po("fr", "%d sous.")}
    status, report = check(files, *paths, "--json")
    assert (status, report["segments"], report["checked"]) == (0, 1, 2)
    Path("none").mkdir()
    status, message = check({}, *paths, "none")
    assert (status, "none: the folder has no script file" in message) == (2, True)
