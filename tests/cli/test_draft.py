"""`cotton draft`, on real servers and the stand-in model."""

import json
import re

import psycopg
import pytest

from tests.support.drafting import FERRY, table

DRAFT = ("draft", "script.csv", "--to", "de")
PATCH = "c1,fen,Ysolde,Pip,Stay out of Mirefen tonight.,\nc2,fen,Pip,Ysolde,What lives in Mirefen now?,\n"


def terms(text):
    return {row["term"]: row for row in table(text)}


def without_row(game, name, start):
    game.write(name, re.sub(f"(?m)^{start},.*\n", "", game.read(name)))


def test_without_a_key_it_lists_candidates_and_speakers_and_starts_no_server(cotton_alone, tmp_path):
    (tmp_path / "script.csv").write_text(FERRY, encoding="utf-8")
    env = {"COTTON_HOME": tmp_path / ".home"}
    estimate = cotton_alone(*DRAFT, "--dry-run", "--json", env=env).json
    assert (estimate["calls"], estimate["files"], estimate["cost_usd"] > 0) == (3, [], True)

    first = cotton_alone(*DRAFT, "--json", env=env).json
    assert (first["terms"], first["speakers"], first["cost_usd"], first["sorted"]) == (6, 3, 0, False)
    glossary, cast = ((tmp_path / name).read_text(encoding="utf-8") for name in first["files"])
    town = terms(glossary)["Saltmere"]
    assert (town["de"], town["count"], town["settled"]) == ("Salzmoor", "3", "de")
    assert town["example"] == "Pip, bring the tide lantern to Saltmere."
    assert [(row["speaker"], row["draft: lines"]) for row in table(cast)] == [
        ("Maren", "2"),
        ("Pip", "2"),
        ("Odo", "2"),
    ]

    # The folder does not stand for the drafts in it.
    again = cotton_alone("draft", ".", "--to", "de", env=env)
    assert (again.exit_code, "Nothing is new." in again.stdout) == (0, True)

    (tmp_path / "script.csv").write_text(FERRY + PATCH, encoding="utf-8")
    advice = "copy what you keep of glossary.candidates-2.csv into glossary.candidates.csv"
    assert advice in cotton_alone(*DRAFT, env=env).stdout
    assert not (tmp_path / ".home").exists()


def test_a_draft_is_edited_used_and_then_followed_by_only_what_is_new(live_game, standin):
    game = live_game
    game.write("script.csv", FERRY)
    standin.draft = lambda line, task: {"category": "ordinary"} if line["source"] == "ferry" else {}
    first = game.json(*DRAFT)
    assert first["files"] == ["glossary.draft.csv", "cast.draft.csv", "synopsis.draft.md"]
    assert (first["terms"], first["speakers"], first["scenes"]) == (5, 3, 2)
    with psycopg.connect(game.database_url) as conn:
        [ledger] = conn.execute("SELECT sum(cost_usd) FROM calls").fetchone()
    assert first["cost_usd"] == float(ledger) == float(standin.billed_usd) > 0
    [asked] = standin.asked("draft_terms")
    [town] = [line for line in asked.lines if line["source"] == "Saltmere"]
    assert (town["settled"], "locales" in town) == ({"de": "Salzmoor"}, False)

    without_row(game, "glossary.draft.csv", "Drowned Bell")
    game.write(
        "cotton.toml",
        f'project = "{first["project"]}"\nglossary = "glossary.draft.csv"\ncast = "cast.draft.csv"\n',
    )
    theirs = {name: game.read(name) for name in first["files"]}
    assert (game.json(*DRAFT)["files"], len(standin.requests)) == ([], 3)

    game.write("script.csv", FERRY + PATCH)
    second = game.json(*DRAFT)
    assert second["files"] == ["glossary.draft-2.csv", "cast.draft-2.csv", "synopsis.draft-2.md"]
    assert list(terms(game.read("glossary.draft-2.csv"))) == ["Mirefen"]
    assert (second["speakers"], second["scenes"]) == (1, 1)
    assert {name: game.read(name) for name in theirs} == theirs

    game.write("cotton.toml", game.read("cotton.toml") + 'synopsis = "synopsis.draft.md"\n')
    game("translate", "script.csv", "--to", "de", expect=None)
    request = standin.asked("translate")[0]
    assert '["speaker","address","listener","gender","voice"]' in request.system
    assert '["Maren","","","female",' in request.system
    assert "draft:" not in request.system
    assert "lorem " * 199 in request.system
    assert any('"synopsis": "lorem' in json.dumps(one.task) for one in standin.asked("translate"))


