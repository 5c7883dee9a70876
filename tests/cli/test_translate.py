"""Flags, cotton.toml, destinations, exit statuses and bad input."""

import asyncio
import json
import shutil
import sys
from decimal import Decimal

import pytest

from cotton_services import register
from tests.support.processes import ROOT
from tests.support.races import before_call

SCRIPT = "key,text\ngate,The gate is open.\n"
TRANSLATE = ("translate", "script.csv", "--to", "de")


def test_the_example_game_is_pseudo_localized_without_a_key_then_translated_once(
    live_game, standin, project, monkeypatch
):
    game = live_game
    shutil.copytree(ROOT / "examples/lantern", "lantern", ignore=shutil.ignore_patterns("translations"))
    # The manual's walk runs under the example's own name, on the same Temporal.
    game.replace("lantern/cotton.toml", '"lantern"', f'"{project}"')
    job = ("translate", "lantern/script.csv", "--to", "de")
    with monkeypatch.context() as patch:
        patch.delenv("ANTHROPIC_API_KEY")
        fake = game.json(*job, "--model", "pseudo")
    assert (fake["pseudo"], fake["files"], standin.requests) == (
        30,
        ["lantern/translations/pseudo/script.csv"],
        [],
    )
    real = game.json(*job)
    assert (real["project"], real["state"], real["total"], real["pseudo"]) == (project, "finished", 30, 0)
    assert real["counts"] == dict.fromkeys(
        ("pending", "draft", "needs_review", "needs_credential", "approved"), 0
    ) | {"translated": 30}
    assert real["cost_usd"] == pytest.approx(float(standin.billed_usd))
    assert "Glutöl" in game.table("lantern/translations/script.csv")["harbor_11"]["de"]
    assert "everyday German" in standin.requests[0].system and "Harbor master" in standin.requests[0].system
    calls = len(standin.requests)
    assert (game.json(*job)["cost_usd"], len(standin.requests)) == (0, calls)
    status = game.json("status", "--project", project)
    assert (status["cost_usd"], status["locales"][0]["first_turn_rate"]) == (real["cost_usd"], 1)
    story = game("show", "harbor_11", "--project", project).stdout
    assert all(part in story for part in ("Gates: ", "Scores: ", "judge with claude", "draft -> translated"))


def test_a_paused_batch_writes_its_files_and_exits_4_and_resume_writes_to_the_same_place(live_game, standin):
    live_game.write("script.csv", "key,text,de\ngate,The gate is open.,\nlamp,Lamp,Lampe\n")
    paused = live_game.json(*TRANSLATE, "--budget", "0.000001", "--out", "build", expect=4)
    assert (paused["state"], paused["reason"], paused["budget_usd"]) == ("paused", "budget", 0.000001)
    assert [row["de"] for row in live_game.table("build/script.csv").values()] == ["", "Lampe"]
    assert live_game.json("resume", "--budget", "1")["files"] == ["build/script.csv"]
    assert live_game.table("build/script.csv")["gate"]["de"]


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({"script.csv": "key,speaker\na,Pip\n"}, (), "script.csv"),
        ({"script.csv": SCRIPT + "gate,Again.\n"}, (), "row 3"),
        ({"script.csv": b"key,text\ngate,Caf\xe9\n"}, (), "--encoding"),
        ({"script.csv": "key,text\ngate," + "long " * 5000}, (), "20,000"),
        ({"script.csv": "key,text\ngate,門が開いている。早く中に入ってください。\n"}, (), "--from"),
        ({}, ("missing.csv",), "missing.csv"),
        ({}, ("--to", "klingon"), "unknown locale"),
        ({}, ("--to", "en_US"), "is the source locale"),
        ({}, ("--to", "en"), "is the source locale"),
        ({}, ("--redo", "--key", "gaet"), "no line matches"),
        ({}, ("--project", "caf\udce9"), "UTF-8"),
        ({}, ("--model", "mystery"), "mystery"),
        ({}, ("--markup", "runes"), "runes"),
        ({}, ("--encoding", "runes"), "unknown encoding"),
        ({}, ("--glossary", "missing.csv"), "missing.csv"),
        ({}, ("--max-turns", "0"), "max_turns"),
        ({}, ("--budget", "nan"), "US dollars"),
        ({}, ("--key", "gate"), "--redo"),
        ({}, ("--detach",), "needs a worker"),
        ({}, ("--out", "."), "--in-place"),
        ({}, ("--out", "x/{language}"), "placeholder"),
        ({"taken": ""}, ("--out", "taken"), "cannot write"),
        ({"sub/script.csv": SCRIPT}, ("sub/script.csv",), "{dir}"),
        ({"translations/script.csv": b"\xff\xfe\x00"}, (), "translations/script.csv"),
        ({"cotton.toml": "glosary = 'g.csv'"}, (), "Did you mean glossary"),
        ({"cotton.toml": "[rubric]\npass_score = 11"}, (), "rubric.pass_score"),
        ({"cotton.toml": "to = ["}, (), "cotton.toml"),
    ],
)
def test_bad_input_exits_2_and_leaves_nothing(game, files, arguments, message):
    for name, content in ({"script.csv": SCRIPT} | files).items():
        game.write(name, content)
    before = game.files()
    result = game(*TRANSLATE, *arguments, "--json", expect=2)
    assert message in result.stderr and not result.stdout
    assert (game.files(), game.sql("SELECT count(*) FROM projects")) == (before, [(0,)])


