"""The outcome table of a line's workflow."""

from decimal import Decimal

import pytest

from cotton.checkout.sources import Guidance
from cotton.entries import Entry
from cotton.guidance.terms import Term
from tests.support.engine import script
from tests.support.standin import PASSING

TENS = dict.fromkeys(["accuracy", "fluency", "voice", "terminology"], 10)


def marks(score):
    return {"scores": dict.fromkeys(TENS, score)}


def numbered(standin):
    """Makes each turn's candidate recognisable: "Fassung 1", "Fassung 2"..."""
    standin.translate = lambda line, task: f"Fassung {len(standin.asked('translate'))}"


async def test_a_line_passes_through_four_activities_and_a_repeat_calls_nothing(engine, standin):
    batch = await engine.run(script(3))

    assert batch.state == "finished"
    assert {(x.state, x.origin, x.score, x.turns) for x in (await engine.lines()).values()} == {
        ("translated", "machine", 9, 1)
    }
    assert batch.spent_usd == standin.billed_usd == await engine.value("SELECT sum(cost_usd) FROM runs")
    log = await engine.rows("SELECT DISTINCT from_state, to_state FROM state_log ORDER BY 1")
    assert log == [("draft", "translated"), ("pending", "draft")]
    assert await engine.value("SELECT count(DISTINCT prompt_version) FROM calls") == 2
    for (workflow_id,) in await engine.rows("SELECT workflow_id FROM runs"):
        handle = engine.client.get_workflow_handle(workflow_id)
        assert (await handle.result())["state"] == "translated"
        events = (await handle.fetch_history()).events
        recorded = b"".join(event.SerializeToString() for event in events)
        assert all(f'"{n}"'.encode() in recorded for n in ("lock_and_start", "generate", "judge", "finalize"))
        assert b"gate of line" not in recorded and b"dummy-key" not in recorded

    assert (await engine.run(script(3))).state == "finished"
    assert len(standin.requests) == 2


async def test_perfect_scores_with_a_failed_gate_give_zero_and_the_retry_carries_the_critique(
    engine, standin
):
    numbered(standin)
    findings = [
        {"quote": quote, "explanation": "It says shut.", "category": "accuracy", "severity": "major"}
        for quote in ("Fassung", "never written")
    ]
    failing = {"gates": {"meaning": False}, "scores": TENS, "findings": findings}
    standin.judge = lambda line, task: failing if line["translation"] == "Fassung 1" else {}
    terms = (Term("gate", "de", ("Tor",)), Term("dragon", "de", ("Drache",)))

    await engine.run([Entry("a", "The gate is open.")], guidance=Guidance(terms))

    assert await engine.rows("SELECT passed, score FROM judgments ORDER BY turn") == [(False, 0), (True, 9)]
    assert await engine.rows("SELECT verified FROM citations ORDER BY position") == [(True,), (False,)]
    [retry] = standin.asked("translate")[1].lines
    assert retry["previous"] == "Fassung 1" and "It says shut." in str(retry["critique"])
    glossaries = [request.task["glossary"] for request in standin.requests]
    assert glossaries == [glossaries[0]] * 4 and "Tor" in str(glossaries) and "Drache" not in str(glossaries)
    assert (await engine.lines())["a"].text == "Fassung 2"


@pytest.mark.parametrize(
    ("settings", "reason"),
    [({}, "max_turns"), ({"line_budget_usd": Decimal("0.035"), "max_turns": 9}, "cost_ceiling")],
)
async def test_a_ceiling_keeps_the_best_candidate_and_emits_no_completion(engine, standin, settings, reason):
    numbered(standin)
    standin.thinking_tokens = 500
    standin.judge = lambda line, task: marks({"Fassung 2": 7}.get(line["translation"], 5))

    await engine.run([Entry("a", "The gate is open.")], **settings)

    line = (await engine.lines())["a"]
    assert (line.state, line.reason, line.text, line.score, line.turns) == (
        "needs_review",
        reason,
        "Fassung 2",
        7,
        3,
    )
    assert await engine.rows("SELECT DISTINCT type FROM events") == [("translation.generated",)]


async def test_a_failed_check_costs_no_judge_call_and_only_the_failed_line_goes_again(engine, standin):
    standin.translate = lambda line, task: "Hallo {name}" if "critique" in line else "Hallo"

    await engine.run([Entry("a", "Hello {name}"), Entry("b", "Hello")])

    assert [request.sources for request in standin.asked("translate")] == [
        ["Hello {name}", "Hello"],
        ["Hello {name}"],
    ]
    assert "{name}" in str(standin.asked("translate")[1].lines[0]["critique"])
    assert sum(len(request.lines) for request in standin.asked("judge")) == 2
    assert await engine.states() == {"translated": 2}
    assert await engine.value("SELECT count(*) FROM events WHERE type = 'translation.completed'") == 2


