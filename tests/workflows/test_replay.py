"""Recorded histories must replay, or workflows that are running would not survive an upgrade.

To add a history, set COTTON_TEST_RECORD=1 and run this file. Those that exist are never rewritten.
"""

import gzip
import os
import re
import socket
from pathlib import Path

import pytest
from temporalio import workflow
from temporalio.client import WorkflowHistory
from temporalio.worker import Replayer, UnsandboxedWorkflowRunner

import worker
from cotton.payloads import BatchInput
from cotton.temporal import CONVERTER
from tests.support.engine import script
from tests.support.processes import eventually_async
from workflows.batch import TranslateBatch
from workflows.segment import TranslateSegment

FOLDER = Path(__file__).parent / "histories"


def recorded(name):
    return WorkflowHistory.from_json(
        name, gzip.decompress((FOLDER / f"{name}.json.gz").read_bytes()).decode()
    )


def anonymous(history):
    """Its JSON, without the recording machine's name and paths."""
    text = history.to_json().replace(f"@{socket.gethostname()}", "@host")
    return re.sub(r'"stackTrace": "(?:[^"\\]|\\.)*"', '"stackTrace": ""', text)


async def replay(history):
    runner = UnsandboxedWorkflowRunner()
    replayer = Replayer(workflows=worker.WORKFLOWS, data_converter=CONVERTER, workflow_runner=runner)
    await replayer.replay_workflow(history)


async def replay_and_record(name, handle):
    history = await handle.fetch_history()
    await replay(history)
    path = FOLDER / f"{name}.json.gz"
    if os.environ.get("COTTON_TEST_RECORD") and not path.exists():
        path.write_bytes(gzip.compress(anonymous(history).encode(), mtime=0))


@pytest.mark.parametrize("name", sorted(path.name.split(".")[0] for path in FOLDER.glob("*.json.gz")))
async def test_a_recorded_history_replays(name):
    await replay(recorded(name))


@pytest.mark.parametrize(
    ("name", "definition", "method"),
    [("line-pass", TranslateSegment, "_finalize"), ("batch-continue", TranslateBatch, "_commit_signals")],
)
async def test_an_incompatible_change_fails_the_replay(monkeypatch, name, definition, method):
    original = getattr(definition, method)

    async def with_a_timer(*args):
        await workflow.sleep(1)
        return await original(*args)

    monkeypatch.setattr(definition, method, with_a_timer)
    with pytest.raises(workflow.NondeterminismError):
        await replay(recorded(name))


async def test_fresh_histories_replay(engine, standin):
    """One batch passes, retries, pauses, resumes and continues as new."""
    standin.judge = lambda line, task: {"gates": {"meaning": len(standin.asked("judge")) > 1}}
    standin.fail_next("server_error", "rate_limit", "no_credit")
    batch = await engine.register(script(1))
    client, queue = engine.client, engine.task_queue
    first = await client.start_workflow(
        "TranslateBatch", BatchInput(batch.id, cycles=2), id=batch.workflow_id, task_queue=queue
    )
    await engine.until(batch, "paused", "quota")
    line = client.get_workflow_handle(await engine.value("SELECT workflow_id FROM runs"))

    async def parked():
        return (await line.query("status"))["state"] == "needs_credential"

    await eventually_async(parked)
    await engine.workflow(batch).signal("resume")
    await first.result()

    segments = [{"key": key, "text": "Open the gate."} for key in "ab"]
    request = {
        "project": engine.project,
        "source_locale": "en",
        "target_locales": ["fr"],
        "segments": segments,
    }
    service = await client.start_workflow(
        "TranslateBatch", request | {"budget_usd": 0}, id=engine.project, task_queue=queue
    )

    async def out_of_money():
        return (await service.query("status"))["reason"] == "budget"

    await eventually_async(out_of_money)
    await service.signal("pause")
    await service.signal("set_budget", {"budget_usd": 1})
    await service.signal("resume")
    await service.result()
    sweep = await client.start_workflow("ReconcileDrafts", id=f"{engine.project}-sweep", task_queue=queue)
    await sweep.result()

    leader, follower = await engine.rows("SELECT workflow_id FROM runs WHERE locale = 'fr' ORDER BY id")
    handles = {
        "line-retry-pause-resume-due": line,
        "line-pass-due": client.get_workflow_handle(leader[0]),
        "line-follow": client.get_workflow_handle(follower[0]),
        "batch-continue": client.get_workflow_handle(first.id, run_id=first.result_run_id),
        "batch-continued": engine.workflow(batch),
        "batch-service-local-cycles": service,
        "sweep": sweep,
    }
    for name, handle in handles.items():
        await replay_and_record(name, handle)
    continued = await handles["batch-continue"].describe()
    assert continued.status.name == "CONTINUED_AS_NEW"
