"""What a week's changes to the script and its guidance cost."""

import json

import polib
import pytest

from cotton_services import register

POT = """msgid "Welcome too the harbor, stranger."
msgstr ""

msgid "Nobody sails at night."
msgstr ""
"""
GLOSSARY = "term,locale,translation\nTobin,de,Tobias\nTobin,fr,Tobie\n"


def test_the_same_job_again_costs_nothing_and_writes_the_same_bytes(translated):
    before = translated.files()
    summary = translated.json("translate")
    assert (translated.asked, summary["total"], summary["cost_usd"]) == ([], 3, 0)
    assert summary["files"] == ["translations/script.csv"]
    assert translated.files() == before


def test_a_repeat_is_recognized_only_while_files_settings_and_rows_stay_as_they_are(translated):
    def batches_opened(*flags, expect=0):
        [(before,)] = translated.sql("SELECT count(*) FROM batches")
        translated("translate", *flags, expect=expect)
        return translated.sql("SELECT count(*) FROM batches")[0][0] - before

    assert batches_opened() == 0
    for change in (
        lambda: translated("approve", "gate"),
        lambda: translated("lock", "lamp"),
        lambda: translated.edit("boat", "Gesunken."),
        (translated.folder / "translations/script.csv").unlink,
        (translated.folder / "translations/.cotton/de.tsv").unlink,
        lambda: translated.configure(markup="bbcode"),
        lambda: translated.configure(max_turns=1),
        lambda: translated.configure(to=["de", "fr"]),
    ):
        change()
        assert (batches_opened(), batches_opened()) == (1, 0)
    assert batches_opened("--redo") == 1


def test_a_repeat_joins_an_unfinished_batch_without_comparing_lines(game, monkeypatch):
    def compared(*flags):
        plans.clear()
        game("translate", *flags)
        return bool(plans)

    def noticed(*flags):
        # The first run may write new files, which the second has to compare.
        first, _, third = (compared(*flags) for _ in range(3))
        return first and not third

    plans, plan = [], register.plan
    monkeypatch.setattr(register, "plan", lambda *arguments: plans.append(1) or plan(*arguments))
    game.holding = True
    game.configure()
    game.script(gate="The gate is open.", lamp="Light the lamp.", boat="The boat has sunk.")
    assert noticed()
    for change in (
        lambda: game("approve", "gate", "--text", "Das Tor ist offen."),
        lambda: game.script(gate="The gate is open.", lamp="Light a lamp.", boat="The boat has sunk."),
        lambda: game.configure(max_turns=1),
        lambda: monkeypatch.setenv("ANTHROPIC_API_KEY", "another-dummy"),
    ):
        change()
        assert noticed()
    assert noticed("--budget", 5)
    game.holding = False
    assert not compared()
    assert game.asked == ["boat", "lamp"] and game.table()["gate"]["de"] == "Das Tor ist offen."


@pytest.mark.parametrize(("name", "value"), [("API_KEY", "one two"), ("BASE_URL", "127.0.0.1:1")])
def test_a_key_or_address_that_cannot_be_used_registers_nothing(game, monkeypatch, name, value):
    monkeypatch.setenv(f"ANTHROPIC_{name}", value)
    game.configure()
    game.script(gate="The gate is open.")
    assert name in game("translate", expect=2).stderr
    assert game.sql("SELECT * FROM projects") == []


