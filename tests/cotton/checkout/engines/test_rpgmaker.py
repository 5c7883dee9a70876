import json

import pytest

from cotton.checkout.engines.folder import GameFolder
from cotton.checkout.engines.rpgmaker import detect
from tests.support.rpgmaker import SYSTEM, command, map_of, message


def detected(root, folder="data", **settings):
    files = {
        "System.json": json.dumps(SYSTEM | settings).encode(),
        "Map001.json": map_of(message("The ferry leaves at dawn."), command(356, "Popup You found it")),
        "Map001.backup.json": map_of(),
        "MapInfos.json": b"[null]",
    }
    (root / folder).mkdir(parents=True)
    for name, data in files.items():
        (root / folder / name).write_bytes(data)
    return detect(GameFolder.scan(root, ["de", "ko"]))


@pytest.mark.parametrize("folder", ["data", "www/data"])
def test_mv(tmp_path, folder):
    found = detected(tmp_path, folder)
    assert found.title == "RPG Maker MV"
    assert found.sources == (f"{folder}/Map[0-9][0-9][0-9].json", f"{folder}/System.json")
    assert [one.paths for one in found.left_out] == [
        (f"{folder}/MapInfos.json",),
        (f"{folder}/Map001.backup.json",),
    ]
    assert "plugin commands (1)" in found.notes[0]
    assert "For ko," in found.switch_on[1]


def test_mz_states_its_window(tmp_path):
    found = detected(tmp_path, advanced={"uiAreaWidth": 816, "fontSize": 26})
    assert (found.title, found.options.message_columns) == ("RPG Maker MZ", (60, 47))


@pytest.mark.parametrize(("stated", "taken"), [("en_US", "en-US"), ("ja_JP", None), ("de_DE", None)])
def test_the_editors_language_counts_only_if_it_can_be_the_games(tmp_path, stated, taken):
    assert detected(tmp_path, locale=stated).options.source_locale == taken


def test_another_games_data_folder(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/System.json").write_text('{"quit": "Quit"}')
    assert detect(GameFolder.scan(tmp_path)) is None
