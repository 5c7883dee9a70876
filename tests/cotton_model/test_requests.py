"""What goes with a request: its workspace, its effort and its time."""

import asyncio
import threading
import time
import warnings

import pytest

import worker
from cotton.engine.settings import BatchSettings, Timing
from cotton.environment import Environment
from cotton.errors import InputError
from cotton_model.claude import Claude
from cotton_model.exchange import Reply, timeout_for
from cotton_services.register import priced
from tests.cotton_model.packs import request
from tests.support import standin as standin_module
from tests.support.engine import script
from tests.support.processes import DUMMY_KEY, eventually_async


@pytest.fixture
def workspaces(monkeypatch):
    """The workspace header of each request that the stand-in answers."""
    seen, respond = [], standin_module._Handler._respond

    def noting(handler, *args):
        seen.append(handler.headers.get("anthropic-workspace-id"))
        respond(handler, *args)

    monkeypatch.setattr(standin_module._Handler, "_respond", noting)
    return seen


async def test_the_workspace_goes_with_every_request(idle_engine, claude, workspaces, monkeypatch):
    await claude.send(request(), 10)
    assert workspaces.pop() is None
    account = idle_engine.environment().account
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", "wrkspc_1")
    assert idle_engine.environment().account == account, "a paused batch must find its worker"
    await idle_engine.start_worker()

    await idle_engine.context.claude.send(request(), 10)
    batch = await idle_engine.run(script(1), economy=True)

    assert batch.state == "finished" and set(workspaces) == {"wrkspc_1"}


def test_a_workspace_that_cannot_be_a_header_is_refused():
    with pytest.raises(InputError, match="ANTHROPIC_WORKSPACE_ID"):
        Claude(DUMMY_KEY, "http://127.0.0.1", "one\ntwo")


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"model": "claude-sonnet-4-6", "effort": "xhigh"}, "low, medium, high, max"),
        ({"model": "claude-opus-4-6", "effort": "xhigh"}, 'rejects effort = "xhigh"'),
        ({"judge_model": "claude-opus-4-5-20251101", "judge_effort": "max"}, "rejects judge_effort"),
    ],
)
def test_an_effort_that_the_model_rejects_is_refused(settings, said):
    with pytest.raises(InputError, match=said):
        priced(BatchSettings(**settings))


@pytest.mark.parametrize("model", ["claude-sonnet-4-6", "claude-sonnet-5-6", "claude-haiku-4-5"])
def test_an_effort_that_is_taken_or_never_sent_passes(model):
    assert model in priced(BatchSettings(model=model, effort="max", judge_effort="xhigh")).prices


def test_the_timeout_grows_with_the_room_for_the_reply():
    assert [timeout_for(tokens, Timing()) for tokens in (2_000, 20_000, 64_000)] == [300, 600, 1_920]


async def test_a_stall_longer_than_the_timeout_does_not_cost_the_reply(standin, claude):
    await claude.send(request(), 10)
    release = threading.Event()
    standin.intercept = lambda request: release.wait(60) and None
    call = asyncio.create_task(claude.send(request(), 1.5))
    await eventually_async(lambda: len(standin.requests) == 2, interval=0.01)

    release.set()
    # Holding the event loop is what a stopped process does to it.
    time.sleep(1.6)

    assert isinstance(await call, Reply)


async def test_a_command_shows_no_warning_of_either_sdk(temporal_address, claude):
    with warnings.catch_warnings(record=True) as shown:
        warnings.simplefilter("always")
        await worker.connect_worker(Environment(), temporal_address, metrics=False)
        for module in ("temporalio.worker._activity", "cotton.registration.planner"):
            warnings.warn_explicit(module, UserWarning, "file.py", 1, module=module)
        await claude.send(request(model="claude-opus-4-5"), 10)

    assert [str(w.message) for w in shown if w.category is not ResourceWarning] == [
        "cotton.registration.planner"
    ]
