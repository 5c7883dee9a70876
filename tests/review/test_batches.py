"""Starting and steering batches, exports and the event feed, through the API."""

import asyncio
import socket

from cotton.contracts import SWEEP_WORKFLOW, SweepRequest
from cotton.temporal import connect
from cotton_services import register
from cotton_services.control import Control
from db.connection import execute
from review import guard
from tests.review.game import SCRIPT
from tests.support.processes import eventually_async
from tests.support.races import before_call

SEGMENTS = {"target_locales": ["fr"], "segments": [{"key": "door", "text": "The door is open."}]}


async def upload(site, script, name="script.csv", key=None, **fields):
    return await site.api.post(
        "/uploads",
        files={"script": (name, script)},
        data={"target_locales": ["de", "ja"], **fields},
        headers={"Idempotency-Key": key} if key else {},
    )


async def test_an_estimate_needs_no_key_and_registers_nothing(site):
    patched = SCRIPT.replace("I shall go", "I shall stay") + "new,A new line.,,,,,\n"
    estimate = (await upload(site, patched, dry_run=True)).json()["estimate"]

    assert (estimate["lines"], estimate["changes"]["added"], estimate["changes"]["changed"]) == (4, 1, 1)
    assert estimate["cost_usd"] > 0
    refusal = await upload(site, patched)
    assert refusal.status_code == 422 and "ANTHROPIC_API_KEY" in refusal.json()["detail"]
    assert await site.names(key="new") == []
    assert len(await site.get("/batches")) == 1


async def test_a_repeated_key_returns_the_first_batch_and_never_an_older_script(site, keyed):
    monday, tuesday = SCRIPT.replace("shall go", "shall stay"), SCRIPT.replace("shall go", "shall wait")
    twins = await asyncio.gather(*(upload(site, monday, key="monday") for _ in range(2)))
    await upload(site, tuesday, key="tuesday")
    late = await upload(site, monday, key="monday")

    assert sorted(answer.status_code for answer in twins) == [200, 202]
    assert len({answer.json()["batch"]["id"] for answer in (*twins, late)}) == 1
    assert (await site.line("leave"))["source"] == "Then I shall wait."
    assert (await upload(site, tuesday, key="tuesday")).status_code == 200


async def test_a_batch_for_the_stored_script_never_undoes_an_upload_under_way(site, keyed, monkeypatch):
    async def overtake():
        assert (await upload(site, SCRIPT.replace("shall go", "shall stay"))).status_code == 202

    before_call(monkeypatch, register, "lock", overtake)

    assert (await site.api.post("/batches", json={"target_locales": ["fr"]})).status_code == 202
    assert (await site.line("leave", "fr"))["source"] == "Then I shall stay."


async def test_with_temporal_down_a_batch_is_accepted_and_the_sweep_starts_it(site):
    await site.engine.pause_sweeps()
    await site.engine.start_worker()
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        away = await connect(f"127.0.0.1:{unanswered.getsockname()[1]}", lazy=True)
        site.app.state.control = Control(site.engine.database, away, site.engine.task_queue)
        answer = await site.api.post("/batches", json=SEGMENTS)
    assert (answer.status_code, answer.json()["started"]) == (202, False)
    assert (await site.line("door", "fr"))["state"] == "pending"

    queue = site.engine.task_queue
    await site.engine.client.execute_workflow(SWEEP_WORKFLOW, SweepRequest(), id=queue, task_queue=queue)
    await eventually_async(lambda: site.names(key="door", state="translated"))


async def test_a_batch_is_paused_resumed_with_a_new_budget_and_cancelled(site, keyed):
    batch = (await site.api.post("/batches", json={"target_locales": ["fr"], "budget_usd": 1})).json()[
        "batch"
    ]
    path = f"/batches/{batch['id']}"
    assert (batch["lines"], batch["done"], batch["budget_usd"]) == (6, 0, 1)

    paused = (await site.api.post(f"{path}/pause")).json()
    assert paused["state"] == "paused" and "resume" in paused["advice"]
    resumed = (await site.api.post(f"{path}/resume", json={"budget_usd": 2.5})).json()["batch"]
    assert (resumed["state"], resumed["budget_usd"]) == ("running", 2.5)
    nothing = (await site.api.post(f"{path}/resume", json={"budget_usd": "1e-99999"})).json()["batch"]
    assert nothing["budget_usd"] == 0
    assert (await site.api.post(f"{path}/cancel")).json()["state"] == "cancelled"
    assert (await site.api.post(f"{path}/resume")).status_code == 409


async def test_a_bad_upload_is_refused_with_its_cause(site, keyed, monkeypatch):
    for name, script, cause in (
        ("../outside.csv", SCRIPT, "relative path"),
        ("script.csv", "key,text\na,One\na,Two\n", "row 3"),
        ("script.csv", b"key,text\na,\xff\n", "script.csv"),
        ("script.csv", "key,text\na,x\0y\n", "NUL"),
        ("script.exe", SCRIPT, "script.exe"),
    ):
        answer = await upload(site, script, name)
        assert answer.status_code == 422 and cause in answer.json()["detail"], answer.text

    async def endless():
        yield b'--x\r\nContent-Disposition: form-data; name="script"; filename="a.csv"\r\n\r\n'
        while True:
            yield b"x" * 100_000

    monkeypatch.setattr(guard, "MAX_UPLOAD_BYTES", 1_000_000)
    undeclared = {"content": endless(), "headers": {"Content-Type": "multipart/form-data; boundary=x"}}
    for answer in (await upload(site, b"x" * 2_000_000), await site.api.post("/uploads", **undeclared)):
        assert answer.status_code == 413 and "1 MB" in answer.json()["detail"]
    assert len(await site.get("/batches")) == 1


async def test_an_export_holds_finished_lines_or_only_approved_ones(site):
    await site.decide(await site.line("leave"), "approve")
    asked = {"file": "script.csv", "locale": "de"}
    finished = await site.api.get("/export", params=asked)
    approved = await site.api.get("/export", params=asked | {"approved_only": True})

    assert finished.headers["content-disposition"].startswith("attachment")
    assert "Willkommen" in finished.text and "Leuchtfeuer" not in finished.text
    assert "Dann gehe ich." in approved.text and "Willkommen" not in approved.text


async def test_the_feed_never_skips_an_event_that_commits_late(site):
    """The event with the lowest id commits after a reader has passed all the others."""
    [late] = await site.engine.rows(
        """DELETE FROM events WHERE id = (SELECT min(id) FROM events WHERE type = 'translation.completed')
           RETURNING id, project_id, run_id, type, turn"""
    )
    async with site.engine.database.begin() as slow:
        statement = "INSERT INTO events (id, project_id, run_id, type, turn)"
        await execute(slow, f"{statement} VALUES (:id, :project_id, :run_id, :type, :turn)", **late._asdict())
        readers = await asyncio.gather(*(site.get("/events", limit=5) for _ in range(3)))
        assert readers[0] == readers[1] == readers[2]
        rest = await site.get("/events", cursor=readers[0]["cursor"])
        assert await site.get("/events", cursor=rest["cursor"]) == {"events": [], "cursor": rest["cursor"]}
    last = await site.get("/events", cursor=rest["cursor"])

    events = [*readers[0]["events"], *rest["events"], *last["events"]]
    assert len(last["events"]) == 1
    assert [event["position"] for event in events] == list(range(1, 17))
    assert sorted(f"{e['key']}/{e['locale']}" for e in events) == sorted(await site.names(state="translated"))
