"""What a studio's own tools and habits do to the files between two runs."""

import json

import pytest

EXPORT = "translations/script.csv"
POT = 'msgid "Welcome too the harbor"\nmsgstr ""\n\nmsgid "Nobody sails at night"\nmsgstr ""\n'

with_and_without_database = pytest.mark.parametrize("lost", [False, True])


def renpy(**texts):
    """Blocks as Generate Translations writes them."""
    return "".join(
        f'translate german {key}:\n\n    # e "{text}"\n    e "{text}"\n\n' for key, text in texts.items()
    )


def origins(game):
    return {line["origin"] for line in game.lines().values()}


@pytest.mark.parametrize(
    ("source", "theirs", "locale"),
    [
        ("en-US/ui.json", "de-DE/ui.json", "de"),
        ("en.json", "pt-br.json", "pt-BR"),
        ("g.pot", "g_es.po", "es"),
    ],
)
def test_a_translation_beside_the_source_may_spell_its_locale_another_way(game, source, theirs, locale):
    shape = 'msgid "Gate"\nmsgstr "{}"\n' if theirs.endswith(".po") else '{{"Gate": "{}"}}'
    game.write(source, shape.format("" if theirs.endswith(".po") else "Gate"))
    game.write(theirs, shape.format("Tor"))
    game.write(f"menu_{locale}.json", '{"Gate": "Another file"}')
    assert game.json("translate", source, "--to", locale, "--in-place")["files"] == [theirs]
    assert (game.asked, game.lines(locale)["Gate"]["translation"]) == ([], "Tor")


def test_an_export_is_not_read_as_another_sources_or_another_locales(translated):
    before = translated.read(EXPORT)
    translated.script("act2/script.csv", gate="The fish is cheap.")
    assert "is the export of script.csv" in translated("translate", "act2/script.csv", expect=2).stderr
    assert "exported here as de" in translated("translate", "--to", "de-DE", expect=2).stderr
    assert translated.read(EXPORT) == before


@with_and_without_database
def test_a_cell_that_stays_while_its_row_changes_is_still_the_machines(game, lost):
    game.configure(in_place=True)
    game.script(a="Open the gate", b="Yes", c="No")
    game("translate")
    for old, new in (("a,Open the", "z,Shut the"), ("b,Yes", "b,No"), ("c,No", "c,Maybe")):
        game.replace("script.csv", old, new)
    if lost:
        game.lose_database()
    game("translate")
    assert (game.asked, origins(game)) == (["c", "z"], {"machine"})
    assert all(row["de"].endswith(row["text"]) for row in game.table("script.csv").values())


@with_and_without_database
def test_msgmerges_fuzzy_mark_is_a_patch_and_a_persons_asks_for_review(game, lost):
    game.configure(sources=["game.pot"], in_place=True)
    game.write("game.pot", POT)
    game("translate")
    game.replace("game.pot", " too ", " to ")
    game.replace("de.po", 'msgid "Welcome too', '#, fuzzy\nmsgid "Welcome to')
    game.replace("de.po", 'msgid "Nobody', '#, fuzzy\nmsgid "Nobody')
    if lost:
        game.lose_database()
    game("translate", expect=3)
    assert [(run.key[:6], run.proposal) for run in game.last] == [("Welcom", False), ("Nobody", True)]
    assert (origins(game), game.read("de.po").count("fuzzy")) == ({"machine"}, 1)
    game.lose_database()
    game("translate", expect=3)
    assert (game.asked, origins(game)) == ([], {"machine"})


@pytest.mark.parametrize(("in_place", "lost"), [(True, False), (False, True)])
def test_renpys_new_blocks_are_translated_and_a_typo_fix_keeps_a_persons_text(game, in_place, lost):
    path = "game/tl/german/script.rpy"
    game.configure(sources=[path], in_place=in_place)
    game.write(path, renpy(a="Welcome too the harbor", b="Nobody sails", c="Go home", d="Rain again"))
    game("translate")
    game("approve", "a", "--text", "Willkommen")
    game("export")
    kept = game.read(path)[game.read(path).index("translate german b") :]
    game.write(path, renpy(e="Welcome to the harbor") + kept + renpy(f="Fish is cheap"))
    if lost:
        game.lose_database()
    game("translate", expect=3)
    assert [(run.key, run.proposal) for run in game.last] == [("e", True), ("f", False)]
    assert game.lines()["e"]["translation"] == "Willkommen"


