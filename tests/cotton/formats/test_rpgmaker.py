import json
import random

import pytest

from cotton import formats
from cotton.errors import InputError
from cotton.formats.legend import Legend
from cotton.formats.rpgmaker.wrapping import wrap
from cotton.formats.structure import differences
from cotton.markup.line import width
from tests.support.rpgmaker import ITEMS, SYSTEM, choices, command, commands_of, map_of, message, windows

CODE = [
    command(250, {"name": "Bell Toll"}),
    command(355, '$gameMessage.add("Mind the gap");'),
    command(355, "$gameSwitches.setValue(4, true);"),
    command(356, "Popup You found it"),
    command(357, "Popup", "show", "Show a text", {"text": "You found it"}),
    command(357, "Fog", "start", "Start the fog", {"depth": "3"}),
    command(118, "Ask again"),
]
MAP = map_of(
    message("The ferry leaves", "at dawn.", face="Folk"),
    CODE,
    message("Coming?", name="Odo"),
    choices("Yes", "No"),
    [command(105, 2, False), command(405, "Long ago"), command(405, ""), command(405, "there was a sea.")],
    command(320, 1, "Captain"),
    command(111, 4, 1, 1, "Captain"),
)
LONG = "Die Fähre legt im Morgengrauen ab, und wer dann nicht an Bord ist, der bleibt eben hier. " * 3 + "So."


def read(data, name="data/Map001.json"):
    return formats.read(data if isinstance(data, bytes) else json.dumps(data).encode(), name)


def keys(document):
    return {entry.text: entry.key for entry in document.entries}


def test_only_what_a_player_reads_is_text():
    document = read(MAP)
    assert [(entry.text, entry.speaker) for entry in document.entries] == [
        ("The ferry leaves\nat dawn.", "Folk:0"),
        ("Odo", ""),
        ("Coming?", "Odo"),
        ("Yes", ""),
        ("No", ""),
        ("Long ago\n\nthere was a sea.", ""),
        ("Captain", ""),
        ("Captain", ""),
    ]
    assert {entry.scene for entry in document.entries} == {"Map001 1 Keeper, page 1"}
    assert document.text_left == {"script lines": 1, "plugin commands": 2}
    assert document.destination("de") == "de/data/Map001.json"


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("Items", ITEMS, ["Rope", "It holds."]),
        ("System", SYSTEM, ["Harbor Tales", "Gold", "Fight", "%1 found!"]),
        ("CommonEvents", [None, {"id": 1, "name": "Inn", "list": message("Sleep?")}], ["Sleep?"]),
        ("Troops", [None, {"id": 1, "name": "Bats", "pages": [{"list": message("Eek!")}]}], ["Eek!"]),
        ("MapInfos", [None, {"id": 1, "name": "Harbor"}], []),
        ("Map001 - Copy", MAP, []),
    ],
)
def test_each_file_has_its_own_text(name, value, expected):
    assert [entry.text for entry in read(value, f"data/{name}.json").entries] == expected


@pytest.mark.parametrize("name", ["Items", "System", "Map001"])
def test_a_string_table_of_the_same_name_is_still_one(name):
    assert read({"gameTitle": "Harbor", "tilesetId": "Tiles"}, f"{name}.json").format == "json"


@pytest.mark.parametrize("indent", [None, 2])
def test_an_export_differs_only_in_text_and_rows(indent):
    data = b"\xef\xbb\xbf" + json.dumps(json.loads(MAP), indent=indent).replace("\n", "\r\n").encode()
    document = read(data)
    assert document.render({"de": {entry.key: entry.text for entry in document.entries}}) == data
    key = keys(document)
    export = document.render({"de": {key["The ferry leaves\nat dawn."]: LONG, key["No"]: 'Nein, "danke"'}})
    rows = windows(export)[0]
    assert " ".join(rows) == LONG
    assert len(rows) > 4
    assert max(map(len, rows)) <= 43
    assert [one for one in commands_of(export) if one["code"] != 401] == [
        one for one in commands_of(MAP.replace(b'"No"', rb'"Nein, \"danke\""')) if one["code"] != 401
    ]
    assert not differences(document, ["de"], export, "de.json")
    for old, new in ((b"Bell Toll", b"Glocke"), (b" 7,", b" 8,"), (b"setValue", b"setzeWert")):
        assert len(differences(document, ["de"], export.replace(old, new), "de.json")) == 1


def test_inserted_commands_change_no_key():
    patched = json.loads(MAP)
    patched["events"][1]["pages"][0]["list"][:0] = [command(230, 60), *message("Halt!", name="Odo")]
    assert [one.key for one in read(patched).entries[2:]] == [one.key for one in read(MAP).entries]


def test_a_translation_of_another_version_is_not_guessed_at():
    document = read(map_of(message("One."), message("Two.")))
    assert set(document.translations("de", map_of(message("Eins."), message("Zwei.")))) == {
        *keys(document).values()
    }
    assert not document.translations("de", map_of(message("Zwei."))).keys() & keys(document).values()


def test_a_locale_chosen_in_the_export_stays():
    document = read(SYSTEM, "data/System.json")
    export = document.render({"ko": {}}, json.dumps(SYSTEM | {"locale": "ko_KR"}).encode())
    assert json.loads(export)["locale"] == "ko_KR"
    assert not differences(document, ["ko"], export, "ko.json")


def test_damaged_files_are_named_with_their_line():
    with pytest.raises(InputError, match=r"Map001.json.*line 1"):
        read(MAP[:-20])
    with pytest.raises(InputError, match=r"legend.jsonl.*line 1"):
        Legend.parse(b"<<<<<<< HEAD\n", "legend.jsonl")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Short\n\n one", ["Short", "", " one"]),
        ("one two three\nfour", ["one two", "three four"]),
        ("one two three.\nFour", ["one two", "three.", "Four"]),
        (r"\C[2]one two\C[0] go\.", [r"\C[2]one two\C[0] go\."]),
        (r"Hello \N[1]", ["Hello", r"\N[1]"]),
        (r"\n<Old Odo>one two go", [r"\n<Old Odo>one two go"]),
        (r"\{one two go", [r"\{one two", "go"]),
        ("あいうえお。かき", ["あいうえ", "お。かき"]),
        ("Ça va bien ?", ["Ça va", "bien ?"]),
        ("Donaudampfschiff", ["Donaudampf", "schiff"]),
    ],
)
def test_wrapping(text, rows):
    assert wrap(text, 10) == rows


def test_wrapping_loses_nothing_and_always_fits():
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices(["word", " ", " ", "\n", "語", "。", "「", "é", "."], k=40))
        rows = wrap(text, 12)
        assert "".join("".join(rows).split()) == "".join(text.split())
        assert all(width(row.strip()) <= 12 for row in rows)


def test_whole_numbers_may_have_a_point():
    assert read(json.loads(MAP, parse_int=float)).entries == read(MAP).entries
