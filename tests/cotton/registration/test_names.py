"""The names of new projects and files."""

import pytest

from cotton.errors import InputError
from cotton.registration.names import check_file_name, check_project_name


@pytest.mark.parametrize("name", ["", ".", "..", "game ", " game", "game\u00a0", "a/b", "a\x7fb", "a\x85b"])
def test_a_project_name_that_no_address_or_person_could_spell_is_refused(name):
    with pytest.raises(InputError, match="cannot name a new project"):
        check_project_name(name)


@pytest.mark.parametrize(
    "path",
    ["../x.csv", "a/../x.csv", "/x.csv", "./x.csv", "a//x.csv", "a/", "..\\x.csv", "C:/x.csv", "x.csv "],
)
def test_a_file_name_that_leaves_its_folder_or_has_two_spellings_is_refused(path):
    with pytest.raises(InputError, match="relative path"):
        check_file_name(path, exported=False)


def test_ordinary_names_pass_and_a_colon_only_where_nothing_is_written():
    for name in ("My Game 2", "灯台\u3000外伝", "v1..2", ".hidden"):
        check_project_name(name)
        check_file_name(f"text/{name}.csv", exported=True)
    check_file_name("events:harvest", exported=False)
    with pytest.raises(InputError, match="colon"):
        check_file_name("events:harvest.csv", exported=True)


def test_commands_refuse_a_bad_new_project_and_open_a_stored_one(game):
    game.write("script.csv", "key,text,de\ngate,Open the gate.,Mach auf.\n")
    translate = ("translate", "script.csv", "--to", "de")
    for command in (
        translate,
        (*translate, "--dry-run"),
        ("import", "script.csv", "--locale", "de"),
        ("export", "script.csv", "--locale", "de"),
        ("init",),
        ("token", "create", "rita", "--role", "viewer"),
    ):
        assert "cannot name a new project" in game(*command, "--project", "game ", expect=2).stderr
    assert game.sql("SELECT name FROM projects") == []

    game.sql("INSERT INTO projects (name) VALUES ('game ')")
    assert game.json(*translate, "--project", "game ")["counts"]["approved"] == 1
    game("token", "create", "rita", "--role", "viewer", "--project", "game ")
