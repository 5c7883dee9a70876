import json

import pytest

from cotton.checkout.engines.detection import Detection, ExportNeeded
from cotton_services.checkout import recognition

TILED = json.dumps({"tilewidth": 16, "tileheight": 16, "name": "Harbor"})


def test_init_and_a_bare_translate_write_where_the_game_loads_from(game):
    game.write("locales/en/ui.json", '{"start": "New game", "quit": "Leave the game"}')
    game.write("locales/en/story.json", '{"ferry": "The ferry hit fog and turned back at dawn."}')
    game.write("locales/de/ui.json", '{"start": "Neues Spiel"}')
    game.write("maps/harbor.json", TILED)
    found = game.json("init", "--to", "de,ja")
    assert (found["engine"], found["sources"]) == (None, ["locales/en/story.json", "locales/en/ui.json"])
    assert (found["lines"], found["words"], found["translated"]) == (3, 14, {"de": 1, "ja": 0})
    assert [one["paths"] for one in found["left_out"]] == [["maps/harbor.json"]]

    written = game.read("cotton.toml")
    game("init", "--to", "fr", expect=2)
    assert game.read("cotton.toml") == written

    preview = game.json("translate", "--dry-run")
    story, ui = preview["by_file"]
    assert [(one["lines"], one["words"]) for one in (story, ui)] == [(2, 18), (3, 8)]
    assert min(story["cost_usd"], ui["cost_usd"]) > 0
    assert story["cost_usd"] + ui["cost_usd"] == pytest.approx(preview["cost_usd"])

    game("translate")
    assert json.loads(game.read("locales/de/ui.json"))["start"] == "Neues Spiel"
    assert "The ferry" in game.read("locales/ja/story.json")
    assert game.json("translate", "--dry-run")["words"] == 0


def test_a_folder_leaves_out_and_names_what_is_no_script(game):
    game.write("text/menu.json", '{"start": "New game"}')
    game.write("text/harbor.json", TILED)
    game.write("text/package.json", '{"description": "A small game"}')
    result = game.json("translate", "text", "--to", "de")
    assert game.asked == ["start"]
    named = [path for one in result["files_left_out"] for path in one["paths"]]
    assert sorted(named) == ["text/harbor.json", "text/package.json"]
    game("translate", "text/harbor.json", "--to", "de", expect=2)
    game.write("text/cut.json", '{"a": ')
    game("translate", "text", "--to", "de", expect=2)


def test_translate_says_how_to_make_the_export_that_it_needs(game, monkeypatch):
    needed = ExportNeeded("The strings are older than the scripts.", "Export them again.", ("ship.yarn",))
    engine = Detection("yarn", "Yarn Spinner", exports_needed=(needed,))
    monkeypatch.setattr(recognition, "detect_engines", lambda *_: [engine])
    game.configure(engine="yarn")
    assert "Export them again." in game("translate", expect=2).stderr
    game.script(greet="Hello")
    assert "ship.yarn. Export them again." in game("translate", "--dry-run").stdout
