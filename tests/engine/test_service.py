"""Batches that services start by name."""

import asyncio
import os
import subprocess
import sys
from uuid import uuid4

import pytest
from temporalio.client import WorkflowFailureError

from activities import service
from tests.support.processes import ROOT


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
        "TranslateBatch", *payload, id=str(uuid4()), task_queue=engine.task_queue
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
    monkeypatch.setattr(service, "MAX_PAYLOAD_BYTES", service.SUMMARY_BYTES + 10)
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
    ]:
        with pytest.raises(WorkflowFailureError) as failure:
            await translate(engine, *payload)
        assert failure.value.cause.type == "InvalidRequest" and cause in failure.value.cause.message

    assert await engine.value("SELECT count(*) FROM projects") == 0