def test_candidates_that_were_edited_are_carried_on_and_a_new_locale_adds_only_itself(live_game, standin):
    game = live_game
    game.write("script.csv", FERRY)
    game(*DRAFT, "--model", "pseudo")
    without_row(game, "glossary.candidates.csv", "Pip")
    game.replace("glossary.candidates.csv", "ferry,,", "ferry,Fähre,")
    standin.draft = lambda line, task: {"category": "ordinary"} if line["source"] == "ferry" else {}
    game(*DRAFT)
    drafted = terms(game.read("glossary.draft.csv"))
    assert (drafted["ferry"]["de"], "Pip" in drafted) == ("Fähre", False)

    without_row(game, "glossary.draft.csv", "Maren")
    added = game.json("draft", "script.csv", "--to", "de,ja")
    assert added["files"] == ["glossary.draft-2.csv", "cast.draft-2.csv"]
    rows = terms(game.read("glossary.draft-2.csv"))
    assert rows.keys() == drafted.keys() - {"Maren"}
    assert {(row["de"], bool(row["ja"])) for row in rows.values()} == {("", True)}
    assert {row["locale"] for row in table(game.read("cast.draft-2.csv"))} == {"ja"}


def test_it_pauses_for_budget_and_quota_and_asks_again_for_what_was_refused(live_game, standin):
    game = live_game
    game.write("script.csv", FERRY)
    paused = game.json(*DRAFT, "--budget", "0.001", expect=4)
    assert (paused["reason"], paused["files"], standin.requests) == ("budget", [], [])

    standin.intercept = lambda request: "no_credit"
    assert game.json(*DRAFT, "--budget", "5", expect=4)["reason"] == "quota"
    standin.intercept = lambda request: "refusal" if "Drowned Bell" in request.sources else None
    game("resume")
    assert game.json(*DRAFT, expect=3)["unanswered"] == ["Drowned Bell"]

    standin.intercept = lambda request: None
    assert game.json(*DRAFT)["terms"] == 1


@pytest.mark.parametrize(
    ("arguments", "glossary", "message"),
    [
        (("draft", "script.csv"), None, "no target locale"),
        (("draft", "--to", "de"), None, "no script was named"),
        ((*DRAFT, "--glossary", "missing.csv"), None, "missing.csv: cannot read it"),
        (DRAFT, 'term,de\n"Saltmere,x\n', "glossary.draft.csv, row 2"),
    ],
)
def test_bad_input_writes_nothing(cotton_alone, tmp_path, arguments, glossary, message):
    (tmp_path / "script.csv").write_text(FERRY, encoding="utf-8")
    if glossary:
        (tmp_path / "glossary.draft.csv").write_text(glossary, encoding="utf-8")
    before = set(tmp_path.iterdir())
    result = cotton_alone(*arguments, env={"COTTON_HOME": tmp_path / ".home"})
    assert (result.exit_code, message in result.stderr, set(tmp_path.iterdir())) == (2, True, before), result


def test_init_and_a_first_translate_without_a_glossary_point_to_it(game):
    game.write("script.csv", FERRY)
    commands = [("init", "script.csv", "--to", "fr"), ("translate", "--dry-run"), ("translate",)]
    assert ["cotton draft" in game(*command).stdout for command in commands] == [True] * 3
    game.write("script.csv", FERRY + PATCH)
    assert "cotton draft" not in game("translate").stdout

    game.write("terms.csv", "term,fr\nferry,bac\n")
    assert (
        "cotton draft"
        not in game("translate", "--project", "new", "--glossary", "terms.csv", "--dry-run").stdout
    )
