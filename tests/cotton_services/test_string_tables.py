"""Each kind of string table, from `cotton init` through an edit and a patch to a strict export."""

import json

import pytest


def listed(line, head="", tail=""):
    return lambda texts: head + "".join(line.format(key, text) for key, text in texts.items()) + tail


def catalog(texts):
    units = {key: {"stringUnit": {"state": "translated", "value": text}} for key, text in texts.items()}
    strings = {key: {"localizations": {"en": unit}} for key, unit in units.items()}
    return json.dumps({"sourceLanguage": "en", "strings": strings}, indent=2)


# The engine, the source, the German file, and how the source is written.
TABLES = {
    "paradox": (
        "paradox",
        "localisation/english/a_l_english.yml",
        "localisation/german/a_l_german.yml",
        listed(' {}:0 "{}"\n', "\ufeffl_english:\n"),
    ),
    "android": (
        "android",
        "app/res/values/strings.xml",
        "app/res/values-de/strings.xml",
        listed('  <string name="{}">{}</string>\n', "<resources>\n", "</resources>\n"),
    ),
    "strings": ("apple", "en.lproj/Game.strings", "de.lproj/Game.strings", listed('"{}" = "{}";\n')),
    "catalog": ("apple", "App/Game.xcstrings", "App/Game.xcstrings", catalog),
    "yaml": (None, "locales/en.yml", "locales/de.yml", listed("  {}: {}\n", "en:\n")),
    "resx": (
        None,
        "Text.resx",
        "Text.de.resx",
        listed('  <data name="{}"><value>{}</value></data>\n', "<root>\n", "</root>\n"),
    ),
    "key, value and a remark": (
        None,
        "lang/en.csv",
        "lang/de.csv",
        listed("{},{},Short\n", "Key,Value,Info\n"),
    ),
    "key and value": (None, "lang/en.csv", "lang/de.csv", listed("{},{}\n", "key,value\n")),
    "by key": (
        None,
        "data/lines.json",
        "data/lines.json",
        lambda texts: json.dumps({key: {"en": text, "fr": "Oui"} for key, text in texts.items()}),
    ),
    "by locale": (
        None,
        "data/lines.json",
        "data/lines.json",
        lambda texts: json.dumps({"en": texts, "fr": {"row": "Ramez"}}),
    ),
}


@pytest.mark.parametrize("kind", TABLES)
def test_a_persons_text_outlives_a_patch(game, kind):
    engine, source, german, spelled = TABLES[kind]
    game.write(source, spelled({"row": "Row on", "pay": "Pay the fare", "wait": "Wait here"}))
    assert game.json("init", "--to", "de")["engine"] == engine
    game("translate")
    assert game.asked == ["pay", "row", "wait"]

    game.replace(german, game.lines()["row"]["translation"], "Rudere weiter")
    game("translate")
    assert (game.asked, game.lines()["row"]["translation"]) == ([], "Rudere weiter")

    game.write(source, spelled({"new": "Cast off", "row": "Row on", "pay": "Pay the toll"}))
    game("translate")
    assert game.asked == ["new", "pay"]
    game("export", "--strict")
    assert "Rudere weiter" in game.read(german)
    assert all(line["translation"] in game.read(german) for line in game.lines().values())
    assert "Wait here" not in game.read(german)


@pytest.mark.parametrize("kind", ["paradox", "strings"])
def test_the_source_that_stands_in_for_a_line_is_no_translation(game, kind):
    _, source, german, spelled = TABLES[kind]
    game.write(source, spelled({"row": "Row on", "pay": "Pay the fare"}))
    game("init", "--to", "de")
    game.failing = {"pay"}
    game("translate", expect=None)
    assert "Pay the fare" in game.read(german)
    assert "Maschine" not in game.read(german).partition("pay")[2]
    game("translate", expect=None)
    assert game.lines()["pay"]["state"] == "needs_review"
    game("export", "--strict", expect=3)


def test_yaml_data_is_translated_in_its_named_fields_alone(game):
    items = "oar:\n  name: Ash oar\n  icon: oar.png\n  use: row fast\n  price: 4\n"
    game.write("items.yml", items)
    game("translate", "items.yml", "--to", "de", "--text-fields", "*.name")
    assert game.asked == ["oar.name"]
    assert game.read("translations/de/items.yml") == items.replace("Ash oar", f'"{game.last[0].text}"')


def test_a_language_in_the_games_own_spelling_is_known_for_a_translation(game):
    game.write("text/base-en.yaml", "row: Row on\n")
    game.write("text/base-kor.yaml", "row: 저어라\n")
    assert "The game also has ko." in game("init", "--to", "de").stdout
