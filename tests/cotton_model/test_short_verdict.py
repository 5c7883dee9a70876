"""The judge's short answer for a clean line."""

import json

import pytest

from cotton.engine.settings import Rubric
from cotton.engine.verdict import decide
from cotton_model.replies import read_message
from tests.cotton_model.packs import request
from tests.support import standin_rules
from tests.support.standin import PASSING

FINDING = {"quote": "Tor", "explanation": "Wrong.", "category": "accuracy", "severity": "minor"}


def verdict_on(item):
    text = json.dumps({"lines": [item | {"id": "1"}]})
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"usage": usage, "stop_reason": "end_turn", "content": [{"type": "text", "text": text}]}
    report = read_message(message, "judge", 1).reports.get(0)
    return report and decide(report, Rubric())


@pytest.mark.parametrize(
    ("item", "passed", "score"),
    [
        ({"findings": [], "score": 9}, True, 9),
        ({"findings": [], "score": 8}, True, 8),
        ({"findings": [], "score": 7}, False, 7),
        ({"findings": [], **PASSING}, True, 9),
        ({"findings": [], "score": 10, **PASSING, "gates": PASSING["gates"] | {"meaning": False}}, False, 0),
    ],
)
def test_code_decides_on_either_form(item, passed, score):
    verdict = verdict_on(item)
    assert (verdict.passed, verdict.score) == (passed, score)


@pytest.mark.parametrize(
    "item",
    [
        {"findings": []},
        {"score": 9},
        {"findings": [FINDING], "score": 9},
        {"findings": ["It is wrong."], "score": 9},
        {"findings": [], "score": 9, "gates": {"meaning": False}},
        {"findings": [], "score": 9, "scores": {"accuracy": 2}},
        *({"findings": [], "score": bad} for bad in (11, -1, "9", True, None, float("nan"))),
    ],
)
def test_anything_else_is_no_answer(item):
    assert verdict_on(item) is None


@pytest.mark.parametrize("form", ["short", "full"])
def test_only_the_short_form_is_offered_it(form):
    built = request("judge", verdict=form)
    offered = [
        '"score"' in text
        for text in (built.params["system"][0]["text"], json.dumps(built.params["output_config"]))
    ]
    assert offered == [form == "short"] * 2
    assert built.prompt_version.endswith("-short") == (form == "short")
    assert standin_rules.objection(built.params) is None