def test_a_missing_key_is_refused_before_any_server_starts(game, monkeypatch, tmp_path):
    game.write("script.csv", SCRIPT)
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "--model pseudo" in game(*TRANSLATE, expect=2).stderr
    for name in ("COTTON_DATABASE_URL", "TEMPORAL_ADDRESS"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("COTTON_HOME", str(tmp_path / "home"))
    assert "ANTHROPIC_API_KEY" in game(*TRANSLATE, expect=2).stderr
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    ("flags", "answer", "runs"),
    [
        ((), None, False),
        ((), False, False),
        ((), True, True),
        (("--yes",), None, True),
        (("--budget", "50"), None, True),
    ],
)
def test_an_expensive_run_needs_a_yes_or_a_budget(game, monkeypatch, flags, answer, runs):
    game.write("script.csv", SCRIPT)
    monkeypatch.setattr("cli.commands.translate.ASK_ABOVE_USD", Decimal("0.000001"))
    monkeypatch.setattr(sys.stdin, "isatty", lambda: answer is not None)
    monkeypatch.setattr("typer.confirm", lambda *_, **__: answer)
    game(*TRANSLATE, *flags, expect=0 if runs else 2)
    assert game.sql("SELECT count(*) FROM lines") == [(int(runs),)]


def test_init_keeps_the_project_and_a_moved_checkout_costs_nothing(game, monkeypatch):
    game.write("script.csv", SCRIPT)
    project = game.json(*TRANSLATE)["project"]
    assert game.json("init", "script.csv", "--to", "de")["project"] == project
    game("init", expect=2)
    game.folder = game.folder.rename(game.folder.with_name("moved"))
    monkeypatch.chdir(game.folder / "translations")
    assert (game.json("translate")["project"], game.asked) == (project, [])


def test_two_games_in_folders_of_one_name_are_two_projects(game, monkeypatch):
    projects = set()
    for studio in ("a", "b"):
        game.write(f"{studio}/game/script.csv", SCRIPT)
        monkeypatch.chdir(game.folder / studio / "game")
        projects.add(game.json(*TRANSLATE)["project"])
    assert (len(projects), len(game.paid)) == (2, 2)


def test_cotton_toml_carries_settings_prices_names_and_options_for_some_files(game):
    game.write("ui/en.json", json.dumps({"ok": "Fine", "icon": "flag.png"}))
    game.write("style.md", "Be brief.")
    game.write(
        "cotton.toml",
        """sources = "ui"
        to = "zh-hans"
        model = "local"
        prices.local = {input = 0, output = 0, cache_write_5m = 0, cache_write_1h = 0, cache_read = 0}
        rubric.pass_score = 9
        locale_names.zh-Hans = "schinese"
        styles.zh.file = "style.md"
        files."ui/*" = {skip = ["icon"], out = "lang/{locale}/ui.json"}""",
    )
    assert game.json("translate", "--max-turns", "2")["files"] == ["lang/schinese/ui.json"]
    [(settings, guides)] = game.sql("SELECT settings, guides FROM batches")
    assert (settings["judge_model"], settings["max_turns"], settings["rubric"]["pass_score"]) == (
        "local",
        2,
        9,
    )
    assert (guides["zh-Hans"]["style"], game.asked) == ("Be brief.", ["ok"])


def test_skipped_keys_are_copied_at_no_cost_until_they_are_not_skipped(game):
    game.script(CHAR_A="A", gate="The gate is open.")
    game(*TRANSLATE, "--skip", "CHAR_*")
    assert (game.asked, game.table()["CHAR_A"]["de"]) == (["gate"], "A")
    game("export", "--strict")
    game(*TRANSLATE)
    assert game.asked == ["CHAR_A"]


