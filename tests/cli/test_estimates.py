"""A dry run learns from what the project has paid."""

import pytest


def test_after_one_run_the_estimate_is_close_to_the_next_bill(live_game, standin, project):
    game, standin.thinking_tokens = live_game, 1_200
    standin.translate = lambda line, task: line["source"].replace(
        "Gate", "Neu" if "critique" in line else "Tor"
    )
    standin.judge = lambda line, task: (
        {"gates": {"meaning": False}}
        if line["translation"].startswith("Tor") and int(line["key"]) % 3 == 0
        else {}
    )
    game.script(**{str(n): f"Gate {n}" for n in range(60)})
    game.configure(project=project)
    assumed = game.json("translate", "--dry-run")["cost_usd"]
    paid = game.json("translate")["cost_usd"]

    learned = game.json("translate", "--redo", "--dry-run")["cost_usd"]

    assert assumed < 0.6 * paid
    assert learned == pytest.approx(paid, rel=0.15)
