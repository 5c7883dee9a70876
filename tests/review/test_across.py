"""Warnings in a project: the judge is told, and the reviewer sees those across lines as they come and go."""

import pytest

from cotton.checkout.sources import Guidance
from cotton.entries import Entry
from cotton.guidance.cast import CastEntry
from cotton_services import across
from tests.review.game import path_of

WOLF = "Der Wolf schläft am Feuer ein."
GERMAN = {
    "Have you got the map?": "Hast du die Karte?",
    "You look tired.": "Du siehst müde aus.",
    "Can you carry your own pack?": "Können Sie Ihren Rucksack tragen?",
    "The wolf falls asleep by the fire.": WOLF,
    "Your shield cracks under the blow.": WOLF,
    "The bridge is closed.": "Die Brücke ist \u200bgesperrt.",
}
SCRIPT = [
    Entry(f"x{n}", text, speaker="Bram" * (n < 3), listener="Ilse" * (n < 3), scene="camp")
    for n, text in enumerate(GERMAN)
]


@pytest.fixture
async def camp(site, standin):
    standin.translate = lambda line, task: GERMAN[line["source"]]
    await site.engine.start_worker()
    return site


async def warned(site):
    lines = (await site.get("/lines", file="camp", findings=True))["lines"]
    return {line["key"]: [finding["check"] for finding in line["findings"]] for line in lines}


@pytest.mark.parametrize("few", [300, 0], ids=["related lines", "whole locale"])
async def test_warnings_reach_judge_and_reviewer_and_follow_decisions(camp, standin, monkeypatch, few):
    monkeypatch.setattr(across, "_FEW", few)
    await camp.engine.run(SCRIPT, file="camp")

    [request] = standin.asked("judge")
    told = [" ".join(line.get("warnings", ())) for line in request.task["lines"]]
    assert told[0] == told[1] == told[3] == ""
    assert "`Sie` is formal" in told[2] and "`x3`" in told[4] and "U+200B" in told[5]
    assert await warned(camp) == {"x2": ["address"], "x4": ["same_text"], "x5": ["invisible"]}
    line = await camp.line("x2")
    checked = await camp.api.post(f"{path_of(line)}/checks", json={"text": line["translation"]})
    assert [finding["check"] for finding in checked.json()["findings"]] == ["address"]

    # An edit of one line ends another's warning, and can start a third's.
    await camp.decide(await camp.line("x3"), "approve", text="Der Wolf döst am Feuer.")
    edit = await camp.decide(await camp.line("x1"), "approve", text="Wie müde Sie aussehen.")
    assert await warned(camp) == {"x0": ["address"], "x5": ["invisible"]}
    await camp.decide(await camp.line("x1"), "undo", decision=edit["id"])
    assert await warned(camp) == {"x2": ["address"], "x5": ["invisible"]}

    await camp.decide(await camp.line("x2"), "waive", waive={"address": "He is mocking her"})
    assert await warned(camp) == {"x5": ["invisible"]}
    await camp.decide(await camp.line("x2"), "withdraw", checks=["address"])
    assert await warned(camp) == {"x2": ["address"], "x5": ["invisible"]}


async def test_the_cast_sheet_decides_the_form_of_address(camp, standin):
    cast = (CastEntry("Bram", listener="Ilse", locale="de", address="Sie"),)
    await camp.engine.run(SCRIPT[:3], file="camp", guidance=Guidance(cast=cast))

    [request] = standin.asked("judge")
    assert ["cast sheet" in str(line.get("warnings")) for line in request.task["lines"]] == [
        True,
        True,
        False,
    ]
    assert await warned(camp) == {"x0": ["address"], "x1": ["address"]}