def test_a_table_keeps_the_columns_of_earlier_runs(translated):
    german = [row["de"] for row in translated.table().values()]
    (translated.folder / "translations/script.csv").unlink()
    assert translated.json("translate", "--to", "pt_BR")["total"] == 3
    assert [row["de"] for row in translated.table().values()] == german
    assert all(row["pt-BR"] for row in translated.table().values())


def test_a_folder_stands_for_its_sources_and_not_for_translations_or_the_glossary(game):
    game.write("i18n/en.json", json.dumps({"gate": "Gate", "lamp": "Lamp"}))
    game.write("i18n/de.json", json.dumps({"gate": "Tor"}))
    game.write("terms.csv", "term,locale,translation\nLamp,de,Lampe\n")
    game.script("story.csv", boat="Boat")
    for _ in range(2):
        assert game.json("translate", ".", "--to", "de", "--glossary", "terms.csv")["total"] == 3
    assert sorted(run.key for run in game.paid) == ["boat", "lamp"]


def test_in_place_changes_only_what_was_translated(game):
    game.write("script.csv", '\ufeffKEY;Text;de\r\ngate;"Gate";\r\n')
    (game.folder / "script.csv").chmod(0o640)
    game(*TRANSLATE, "--in-place")
    assert game.files()["script.csv"].decode() == '\ufeffKEY;Text;de\r\ngate;"Gate";Maschine 1: Gate\r\n'
    assert (game.folder / "script.csv").stat().st_mode & 0o777 == 0o640
    game.lose_database()
    game(*TRANSLATE)
    assert (game.asked, game.lines()["gate"]["origin"]) == ([], "machine")


def test_pseudo_text_never_displaces_real_text_and_is_never_imported(translated):
    real = translated.read("translations/script.csv")
    translated.write("script.csv", translated.read("script.csv") + "bell,Ring the bell.\n")
    assert translated.json("translate", "--model", "pseudo")["pseudo"] == 1
    assert all(
        row["de"].startswith("⟦") for row in translated.table("translations/pseudo/script.csv").values()
    )
    assert translated.read("translations/script.csv") == real
    assert (
        "never imported"
        in translated("import", "script.csv", "translations/pseudo/script.csv", expect=2).stderr
    )
    translated("translate")
    assert translated.asked == ["bell"]


def test_a_pseudo_run_leaves_a_real_run_alone(game):
    game.write("script.csv", SCRIPT)
    game.holding = True
    game(*TRANSLATE)
    game(*TRANSLATE, "--model", "pseudo", expect=None)
    game.deliver()
    assert game.lines()["gate"]["origin"] == "machine"


def test_lines_has_the_promised_fields_and_an_ambiguous_key_is_refused(game):
    game.script("a.csv", title="The Lantern")
    game.script("b.csv", title="Chapter one", gate="Gate")
    game("translate", "*.csv", "--to", "de,fr")
    [line] = game.json("lines", "--file", "b.csv", "--key", "ti*", "--locale", "fr", "--state", "translated")
    assert line.keys() >= {
        "id",
        "file",
        "key",
        "locale",
        "source",
        "translation",
        "origin",
        "state",
        "reason",
    }
    assert (line["score"], line["turns"], line["cost_usd"], line["stale"]) == (9, 1, 0, False)
    assert line["id"] in game("show", "title", "--locale", "de", expect=2).stderr
    assert game.json("show", line["id"], "--locale", "de")["source"] == "Chapter one"
    assert "de, fr" in game("show", "gate", expect=2).stderr
    assert "no project" in game("status", "--project", "other", expect=2).stderr


def test_a_scripts_text_is_inert_in_the_terminal(game):
    game.script(**{"[bold]key\x1b[2J": "Hello [/red] \x1b]0;title\x07 there"})
    outputs = [
        game(*TRANSLATE, "--dry-run"),
        game(*TRANSLATE),
        game("lines"),
        game("show", "[bold]key\x1b[2J"),
    ]
    assert not any("\x1b" in result.stdout + result.stderr for result in outputs)
    assert "[/red] \\x1b]0;title" in outputs[-1].stdout


@pytest.mark.parametrize("command", ["translate", "export"])
def test_a_command_keeps_a_glossary_that_was_registered_while_it_waited(translated, monkeypatch, command):
    game = translated
    game.write("terms.csv", "term,de\nharbor,Hafen\n")
    game.replace("script.csv", "Light the lamp.", "Light the lamp now.")
    overtaking = ("import", "script.csv", "--glossary", "terms.csv")
    before_call(monkeypatch, register, "lock", lambda: asyncio.to_thread(game, *overtaking))
    game(command)

    assert game.sql("SELECT jsonb_array_length(glossary) FROM projects") == [(1,)]