@with_and_without_database
def test_last_weeks_copy_of_the_export_brings_only_its_edits(translated, lost):
    game, old = translated, translated.read(EXPORT)
    game.replace("script.csv", "is open", "is shut")
    game("approve", "lamp", "--text", "Mach Licht.")
    game("translate")
    game.write(EXPORT, old)
    game.edit("boat", "Gesunken.")
    if lost:
        game.lose_database()
    found = game.json("translate")["found"]
    assert (found["edited"], found["outdated"], game.asked) == (1, 2, ["gate"] * lost)
    assert game.table()["gate"]["de"].endswith("is shut.")
    assert [line["origin"] for line in game.lines().values()] == [
        "machine",
        "machine" if lost else "human",
        "human",
    ]


def test_going_back_to_the_wording_before_a_redo_approves_machine_text(translated):
    first = translated.table()["gate"]["de"]
    translated("translate", "--redo", "--key", "gate")
    translated.edit("gate", first)
    translated("export")
    line = translated.lines()["gate"]
    assert (line["translation"], line["state"], line["origin"]) == (first, "approved", "machine")


def test_a_checkout_with_windows_line_breaks_changes_no_line(game):
    game.configure()
    game.script(poem="One line,\nand another.")
    game("translate")
    for name, data in game.files().items():
        game.write(name, data.replace(b"\n", b"\r\n"))
    game("translate")
    assert (game.asked, origins(game)) == ([], {"machine"})


def test_a_broken_edit_and_a_text_without_a_key_are_reported(game):
    game.configure(sources=["en.json"])
    game.write("en.json", json.dumps({"hi": "Hello, {name}."}))
    game("translate")
    game.write("translations/de.json", json.dumps({"hi": "Hallo.", "bye": "Tschüss."}))
    said = game("translate").stdout
    assert "hi  de  check: placeholders" in said and "bye  de  unknown_key: Tschüss." in said


def test_the_games_own_pivot_is_used_and_its_correction_reaches_a_fresh_machine(game):
    game.configure(sources=["ja.json"], pivot="en", source_locale="ja")
    game.write("ja.json", json.dumps({"gate": "門が開いている。"}))
    game.write("en.json", json.dumps({"gate": "The gate is open."}))
    game("translate")
    game("approve", "gate", "--locale", "en", "--text", "The gate is ajar.")
    game("export", "--locale", "en")
    game.lose_database()
    assert [one["detail"] for one in game.json("translate", "--dry-run")["stale"]] == ["pivot"]


def test_a_lock_from_another_machine_holds_until_it_is_lifted(translated):
    translated.configure(project="theirs")
    translated("export")
    translated("lock", "gate")
    translated("export")
    translated.configure()
    translated.replace("script.csv", "is open", "is shut")
    assert translated.json("translate", expect=3)["rerecord"] == 1
    translated("unlock", "gate")
    assert translated.json("translate")["rerecord"] == 0


def test_a_reviewers_return_finds_a_renamed_key_on_a_fresh_machine(translated):
    translated.replace("script.csv", "gate,", "door,")
    translated("translate")
    translated("export", "--review", "de.xlf")
    translated.replace("de.xlf", "Maschine 1: The gate is open.", "Das Tor ist offen.")
    translated.lose_database()
    assert translated.json("import", "--review", "de.xlf")["edited"] == 1


def test_trying_out_another_locale_does_not_hold_up_the_release(translated):
    translated("translate", "--to", "fr", "--model", "pseudo")
    translated("export", "--strict", "--locale", "it", expect=3)
    assert translated.json("export", "--strict")["total"] == 3
