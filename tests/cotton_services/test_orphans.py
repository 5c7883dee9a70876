"""A person's translation follows its source to a new key, or is kept until its source is back."""

import hashlib
import json
import shutil

import polib
import pytest

from cotton.checkout import orphans
from cotton.errors import InputError
from cotton.formats.quotes import Quote, tell_apart

GERMAN = {"The gate is open.": "Das Tor ist offen.", "Light the lamp.": "Mach Licht.", "Row on.": "Rudere."}
GATE, LAMP, ROW = GERMAN


def unreal(rows, locale):
    """A row is key, source, translation and, if known, the asset."""
    return f'msgid ""\nmsgstr "Language: {locale}\\n"\n' + "".join(
        f"\n#. Key:\t{key}\n"
        + "".join(f"#. SourceLocation:\t/Game/UI/Menu.Menu_C:{one}\n" for one in asset)
        + f'msgctxt "Dlg,{key}"\nmsgid "{source}"\nmsgstr "{source if locale == "en" else text}"\n'
        for key, source, text, *asset in rows
    )


def xliff(rows, locale):
    target = ' target-language="de"' * (locale == "de")
    units = "".join(
        f'<trans-unit id="{key}"><source>{source}</source>'
        + f"<target>{text}</target>" * (locale == "de")
        + "</trans-unit>\n"
        for key, source, text in rows
    )
    return f'<xliff version="1.2"><file source-language="en"{target}><body>\n{units}</body></file></xliff>'


def renpy(rows, locale):
    language = "german" if locale == "de" else "english"
    return "".join(
        f'translate {language} {key}:\n\n    # e "{source}"\n    e "{text * (locale == "de")}"\n\n'
        for key, source, text in rows
    )


def yarn(rows, locale):
    return "language,id,text,file,node,lineNumber,lock,comment\n" + "".join(
        f"{locale},line:{key},{text if locale == 'de' else source},a.yarn,Start,1,"
        f"{hashlib.sha256(source.encode()).hexdigest()[:8]},\n"
        for key, source, text in rows
    )


def table(rows, locale):
    width = 3 if locale == "de" else 2
    return "".join(",".join(row[:width]) + "\n" for row in [("key", "text", "de"), *rows])


def flat(rows, locale):
    return json.dumps({key: text if locale == "de" else source for key, source, text in rows})


LAYOUTS = {
    unreal: ("en/Game.po", "de/Game.po"),
    xliff: ("en.xlf", "de.xlf"),
    renpy: ("game/tl/english/a.rpy", "game/tl/german/a.rpy"),
    yarn: ("Lines (en).csv", "Lines (de).csv"),
    table: ("script.csv", "translations/script.csv"),
    flat: ("en.json", "de.json"),
}


def keyed(prefix, *sources):
    return [(f"{prefix}{number}", source, GERMAN.get(source, "")) for number, source in enumerate(sources)]


def begin(game, spell, script, german):
    source, export = LAYOUTS[spell]
    game.configure(sources=[source], in_place=spell is not table, source_locale="en")
    game.write(source, spell(script, "en"))
    game.write(export, spell(german, "de"))
    return source, export


def peoples(game):
    lines = game.lines().values()
    return {
        one["source"]: one["translation"]
        for one in lines
        if (one["origin"], one["stale"]) == ("human", False)
    }


def left_out(result):
    return sorted(one["detail"] for one in result["left_out"])


