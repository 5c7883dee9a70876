"""Warnings across lines on translations that come from files."""


def checks(game, key):
    return [finding["check"] for finding in game.json("show", key, "--locale", "de")["findings"]]


def test_imported_lines_are_compared_and_a_patch_or_a_returned_file_ends_the_warning(game):
    rows = [
        {"key": "a", "text": "Open the gate.", "de": "Öffne das Tor."},
        {"key": "b", "text": "Open the gate.", "de": "Mach das Tor auf."},
        {"key": "c", "text": "Open the gate.", "de": "Tor auf!"},
    ]
    game.write_table("script.csv", rows)
    game.configure()
    game("translate")
    assert [checks(game, key) for key in "abc"] == [[], ["inconsistent"], ["inconsistent"]]

    game("export", "--review", "queue.xlf", "--locale", "de", "--state", "approved")
    assert game.read("queue.xlf").count("The same source is `Öffne das Tor.`") == 2
    game.replace("queue.xlf", ">Öffne das Tor.</target>", ">Tor auf!</target>")
    game("import", "--review", "queue.xlf")
    assert [checks(game, key) for key in "abc"] == [[], ["inconsistent"], []]

    rows[0]["text"] = rows[2]["text"] = "Shut the gate."
    game.write_table("script.csv", rows)
    game("translate", expect=None)
    assert checks(game, "b") == []


def test_check_holds_a_file_against_the_cast_sheet(game):
    game.write("script.csv", "key,speaker,text,de\na,Bram,Come.,Kommen Sie.\nb,Bram,Are you?,Bist du es?\n")
    game.write("cast.csv", "speaker,de\nBram,Sie\n")
    game.configure(cast="cast.csv")
    assert [(f["key"], f["check"]) for f in game.json("check", "script.csv")["findings"]] == [
        ("b", "address")
    ]