def test_a_dry_run_lists_the_patch_and_changes_nothing(translated, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    translated.script(door="The gate is open.", lamp="Light the old lamp.", bell="Ring the bell.")
    files, lines = translated.files(), translated.lines()
    preview = translated.json("translate", "--dry-run")
    listed = {
        kind: [change["key"] for change in preview[kind]] for kind in ("added", "changed", "moved", "removed")
    }
    assert listed == {"added": ["bell"], "changed": ["lamp"], "moved": ["door"], "removed": ["boat"]}
    assert (preview["lines"], preview["destinations"]) == (2, ["translations/script.csv"])
    assert preview["calls"] >= 2 and preview["cost_usd"] > 0 and preview["seconds"] > 0
    assert (translated.files(), translated.lines()) == (files, lines)


def test_a_fresh_machine_reads_the_patch_from_the_record(translated):
    translated.script(door="The gate is open.", lamp="Light the old lamp.", bell="Ring the bell.")
    counts = translated.json("translate", "--dry-run")["patch"]
    translated.lose_database()
    assert translated.json("translate")["patch"] == counts
    translated.lose_database()
    assert "Segments: 3 unchanged." in translated("translate", "--dry-run").stdout


def test_a_dry_run_registers_not_even_the_project(game):
    game.script(gate="The gate is open.")
    assert "1 line to translate" in game("translate", "script.csv", "--to", "de", "--dry-run").stdout
    assert game.sql("SELECT count(*) FROM projects") == [(0,)]
    assert list(game.files()) == ["script.csv"]


def test_a_changed_line_is_redone_with_its_old_wording_as_a_guide(translated):
    old = translated.lines()["lamp"]["translation"]
    translated.replace("script.csv", "Light the lamp", "Light the old lamp")
    translated("translate")
    [run] = translated.last
    assert run.brief["earlier"] == {"source": "Light the lamp.", "translation": old}
    assert translated.table()["lamp"]["de"] == run.text


@pytest.mark.parametrize("lost", [False, True])
def test_a_moved_file_and_a_renamed_key_keep_translation_and_approval(translated, lost):
    translated("approve", "gate", "--text", "Das Tor ist offen.")
    translated("export")
    before = translated.lines()["gate"]
    (translated.folder / "script.csv").unlink()
    translated.script(
        "story/act1.csv", door="The gate is open.", lamp="Light the lamp.", boat="The boat has sunk."
    )
    translated.configure(sources=["story"])
    if lost:
        translated.lose_database()
    translated("translate")
    after = translated.lines()["door"]
    assert translated.asked == []
    assert (after["state"], after["origin"], after["file"]) == ("approved", "human", "story/act1.csv")
    assert lost or after["id"] == before["id"]
    assert translated.table("translations/act1.csv")["door"]["de"] == "Das Tor ist offen."
    assert "script.csv" not in translated.read("translations/.cotton/de.tsv")


@pytest.mark.parametrize("lost", [False, True])
def test_inserting_a_line_among_numbered_keys_pays_for_that_line(game, lost):
    game.configure(sources=["en.json"])
    game.write("en.json", json.dumps({"1": "Hello there.", "2": "Goodbye now."}))
    game("translate")
    before = json.loads(game.read("translations/de.json"))
    game.write("en.json", json.dumps({"1": "Who is it?", "2": "Hello there.", "3": "Goodbye now."}))
    if lost:
        game.lose_database()
    game("translate")
    [run] = game.last
    assert json.loads(game.read("translations/de.json")) == {
        "1": run.text,
        "2": before["1"],
        "3": before["2"],
    }


@pytest.mark.parametrize("lost", [False, True])
def test_a_typo_fix_in_a_gettext_key_is_a_change(game, lost):
    game.configure(sources=["game.pot"])
    game.write("game.pot", POT)
    game("translate")
    game("approve", "Welcome too the harbor, stranger.", "--text", "Willkommen im Hafen.")
    game("export")
    game.replace("game.pot", " too ", " to ")
    if lost:
        game.lose_database()
    game("translate", expect=3)
    [proposal] = game.last
    line = game.lines()["Welcome to the harbor, stranger."]
    assert (line["translation"], line["stale_causes"]) == ("Willkommen im Hafen.", ["source"])
    assert line["proposal"] == proposal.text
    assert polib.pofile(game.read("translations/de.po")).find(line["key"]).msgstr == "Willkommen im Hafen."


def test_a_removed_segment_leaves_the_export_and_keeps_its_history(translated):
    translated("approve", "boat", "--text", "Das Boot ist gesunken.")
    script = translated.read("script.csv")
    translated.replace("script.csv", "boat,The boat has sunk.\n", "")
    assert translated.json("translate")["total"] == 2
    assert "boat" not in translated.table()
    assert translated.json("show", "boat")["translation"] == "Das Boot ist gesunken."
    translated.write("script.csv", script)
    translated("translate")
    assert (translated.asked, translated.table()["boat"]["de"]) == ([], "Das Boot ist gesunken.")


def test_removal_is_judged_only_within_the_files_given(game):
    game.script("a.csv", gate="The gate is open.")
    game.script("b.csv", lamp="Light the lamp.")
    game("translate", "a.csv", "b.csv", "--to", "de")
    (game.folder / "b.csv").unlink()
    assert game.json("translate", "a.csv", "--to", "de")["patch"]["removed"] == 0
    assert game.json("translate", ".", "--to", "de")["patch"]["removed"] == 1
    assert list(game.lines()) == ["gate"]


def test_a_glossary_edit_makes_stale_exactly_the_lines_that_use_the_term_in_that_locale(game):
    game.configure(to=["de", "fr"], glossary="glossary.csv")
    game.script(tobin="Tobin is asleep.", lamp="Light the lamp.")
    game.write("glossary.csv", GLOSSARY)
    game("translate")
    game.replace("glossary.csv", "Tobias", "Tobi")
    game("translate", "--to", "fr")
    assert game.asked == []
    stale = [(line["key"], line["locale"], line["stale_causes"]) for line in game.json("lines", "--stale")]
    assert stale == [("tobin", "de", ["glossary"])]
    game("translate")
    [run] = game.last
    assert run.brief["terms"][0]["translations"] == ["Tobi"]


def test_a_note_or_a_cast_entry_makes_its_own_lines_stale(game):
    game.configure(cast="cast.csv")
    game.write("script.csv", "key,text,speaker,note\na,I am tired.,Pip,\nb,I am cold.,Maren,\nc,Open,,verb\n")
    game.write("cast.csv", "speaker,gender\nPip,male\nMaren,female\n")
    game("translate")
    game.replace("cast.csv", "Pip,male", "Pip,female")
    game.replace("script.csv", "verb", "adjective")
    game("export")
    assert {key: line["stale_causes"] for key, line in game.lines().items()} == {
        "a": ["cast"],
        "b": [],
        "c": ["note"],
    }


def test_leaving_out_the_glossary_flag_keeps_the_glossary(game):
    game.script(tobin="Tobin is asleep.")
    game.write("glossary.csv", GLOSSARY)
    game("translate", "script.csv", "--to", "de", "--glossary", "glossary.csv")
    game("translate", "script.csv", "--to", "de")
    assert game.asked == []
    game.replace("glossary.csv", "Tobias", "Tobi")
    assert game.json("export", "--strict", expect=3)["problems"][0]["detail"] == "glossary"


@pytest.mark.parametrize("lost", [False, True])
def test_a_pivot_corrected_in_its_file_redoes_the_lines_made_from_it(game, lost):
    game.configure(to=["en-US", "de"], pivot="en-US", source_locale="ja")
    game.script(gate="門が開いている。", lamp="灯りをつけて。")
    game("translate")
    game.edit("gate", "The gate is open.", locale="en-US")
    if lost:
        game.lose_database()
    game("translate")
    assert [(run.key, run.locale) for run in game.last] == [("gate", "de")]
    assert game.json("lines", "--stale") == []


def test_a_line_in_review_is_not_paid_for_again_until_it_changes(game):
    game.configure()
    game.script(gate="The gate is open.")
    game.failing = {"gate"}
    game("translate", expect=3)
    assert not game.table()["gate"].get("de")
    game("translate", expect=3)
    game.lose_database()
    game("translate", expect=3)
    assert len(game.paid) == 1
    game.failing = set()
    game.script(gate="The gate is shut.")
    game("translate")
    assert game.asked == ["gate"]


def test_redo_takes_the_selected_lines_and_only_proposes_for_approved_ones(translated):
    translated("approve", "gate", "--text", "Das Tor ist offen.")
    translated("translate", "--redo", "--key", "*a[tm]*", "--file", "script.csv", "--locale", "de")
    assert [(run.key, run.proposal) for run in translated.last] == [
        ("gate", True),
        ("lamp", False),
        ("boat", False),
    ]
    translated("translate", "--redo", "--state", "approved")
    assert translated.asked == ["gate"]
    assert translated.table()["gate"]["de"] == "Das Tor ist offen."


def test_similar_approved_lines_are_offered_as_memory(translated):
    translated("approve", "gate", "--text", "Das Tor ist offen.")
    translated.script("more.csv", north="The north gate is open.", fish="Fish is cheap today.")
    translated("translate", "more.csv")
    memory = {run.key: run.brief.get("memory", []) for run in translated.last}
    assert memory == {
        "north": [{"source": "The gate is open.", "translation": "Das Tor ist offen."}],
        "fish": [],
    }


def test_a_late_result_for_an_older_source_changes_nothing(translated):
    translated.holding = True
    translated.replace("script.csv", "is open", "is shut")
    translated("translate")
    translated.replace("script.csv", "is shut", "is broken")
    translated("export")
    translated.deliver()
    assert translated.lines()["gate"]["state"] == "pending"
    assert "shut" not in translated.lines()["gate"]["translation"]


def test_a_locked_line_keeps_its_text_and_is_listed_for_recording(translated):
    recorded = translated.table()["gate"]["de"]
    translated("lock", "gate")
    translated("export")
    translated.lose_database()
    translated.replace("script.csv", "is open", "is shut")
    assert translated.json("translate", expect=3)["rerecord"] == 1
    assert [line["key"] for line in translated.json("lines", "--rerecord")] == ["gate"]
    assert (translated.table()["gate"]["de"], translated.paid[-1].proposal) == (recorded, True)
    translated("unlock", "gate")
    assert translated.json("translate")["rerecord"] == 0
    assert "shut" in translated.table()["gate"]["de"]
