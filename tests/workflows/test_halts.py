"""A programming error pauses its batch, and a server that is away does not."""

import psycopg
import pytest
import sqlalchemy as sa
from temporalio.exceptions import ApplicationError
from temporalio.service import RPCError, RPCStatusCode
from temporalio.testing import ActivityEnvironment

from activities import dispatch, finalize, lock_and_start, register_and_summarize
from activities.economy import exchange
from activities.packs import call
from activities.runtime.logs import RedactErrors
from cotton.client import Cotton
from cotton_services import pauses
from tests.support.engine import script
from tests.support.processes import eventually_async
from tests.support.standin_faults import invalid

PRIVATE = "The butler did it."


async def broken(*_, **__):
    raise KeyError(PRIVATE)


async def shown_pause(engine, batch, activity):
    async def shown():
        status = await Cotton(engine.client).batch(batch.workflow_id).status()
        return f"`{activity}` raised KeyError at " in status.advice and status

    status = await eventually_async(shown)
    assert (status.state, status.reason) == ("paused", "error") and "`resume`" in status.advice


async def test_an_error_in_each_activity_pauses_the_batch_until_it_is_resumed(engine, standin, monkeypatch):
    steps = [
        ("dispatch", dispatch, "fill_window"),
        ("lock_and_start", lock_and_start, "_stop"),
        ("generate", call, "claim"),
        ("finalize", finalize, "close_runs"),
        ("summarize", register_and_summarize.summary, "of_batch"),
    ]
    mended = [getattr(module, name) for _, module, name in steps]
    for _, module, name in steps:
        monkeypatch.setattr(module, name, broken)
    batch = await engine.start(script(2))

    for (activity, module, name), original in zip(steps, mended, strict=True):
        await shown_pause(engine, batch, activity)
        if activity != "summarize":
            # This is what a foreground command waits for.
            resting = await engine.rest(batch)
            assert (resting.state, resting.reason) == ("paused", "error") and activity in resting.error
        monkeypatch.setattr(module, name, original)
        await engine.workflow(batch).signal("resume")

    assert (await engine.workflow(batch).result())["counts"]["translated"] == 2
    assert len(standin.requests) == 2
    for workflow_id in [
        batch.workflow_id,
        *(row[0] for row in await engine.rows("SELECT workflow_id FROM runs")),
    ]:
        history = await engine.client.get_workflow_handle(workflow_id).fetch_history()
        stored = b"".join(event.SerializeToString() for event in history.events)
        assert PRIVATE.encode() not in stored and b"The gate" not in stored


async def test_a_failed_exchange_or_signal_pauses_and_a_broken_batch_can_be_cancelled(engine, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(exchange, "submit", broken)
        batch = await engine.start(script(1), economy=True)
        await shown_pause(engine, batch, "exchange")
        patch.setattr(pauses, "set_budget", broken)
        await engine.workflow(batch).signal("set_budget", {"budget_usd": 1})

        async def told():
            return "`set_budget` failed" in (await engine.workflow(batch).query("status"))["advice"]

        await eventually_async(told)
    monkeypatch.setattr(finalize, "close_runs", broken)

    await engine.workflow(batch).signal("resume")
    await shown_pause(engine, batch, "finalize")
    await engine.workflow(batch).cancel()

    assert (await engine.workflow(batch).result())["state"] == "cancelled"


def wrapped(error):
    return sa.exc.DBAPIError.instance(PRIVATE, None, error, psycopg.Error)


@pytest.mark.parametrize(
    ("error", "retried"),
    [
        (wrapped(psycopg.OperationalError(PRIVATE)), True),
        (wrapped(psycopg.errors.DeadlockDetected(PRIVATE)), True),
        (wrapped(psycopg.errors.ReadOnlySqlTransaction(PRIVATE)), True),
        (psycopg.errors.AdminShutdown(PRIVATE), True),
        (sa.exc.TimeoutError(PRIVATE), True),
        (RPCError(PRIVATE, RPCStatusCode.UNAVAILABLE, b""), True),
        (RPCError(PRIVATE, RPCStatusCode.INVALID_ARGUMENT, b""), False),
        (wrapped(psycopg.errors.ProgramLimitExceeded(PRIVATE)), False),
        (wrapped(psycopg.errors.UndefinedColumn(PRIVATE)), False),
        (AssertionError(PRIVATE), False),
    ],
)
async def test_only_a_server_that_is_away_is_retried_without_end(error, retried):
    class Failing:
        async def execute_activity(self, _):
            raise error

    with pytest.raises(ApplicationError) as raised:
        await ActivityEnvironment().run(RedactErrors(1).intercept_activity(Failing()).execute_activity, None)

    assert raised.value.non_retryable is not retried
    assert PRIVATE not in str(raised.value) and raised.value.__context__ is None


async def test_economy_results_that_cannot_be_read_are_shown(engine, standin):
    standin.batches.hold = True
    standin.batches.read_faults.extend(["html"] * 1_000)
    batch = await engine.start(script(1), economy=True)
    assert "cannot be read" in (await engine.until(batch, "running", "outage")).error
    standin.batches.read_faults.clear()
    await engine.until(batch, "running")

    standin.batches.read_faults.append(invalid("Unknown parameter."))

    assert "cannot be read" in (await engine.until(batch, "paused", "config")).error
