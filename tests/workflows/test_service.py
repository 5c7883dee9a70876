"""Batches that services start by name."""

import asyncio
import os
import subprocess
import sys
import threading
from uuid import uuid4

import pytest
from temporalio.api.common.v1 import Payload
from temporalio.client import WorkflowFailureError
from temporalio.common import RawValue

from activities import register_and_summarize
from tests.support.processes import ROOT, eventually_async


def request(engine, **changes):
    segments = [{"key": "a", "text": "Open the gate.", "speaker": "Guard"}]
    fields = {
        "project": engine.project,
        "source_locale": "en",
        "target_locales": ["de"],
        "segments": segments,
    }
    return fields | changes


async def translate(engine, *payload):
    return await engine.client.execute_workflow(
        "TranslateBatch", args=payload, id=str(uuid4()), task_queue=engine.task_queue
    )


async def test_both_examples_run_and_the_second_pays_nothing(engine, standin, temporal_address):
    outputs = []
    for name in ("plain_json.py", "typed.py"):
        command = [sys.executable, ROOT / "examples" / "service" / name, engine.project]
        env = os.environ | {"TEMPORAL_ADDRESS": temporal_address, "PYTHONPATH": str(ROOT)}
        outputs.append(
            await asyncio.to_thread(subprocess.check_output, command, env=env, text=True, timeout=90)
        )

    assert outputs[0] == outputs[1] and len(standin.requests) == 4
    assert [line.split()[1:3] for line in outputs[0].splitlines()] == [
        ["de", "translated"],
        ["fr", "translated"],
    ]
    assert outputs[0].count("{days}") == 2


async def test_a_request_answers_for_its_own_lines_and_removes_no_others(engine, monkeypatch):
    await translate(engine, request(engine))
    other = request(engine, segments=[{"key": "b", "text": "Shut it."}], target_locales=["pt_BR"])

    result = await translate(engine, other)

    assert (result["state"], result["total"], result["counts"]["translated"]) == ("finished", 1, 1)
    assert [(line["key"], line["locale"]) for line in result["lines"]] == [("b", "pt-BR")]
    assert await engine.value("SELECT count(*) FROM segments WHERE removed_at IS NULL") == 2
    monkeypatch.setattr(
        register_and_summarize, "MAX_PAYLOAD_BYTES", register_and_summarize.SUMMARY_BYTES + 10
    )
    cut = await translate(engine, other)
    assert (cut["truncated"], cut["lines"], cut["total"]) == (True, [], 1)


async def test_invalid_input_fails_the_workflow_with_its_cause(engine):
    twice = [{"key": "a", "text": "One"}, {"key": "a", "text": "Two"}]
    huge = [{"key": str(n), "text": "word " * 1_000} for n in range(210)]
    for payload, cause in [
        ((), "target_locales"),
        (("translate this",), "target_locales"),
        (({"batch_id": "seven"},), "batch_id"),
        (({"batch_id": 12345},), "no batch 12345"),
        ((request(engine, segments=[{"key": "a"}]),), "segments.0.text"),
        ((request(engine, segments=twice),), "same key"),
        ((request(engine, segments=huge),), "1 MB"),
        ((request(engine, target_locales=["xx-nowhere"]),), "xx-nowhere"),
        ((request(engine, budget_usd=-1),), "budget_usd"),
        ((request(engine, budget=5),), "budget"),
        ((request(engine, batch_id=1),), "batch_id"),
        ((request(engine, project="🎮" * 200),), "project"),
        ((request(engine, budget_usd="1e-99999"),), "could not be stored"),
        ((request(engine), "de"), "one JSON object"),
        ((b"\xff",), "one JSON object"),
    ]:
        with pytest.raises(WorkflowFailureError) as failure:
            await translate(engine, *payload)
        assert failure.value.cause.type == "InvalidRequest" and cause in failure.value.cause.message

    assert await engine.value("SELECT count(*) FROM projects") == 0


async def test_input_that_cannot_be_decoded_fails_the_workflow(engine):
    """JavaScript sends this for a string that was cut inside an emoji."""
    torn = Payload(metadata={"encoding": b"json/plain"}, data=b'{"project": "\\ud83d"}')

    for name, payload in [("TranslateBatch", RawValue(torn)), ("ReconcileDrafts", {"limit": 0})]:
        with pytest.raises(WorkflowFailureError) as failure:
            await engine.client.execute_workflow(name, payload, id=str(uuid4()), task_queue=engine.task_queue)
        assert "validation error" in failure.value.cause.message


async def test_a_terminated_request_still_answers_when_it_is_restarted_or_its_id_is_used_again(
    engine, standin
):
    await engine.pause_sweeps()
    release = threading.Event()
    standin.intercept = lambda request: release.wait(60) and None

    async def start(batches):
        handle = await engine.client.start_workflow(
            "TranslateBatch", request(engine), id=engine.project, task_queue=engine.task_queue
        )
        await eventually_async(lambda: engine.value("SELECT count(*) = :n FROM batches", n=batches))
        return handle

    for batches in (1, 2):
        await (await start(batches)).terminate()
    await engine.client.execute_workflow("ReconcileDrafts", id=str(uuid4()), task_queue=engine.task_queue)
    restarted = engine.client.get_workflow_handle(engine.project)
    await restarted.signal("resume", args=["more than", "it takes"])
    release.set()

    assert [line["state"] for line in (await restarted.result())["lines"]] == ["translated"]