async def test_missing_extra_and_reordered_ids_land_nothing_on_the_wrong_line(engine, standin):
    standin.translate = lambda line, task: f"DE {line['source']}"
    standin.fail_next("missing_id", "missing_id", "extra_id", "reordered_ids", "duplicate_id")

    await engine.run(script(6))

    assert all(
        x.text == f"DE {x.source}" and x.state == "translated" for x in (await engine.lines()).values()
    )
    assert [len(request.lines) for request in standin.asked("translate")] == [6, 1]


async def test_a_pack_is_split_until_each_line_at_fault_stands_alone(engine, standin):
    faults = {"line2": "refusal", "line5": "bad_request", "line7": "max_tokens", "line8": "prose"}
    standin.intercept = lambda r: next((faults[x["key"]] for x in r.lines if x["key"] in faults), None)

    batch = await engine.run(script(8))

    reasons = {key: line.reason for key, line in (await engine.lines()).items() if line.state != "translated"}
    assert reasons == {"line2": "refused", "line5": "rejected", "line7": "bad_reply", "line8": "bad_reply"}
    assert batch.spent_usd == standin.billed_usd == await engine.value("SELECT sum(cost_usd) FROM shares")
    asked = len(standin.requests)
    await engine.run(script(8))
    assert len(standin.requests) == asked


async def test_packs_are_full_in_script_order_and_one_call_warms_each_prefix(engine, standin):
    standin.latency = 0.2
    await engine.start_worker()

    await engine.run(script(24, scene_size=8), pack_size=8, judge_pack_size=4)

    packs = sorted([int(x["key"][4:]) for x in request.lines] for request in standin.asked("translate"))
    assert packs == [list(range(first, first + 8)) for first in (1, 9, 17)]
    assert [len(request.lines) for request in standin.asked("judge")] == [4] * 6
    assert sum(request.usage["cache_creation_input_tokens"] > 0 for request in standin.requests) == 2
    uneven = """SELECT count(*) FROM calls c
                WHERE cost_usd <> (SELECT sum(cost_usd) FROM shares WHERE call_id = c.id)"""
    assert await engine.value(uneven) == 0


JAPANESE = [Entry("a", "門が開いている。"), Entry("b", "早く来て！")]
ENGLISH = {"門が開いている。": "The gate is open.", "早く来て！": "Come quickly!"}


@pytest.mark.parametrize("locales", [("de", "fr"), ("de", "en-US", "fr")])
async def test_a_pivot_is_made_once_and_the_judge_sees_the_original(engine, standin, locales):
    standin.translate = lambda line, task: ENGLISH.get(line["source"]) or f"Via {line['source']}"

    await engine.run(JAPANESE, locales, source="ja", pivot="en-US")

    routes = sorted((r.task["source_locale"], r.task["target_locale"]) for r in standin.asked("translate"))
    assert routes == [("en-US", "de"), ("en-US", "fr"), ("ja", "en-US")]
    assert all(request.sources == list(ENGLISH) for request in standin.asked("judge"))
    line = (await engine.lines("fr"))["a"]
    assert (line.text, line.pivot_locale, line.made_from) == ("Via The gate is open.", "en-US", line.inputs)


async def test_no_usable_pivot_sends_every_locale_to_review_and_is_tried_once(engine, standin):
    standin.intercept = lambda request: "refusal"

    await engine.run(JAPANESE[:1], ("de", "fr"), source="ja", pivot="en-US")

    assert await engine.rows("SELECT DISTINCT state, reason FROM lines") == [("needs_review", "pivot_failed")]
    assert len(standin.requests) == 1


async def test_pseudo_finds_overflow_with_no_call_score_or_completion(engine, standin):
    entries = [Entry("a", "Hello {name}"), Entry("b", "Speed limit", max_length=11)]

    await engine.run(entries, model="pseudo")

    lines = await engine.lines()
    assert (lines["a"].state, lines["a"].origin, lines["a"].score) == ("translated", "pseudo", None)
    assert "{name}" in lines["a"].text and lines["b"].state == "needs_review"
    assert not standin.requests
    assert await engine.value("SELECT count(*) FROM events WHERE type = 'translation.completed'") == 0


@pytest.mark.parametrize("form", ["short", "full"])
async def test_either_form_of_verdict_is_stored_with_every_gate_and_score(engine, standin, form):
    await engine.run(script(1), verdict=form)

    assert standin.asked("judge")[0].allows_short == (form == "short")
    assert await engine.rows("SELECT gates, scores FROM judgments") == [(PASSING["gates"], PASSING["scores"])]
