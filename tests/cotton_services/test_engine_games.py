"""Games of Godot and Yarn, through exports, people's edits and patches."""

from cotton.formats.tables.yarn import lock_of


def described(game):
    return game.sql("SELECT key, speaker, scene, note FROM segments ORDER BY key")


def test_scripts_tell_speakers_and_scenes_and_make_no_line_stale(game):
    game.configure(sources=["lines.csv"], in_place=True)
    game.write("cast.csv", "speaker,gender\nOdo,male\n")
    game.write("lines.csv", "keys,en\nA,All aboard.\nBye.,Bye.\nText/1a/text,Wait for me.\n")
    game("translate", "--cast", "cast.csv")
    game.write("project.godot", "")
    game.write("dock.dialogue", "~ start\n## Shouted.\nOdo: All aboard. [ID:A]\nOdo: Bye.\nMira: Bye.\n")
    game.write("pier.dtl", 'label late\n"Old Tom" (sad): Wait for me. #id:1a\n')
    game("translate")
    assert not game.asked
    assert described(game) == [
        ("A", "Odo", "dock/start", "Shouted."),
        ("Bye.", "", "dock/start", ""),
        ("Text/1a/text", "Old Tom", "pier/late", ""),
    ]
    game.lose_database()
    game("translate", "--cast", "cast.csv")
    assert not game.asked
    assert not any(line["stale"] for line in game.lines().values())


def test_a_static_id_keeps_a_persons_text_through_a_rewording(game):
    message = '#. Character: Odo\n#. Line: {}\n#: a.dialogue\nmsgctxt "dialogue"\nmsgid "{}"\nmsgstr ""\n\n'
    game.configure(sources=["talk.pot"], in_place=True)
    game.write("talk.pot", message.format("All aboard.", "A") + message.format("Mind the gap.", "B"))
    game("translate")
    game.replace("de.po", game.lines()["dialogue|A"]["translation"], "Alle an Bord.")
    game("translate")
    game.replace("talk.pot", "All aboard.", "Everyone get on, now.")
    game.replace("talk.pot", "Mind the gap.", "Watch your step.")
    game("translate", expect=None)
    lines = game.lines()
    assert (lines["dialogue|A"]["translation"], bool(lines["dialogue|A"]["stale"])) == ("Alle an Bord.", True)
    assert lines["dialogue|B"]["translation"].endswith("Watch your step.")
    assert "Alle an Bord." in game.read("de.po")


def test_yarns_stand_in_text_is_never_taken_for_a_translation(game):
    def script(*texts):
        rows = (f"en,line:{n},{text},{lock_of(text)}\n" for n, text in enumerate(texts))
        game.write("A (en).csv", "language,id,text,lock\n" + "".join(rows))

    game.configure(sources=["A (en).csv"], in_place=True)
    script("All aboard.", "Mind the gap.", "Goodbye now.")
    game("translate")
    game("export", "--approved-only")
    assert game.read("A (de).csv") == game.read("A (en).csv").replace("en,", "de,")
    script("All aboard.", "Mind the gap.", "Farewell then.")
    game.lose_database()
    game("translate")
    assert game.asked == ["line:0", "line:1", "line:2"]
