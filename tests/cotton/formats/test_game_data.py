import json

import pytest

from cotton.checkout.config import FileOptions
from cotton.checkout.sources import read_source
from cotton.errors import InputError

MAP = {
    "bgm": {"name": "Harbor Night", "volume": 90},
    "displayName": "Old Harbor",
    "tilesetId": 1,
    "events": [None, {"id": 1, "note": "Hums", "list": [{"code": 355, "parameters": ["$game.save();"]}]}],
}


def source_of(value, *text_fields):
    return read_source(json.dumps(value).encode(), "en.json", FileOptions(text_fields=text_fields), ["de"])


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        (MAP, "RPG Maker data"),
        ([None, {"id": 1, "name": "Sword"}], "RPG Maker data"),
        ([{"id": 0, "name": "Sword", "traits": []}], "RPG Maker data"),
        ({"inkVersion": 21, "root": [["^Hello.", "\n", "done"]], "listDefs": {}}, "a compiled Ink story"),
        ({"tilewidth": 16, "tileheight": 16, "orientation": "orthogonal"}, "a Tiled map"),
        ({"name": "Cave", "tiles": [0] * 200}, "mostly numbers"),
        ([{"label": "Rope", "art": f"items/{n}.png", "price": n} for n in range(5)], "file names"),
    ],
)
def test_game_data_is_refused_by_name(value, kind):
    with pytest.raises(InputError, match=f"en.json.*{kind}.*--text-fields"):
        source_of(value)


@pytest.mark.parametrize(
    "value",
    [
        {"inkVersion": "Ink version", "root": "Root", "tilewidth": "Width", "tileheight": "Height"},
        {"skeleton": {"spine": "Spine"}, "bones": "Bones", "frames": "Frames", "meta": {"size": "Size"}},
        [{"id": n, "start": n, "end": n + 1, "text": "Who goes there?"} for n in range(200)],
    ],
)
def test_a_string_table_is_not_taken_for_data(value):
    assert source_of(value).entries


def test_only_the_named_fields_are_text():
    source = source_of(MAP, "displayName", "*.note")
    assert [entry.key for entry in source.entries] == ["displayName", "events.1.note"]
    assert json.loads(source.document.render({"de": {}})) == MAP
    export = source.document.render({"de": {"displayName": "Alter Hafen"}})
    assert json.loads(export) == MAP | {"displayName": "Alter Hafen"}
    assert "bgm.name" not in source.document.translations("de", export)


def test_patterns_that_match_nothing_are_refused():
    with pytest.raises(InputError, match=r"no string matches.*title.*such as displayName"):
        source_of(MAP, "title")
    assert not source_of(MAP | {"displayName": ""}, "displayName").entries


def test_an_identifier_is_no_text():
    value = {"stalls": [{"name": "stall_01", "label": "Fish"}], "keeper": {"id": "npc_ann", "name": "Ann"}}
    assert [entry.key for entry in source_of(value).entries] == ["stalls.0.label", "keeper.name"]