@pytest.mark.parametrize("spell", [unreal, xliff, renpy, yarn, table])
def test_new_keys_lose_nothing_on_a_first_run_or_a_later_patch(game, spell):
    source, export = begin(game, spell, keyed("NEW", LAMP, GATE), keyed("OLD", GATE, LAMP, ROW))
    result = game.json("translate")
    assert (game.asked, result["paired"], left_out(result)) == ([], 2, [GERMAN[ROW]])
    assert peoples(game) == {GATE: GERMAN[GATE], LAMP: GERMAN[LAMP]}
    files = game.files()
    keeper = export if spell is unreal else next(name for name in files if name.endswith("kept/de.jsonl"))
    assert GERMAN[ROW] in game.read(keeper)
    for _ in range(2):
        assert (left_out(game.json("export", "--strict")), game.files()) == ([], files)

    game.write(source, spell(keyed("AGAIN", GATE, LAMP), "en"))
    game("translate")
    assert (game.asked, len(peoples(game))) == ([], 2)

    # One line is back and another is cut, on a machine that has only the files.
    game.lose_database()
    game.write(source, spell(keyed("THIRD", ROW, GATE), "en"))
    assert left_out(game.json("translate")) == [GERMAN[LAMP]]
    assert (game.asked, peoples(game)) == ([], {GATE: GERMAN[GATE], ROW: GERMAN[ROW]})
    assert sum(data.count(GERMAN[ROW].encode()) for data in game.files().values()) == 1
    assert GERMAN[ROW] in game.read(export) and GERMAN[LAMP] in game.read(keeper)


def test_two_translations_of_one_source_go_by_their_assets_or_to_neither(game):
    old = [("A", "Open", "Öffnen", "Button"), ("B", "Open", "Offen", "Sign"), ("C", "Back", "Zurück")]
    new = [("E", "Open", "", "Sign"), ("F", "Open", "", "Button"), ("G", "Back", ""), ("H", "Back", "")]
    source, export = begin(game, unreal, new, [*old, ("D", "Back", "Rücken")])
    assert left_out(game.json("translate")) == ["Rücken", "Zurück"]
    assert game.asked == ["Dlg,G|Back", "Dlg,H|Back"]

    def written():
        return [(one.msgctxt, one.msgstr) for one in polib.pofile(game.read(export)) if one.msgid == "Open"]

    assert written() == [("Dlg,E", "Offen"), ("Dlg,F", "Öffnen")]
    game.write(source, unreal([("I", "Open", "", "Button"), ("J", "Open", "", "Sign"), *new[2:]], "en"))
    game("translate")
    assert (game.asked, written()) == ([], [("Dlg,I", "Öffnen"), ("Dlg,J", "Offen")])
    game.write(source, unreal([("K", "Open", ""), ("L", "Open", "")], "en"))
    assert left_out(game.json("translate")) == ["Offen", "Öffnen"]
    assert peoples(game) == {}
    kept = polib.pofile(game.read(export)).obsolete_entries()
    assert sorted(one.msgstr for one in kept) == ["Offen", "Rücken", "Zurück", "Öffnen"]


def test_numbered_keys_that_shifted_before_the_first_run_follow_their_sources(game):
    german = [
        ("0", GATE, GERMAN[GATE]),
        ("1", "Yes.", "Ja."),
        ("2", LAMP, GERMAN[LAMP]),
        ("3", "Yes.", "Doch."),
    ]
    source, _ = begin(game, xliff, keyed("", "Hello.", GATE, "Yes.", LAMP, "Yes."), german)
    game.configure(sources=[source])
    game("translate")
    assert game.asked == ["0"]
    game("export")
    assert [line["translation"] for line in game.lines().values()][1:] == [row[2] for row in german]


def test_a_file_without_sources_keeps_by_key_and_never_a_machines_text(game):
    source, _ = begin(game, flat, keyed("k", GATE, "Bye."), [("k0", "", "Tor"), ("old", "", "Alt")])
    assert "in .cotton/kept/de.jsonl" in game("translate").stdout
    game.write(source, json.dumps({"other": LAMP}))
    game("translate")
    kept = orphans.parse(game.files()[".cotton/kept/de.jsonl"], "")
    assert [(one.key, one.text) for one in kept] == [("k0", "Tor"), ("old", "Alt")]
    game.lose_database()
    game.write(source, json.dumps({"k0": "Another text.", "renamed": GATE, "old": "Old."}))
    game("translate")
    assert (game.asked, peoples(game)) == (["k0"], {GATE: "Tor", "Old.": "Alt"})


def test_a_column_that_nobody_asked_for_is_kept_too(game):
    game.configure()
    game.script(new=GATE)
    game.write("translations/script.csv", f"key,text,de,fr\nold,{GATE},Tor,Porte\n")
    game("translate")
    game("translate", "--to", "fr")
    assert (game.asked, game.table()["new"]["de"], game.table()["new"]["fr"]) == ([], "Tor", "Porte")


