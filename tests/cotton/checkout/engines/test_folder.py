import os

from cotton.checkout.engines.folder import GameFolder


def folder_of(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("")
    return GameFolder.scan(root)


def test_hidden_files_and_packages_are_not_listed(tmp_path):
    game = folder_of(tmp_path, "a.csv", ".git/b.csv", "node_modules/x/en.json", "~$a.xlsx", "data/.c.csv")
    assert game.files == ("a.csv",)


def test_patterns_match_at_any_depth_and_in_any_case(tmp_path):
    game = folder_of(tmp_path, "data/System.json", "www/Data/system.json", "metadata/System.json")
    assert game.matching("**/data/System.json") == ["data/System.json", "www/Data/system.json"]


def test_a_script_is_newer_only_by_more_than_a_clone_takes(tmp_path):
    game = folder_of(tmp_path, "lines.csv", "cloned.yarn", "edited.yarn")
    for name, seconds in [("lines.csv", 1000), ("cloned.yarn", 1005), ("edited.yarn", 9000)]:
        os.utime(tmp_path / name, (seconds, seconds))
    assert game.newer_than(game.matching("*.yarn"), ["lines.csv"]) == ("edited.yarn",)
