"""Waivers and approvers, through commands, files and the record."""

import re


def test_a_waiver_covers_its_finding_on_a_fresh_machine_until_it_is_withdrawn(game):
    game.configure()
    game.script(keys="{name} has {count} keys.")
    game("translate")
    game("approve", "keys", "--text", "Sie hat {count} Schlüssel.", "--waive", "placeholders")
    game("export")
    game.lose_database()
    game("export", "--strict")
    assert "{count}" in game("approve", "keys", "--text", "{name} hat Schlüssel.", expect=2).stderr
    assert "placeholders: `{name}` is missing" in game("show", "keys").stdout

    assert "`{name}` is missing" in game("waive", "keys", "placeholders", "--withdraw").stdout
    assert "no waiver" in game("waive", "keys", "placeholders", "--withdraw", expect=2).stderr
    assert game("export", "--strict", expect=None).exit_code
    assert "no finding of tags" in game("waive", "keys", "tags", expect=2).stderr
    assert game.json("waive", "keys", "placeholders", "--comment", "Fine")["waivers"] == {
        "placeholders": "Fine"
    }
    game("export", "--strict")


def test_no_command_takes_an_approval_from_its_first_approver(game):
    game.configure()
    game.script(gate="Open the gate.")
    game("translate")
    first = game.json("approve", "gate", "--text", "Mach auf.", "--by", "Ada")
    game.write("theirs.csv", "key,text,de\ngate,Open the gate.,Mach auf.\n")

    for command in (
        ("approve", "gate", "--by", "Bo"),
        ("approve", "gate", "--text", "Mach auf.", "--by", "Bo"),
        ("import", "script.csv", "theirs.csv", "--locale", "de", "--by", "Bo"),
        ("export",),
        ("translate",),
    ):
        game(*command)
        line = game.json("show", "gate")
        assert (line["approved_by"], line["approved_at"]) == ("Ada", first["approved_at"]), command
    game.lose_database()
    game("import", "script.csv", "theirs.csv", "--locale", "de", "--by", "Bo")
    assert game.lines()["gate"]["approved_by"] == "Ada"


def test_a_waiver_that_another_machine_has_withdrawn_does_not_come_back(game):
    game.configure()
    game.script(hello="Hello, {name}.")
    game("translate")
    first = game.json("approve", "hello", "--text", "Hallo.", "--waive", "placeholders")
    game("export")
    [record] = [name for name in game.files() if name.endswith("de.tsv")]
    game.write(record, re.sub(r',"waivers":\{".*?":".*?"\}', "", game.read(record)))

    game("export")

    line = game.json("show", "hello")
    assert (line["waived"], line["approved_at"]) == ([], first["approved_at"])
    assert "waivers" not in game.read(record)
