"""`cotton audit`, on real servers and with a scripted judge."""

import asyncio

import pytest

from cotton_services.audits.scorecards import latest_scorecard
from db.connection import fetch_one, open_database
from db.reports import overview

AUDIT = ("audit", "agency.csv", "--locale", "de")
# By line: the judge's finding, and a person's label.
FAULTS = {0: ("critical", "major"), 1: ("major", "major"), 2: (None, "major"), 3: ("major", "ok")}


def deliver(game, standin, count=12):
    labels = [FAULTS.get(n, (None, "ok"))[1] for n in range(count)]
    rows = [f"k{n},Odo,Gate {n} is now open.,Tor {n} ist offen.,{label}" for n, label in enumerate(labels)]
    game.write("agency.csv", "\n".join(["key,speaker,text,translation,label", *rows, ""]))

    def judge(line, task):
        severity = FAULTS.get(int(line["key"][1:]), (None,))[0]
        fault = {"quote": "Tor", "explanation": "It is a door.", "category": "accuracy", "severity": severity}
        return {"findings": [fault] if severity else []}

    standin.judge = judge


def stored(game, project):
    """The latest scorecard, and the number of segments and lines."""

    async def read():
        async with open_database(game.database_url) as database, database.begin() as conn:
            rows = await fetch_one(conn, "SELECT (SELECT count(*) FROM segments) + count(*) FROM lines")
            return await latest_scorecard(conn, await overview.project_id(conn, project)), rows[0]

    return asyncio.run(read())


def judged(standin):
    return sum(len(request.lines) for request in standin.asked("judge") if request.usage)


def test_an_audit_gives_a_scorecard_changes_nothing_and_is_paid_for_once(live_game, standin, monkeypatch):
    game = live_game
    deliver(game, standin)
    delivered = game.read("agency.csv")
    estimate = game.json(*AUDIT, "--dry-run")
    assert (estimate["lines"], estimate["words"], estimate["calls"], standin.requests) == (12, 60, 2, [])

    card = game.json(*AUDIT, "--labels", "label", "--report", "out/card.html")
    assert (card["lines"], card["words"]) == (12, 60)
    assert card["findings"] == {"minor": 0, "major": 2, "critical": 1}
    assert card["penalty_per_1000_words"] == pytest.approx(35_000 / 60)
    assert card["cost_usd"] == pytest.approx(float(standin.billed_usd)) and card["cost_usd"] > 0
    counts = ("major_total", "major_caught", "ok_total", "false_alarms")
    assert [card["agreement"][name] for name in counts] == [3, 2, 9, 1]
    assert [line["key"] for line in card["worst"]] == ["k0", "k1", "k3"]
    assert "It is a door." in game.read("out/card.html")
    latest, rows = stored(game, card["project"])
    assert (latest.title, latest.card.penalty, latest.card.agreement.major_caught) == ("agency.csv", 35, 2)
    assert (rows, game.read("agency.csv")) == (0, delivered)

    with monkeypatch.context() as patch:
        patch.delenv("ANTHROPIC_API_KEY")
        assert "Penalty per 1,000 words: 583.3." in game(*AUDIT).stdout
        assert "ANTHROPIC_API_KEY is not set" in game(*AUDIT, "--pack-size", 3, expect=2).stderr
    game.replace("agency.csv", "Tor 11 ist offen", "Tor 11 steht offen")
    game(*AUDIT)
    assert judged(standin) == 12 + 2


def test_a_pause_gives_no_final_scorecard_and_a_resume_pays_only_for_the_rest(live_game, standin):
    game = live_game
    deliver(game, standin)
    broke = game.json(*AUDIT, "--budget", "0.001", "--report", "card.html", expect=4)
    assert (broke["reason"], broke["lines"], broke["penalty_per_1000_words"]) == ("budget", 0, None)
    assert (standin.requests, (game.folder / "card.html").exists()) == ([], False)

    standin.fail_next(None, "no_credit")
    paused = game.json(*AUDIT, "--budget", 5, "--labels", "label", "--report", "card.html", expect=4)
    assert (paused["reason"], paused["lines"]) == ("quota", 10)
    assert paused["coverage"]["unjudged"] == {"not_asked": 2}
    assert stored(game, paused["project"])[0] is None

    assert "Not judged: 2 lines" in game.read("card.html")
    assert "The audit is paused. The account is out of credit" in game("status").stdout

    (game.folder / "agency.csv").unlink()
    card = game.json("resume")
    assert (card["lines"], card["agreement"]["ok_total"], judged(standin)) == (12, 9, 12)
    assert "Not judged" not in game.read("card.html")
    assert stored(game, card["project"])[0].card.lines == 12


def test_a_line_without_a_report_is_never_counted_as_clean(live_game, standin):
    deliver(live_game, standin, count=4)
    standin.intercept = lambda request: "refusal" if "Gate 2 is now open." in request.sources else None
    said = live_game(*AUDIT, "--labels", "label", expect=3).stdout
    assert "judged 3 lines with 15 words" in said and "caught: 2 of 2" in said
    assert "Not judged: 1 line, as the model refused." in said


def test_bad_input_is_refused_before_anything_is_spent(live_game, standin):
    game = live_game
    deliver(game, standin, count=2)
    for more, message in [
        (("--report", "agency.csv"), "End its name in .html"),
        (("--report", "agency.csv/card.html"), "Choose another --report"),
        (("--sample", 0), "--sample"),
        (("--model", "unknown"), "unknown"),
        (("lost.csv",), "lost.csv"),
    ]:
        assert message in game(*AUDIT, *more, expect=2).stderr
    assert "Name it with --locale" in game("audit", "agency.csv", expect=2).stderr

    game.write("both/a.csv", game.read("agency.csv"))
    game.write("both/b.csv", 'key,text,translation\na,"Open')
    assert "--partial" in game("audit", "both", "--locale", "de", expect=2).stderr
    assert standin.requests == []
    card = game.json("audit", "both", "--locale", "de", "--partial", expect=3)
    assert (card["lines"], card["coverage"]["unread_files"]) == (2, ["both/b.csv"])
