"""The judge benchmark's arithmetic, with a scripted judge that says nothing about a real one."""

import json

import pytest

from benchmarks import judge

FULL = ("--verdicts", "full")


def test_counts_are_pooled_for_each_pack_size(live_game, standin, capsys):
    for name, labels in (("a.en-de.x.csv", "major ok minor major"), ("b.en-fr.x.csv", "ok major ok")):
        rows = [f"k{n},Gate {n} is open.,Text {n},{label},secret" for n, label in enumerate(labels.split())]
        live_game.write(f"labelled/{name}", "\n".join(["key,text,translation,label,category", *rows]))
    # It faults each line that comes alone, and in a pack only the first.
    standin.judge = lambda line, task: {"gates": {"meaning": line["id"] != "1"}}

    judge.main([str(live_game.folder / "labelled"), "--budget", "1", "--pack-sizes", "1,4", "--json", *FULL])

    result = json.loads(capsys.readouterr().out)
    names = ("major_caught", "major_total", "false_alarms", "ok_total")
    found = {(row["pack_size"], row["pair"]): [row["agreement"][n] for n in names] for row in result["rows"]}
    assert found == {
        (1, "en-de"): [2, 2, 1, 1],
        (1, "en-fr"): [1, 1, 2, 2],
        (1, "all"): [3, 3, 3, 3],
        (4, "en-de"): [1, 2, 0, 1],
        (4, "en-fr"): [0, 1, 1, 2],
        (4, "all"): [1, 3, 1, 3],
    }
    assert sum(result["cost_usd"].values()) == pytest.approx(float(standin.billed_usd))
    assert not any(word in json.dumps(one.task) for one in standin.requests for word in ("major", "secret"))


def test_the_two_forms_of_verdict_are_compared(live_game, standin, capsys):
    live_game.write(
        "labelled/a.en-de.x.csv", "key,text,translation,label\na,Go.,Geh.,ok\nb,Stay.,Lauf.,major"
    )
    standin.judge = lambda line, task: {"gates": {"meaning": False}} if line["key"] == "b" else {}

    judge.main([str(live_game.folder / "labelled"), "--budget", "1", "--pack-sizes", "10", "--json"])

    result = json.loads(capsys.readouterr().out)
    pooled = [row for row in result["rows"] if row["pair"] == "all"]
    assert [(row["verdict"], row["agreement"]["major_caught"]) for row in pooled] == [
        ("short", 1),
        ("full", 1),
    ]
    assert [request.allows_short for request in standin.requests] == [True, False]
    assert list(result["cost_usd"]) == ["pack10-short", "pack10-full"]