def test_obsolete_messages_come_back_whole_and_as_doubtful_as_they_were(game):
    game.configure(sources=["game.pot"], in_place=True)
    coins, door = 'msgid "One coin"\nmsgid_plural "Many coins"\n', 'msgid "Door"\n'
    rest = 'msgid "Sea"\nmsgstr ""\n'
    game.write("game.pot", rest)
    game.write(
        "de.po",
        'msgid ""\r\nmsgstr "Language: de\\nPlural-Forms: nplurals=2; plural=n != 1;\\n"\r\n'
        + f'\n# Checked.\n{coins}msgstr[0] "Münze"\nmsgstr[1] ""\n"Münzen"\n'.replace("\n", "\r\n")
        + f'\n#, fuzzy\n#| msgid "Doors"\n{door}msgstr "Türen"\n'.replace("\n", "\r\n"),
    )
    game("translate")
    kept = polib.pofile(game.read("de.po")).obsolete_entries()
    assert [(one.msgid, one.tcomment, one.fuzzy) for one in kept] == [
        ("One coin", "Checked.", False),
        ("Door", "", True),
    ]
    # msgmerge retires the machine's line.
    game.replace("de.po", 'msgid "Sea"\nmsgstr', '#~ msgid "Sea"\n#~ msgstr')
    game.write("game.pot", f'{coins}msgstr[0] ""\n\n{door}msgstr ""\n')
    game("translate", expect=3)
    assert [(one["translation"], one["state"]) for one in game.lines().values()] == [
        ("Münze", "approved"),
        ("Münzen", "approved"),
        ("Türen", "needs_review"),
    ]
    assert "Maschine 1" not in game.read("de.po")
    assert sum(data.count("Türen".encode()) for data in game.files().values()) == 1


def test_a_file_restored_from_version_control_wins_over_the_machine(game):
    _, export = begin(game, unreal, keyed("NEW", GATE), [])
    game("translate")
    game.write(export, unreal(keyed("OLD", GATE), "de"))
    game("translate")
    assert peoples(game) == {GATE: GERMAN[GATE]}


def test_import_pairs_by_source(game):
    _, export = begin(game, xliff, keyed("NEW", GATE), keyed("OLD", GATE, ROW))
    shutil.move(export, "agency.xlf")
    result = game.json("import", "en.xlf", "agency.xlf")
    assert (result["paired"], result["unknown_keys"], peoples(game)) == (1, 1, {GATE: GERMAN[GATE]})


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"Ja": Quote(), "Doch": Quote()}, [Quote(), Quote()], {}),
        ({"Ja": Quote(), "Doch": Quote()}, [Quote()], {}),
        (
            {"Ja": Quote(speaker="Odo"), "Doch": Quote()},
            [Quote(), Quote(speaker="Odo")],
            {0: "Doch", 1: "Ja"},
        ),
        ({"Ja": Quote(context="a"), "Doch": Quote(context="b")}, [Quote(context="b")], {0: "Doch"}),
        ({"Ja": Quote(scene="a"), "Doch": Quote(scene="a")}, [Quote(scene="a")], {}),
    ],
)
def test_only_evidence_tells_namesakes_apart(old, new, expected):
    assert tell_apart(old, dict(enumerate(new)), str) == expected


@pytest.mark.parametrize("line", [b"{", b"[]", b"\xff", b'{"file": "a", "key": 1, "translation": "b"}'])
def test_a_damaged_file_of_kept_translations_is_refused_by_line(line):
    good = orphans.render([orphans.Orphan("a.csv", "k", "Zwei\nZeilen\u2028")])
    assert (
        orphans.parse(b"\xef\xbb\xbf" + good.replace(b"\n", b"\r\n") + good, "")[0].text
        == "Zwei\nZeilen\u2028"
    )
    with pytest.raises(InputError, match="line 2"):
        orphans.parse(good + line, "de.jsonl")
