"""Wires settings, database and model client into a Temporal worker."""

import asyncio
import logging
import signal
import sys
import time
import warnings
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import timedelta
from importlib.metadata import version
from typing import Any
from uuid import uuid4

from sqlalchemy.exc import OperationalError
from temporalio.api.enums.v1 import IndexedValueType
from temporalio.api.operatorservice.v1 import AddSearchAttributesRequest
from temporalio.client import Client
from temporalio.runtime import (
    LogForwardingConfig,
    LoggingConfig,
    PrometheusConfig,
    Runtime,
    TelemetryConfig,
    TelemetryFilter,
)
from temporalio.service import RPCError
from temporalio.worker import PollerBehaviorSimpleMaximum, UnsandboxedWorkflowRunner, Worker

from activities.queues import on_model_queue, on_workflow_queue
from activities.runtime.context import Context
from activities.runtime.lanes import MOST_HELD
from activities.runtime.logs import RedactErrors, log_json_lines
from cotton.checks import language
from cotton.cores import one_core_when_crowded
from cotton.engine.window import MAX_FINISHING
from cotton.environment import Environment
from cotton.errors import CottonError, InputError
from cotton.loop import run
from cotton.temporal import SEARCH_ATTRIBUTES, connect
from cotton_services.ownership import claim_queue, record_claim
from cotton_services.task_queues import model_queues
from db.connection import UNREACHABLE, Database, open_database, spare_pool
from db.engine import workers
from db.engine.identity import database_mark
from workflows.batch import TranslateBatch
from workflows.inquiry import AskQuestions
from workflows.reconcile import ReconcileDrafts, ensure_schedule
from workflows.segment import TranslateSegment

log = logging.getLogger("worker")

WORKFLOWS = [TranslateSegment, TranslateBatch, ReconcileDrafts, AskQuestions]
# How long calls in flight may take to finish once the worker is told to stop.
DRAIN = timedelta(minutes=2)
FOREGROUND_DRAIN = timedelta(seconds=5)
SET_UP_SECONDS = 15
# With a slot free for each, lines start eagerly, which spares the server a trip through its queue.
WORKFLOW_SLOTS = MAX_FINISHING + MOST_HELD + 40
TUNING: dict[str, Any] = {
    # The sandbox costs about a third of a line's time. Replay tests guard determinism instead.
    "workflow_runner": UnsandboxedWorkflowRunner(),
    # This runs workflows on the event loop, which saves a change of thread at every step. It turns off
    # the deadlock timer, which takes a stalled machine for a faulty workflow.
    "debug_mode": True,
    "max_concurrent_workflow_tasks": WORKFLOW_SLOTS,
    # Lines that wait for their project's registration must leave some for other projects.
    "max_concurrent_local_activities": WORKFLOW_SLOTS,
    # By default a single poller takes the first tasks of a whole burst of requests.
    "workflow_task_poller_behavior": PollerBehaviorSimpleMaximum(10),
    "nonsticky_to_sticky_poll_ratio": 0.5,
    "sticky_queue_schedule_to_start_timeout": timedelta(seconds=2),
}


def workflow_worker(context: Context, drain: timedelta, build_id: str | None = None) -> Worker:
    return Worker(
        context.client,
        task_queue=context.task_queue,
        workflows=WORKFLOWS,
        activities=on_workflow_queue(context),
        graceful_shutdown_timeout=drain,
        interceptors=[RedactErrors()],
        build_id=build_id,
        **TUNING,
    )


def model_worker(context: Context, task_queue: str, drain: timedelta, build_id: str | None = None) -> Worker:
    return Worker(
        context.client,
        task_queue=task_queue,
        activities=on_model_queue(context),
        max_concurrent_activities=500,
        graceful_shutdown_timeout=drain,
        # A second try might pay for a second call.
        interceptors=[RedactErrors(tries=1)],
        build_id=build_id,
    )


@asynccontextmanager
async def running(
    env: Environment, database: Database, client: Client, batch_ids: Sequence[int] | None = None
) -> AsyncIterator[Context]:
    """Runs a worker for the duration. With `batch_ids`, it spends on those batches alone."""
    drain = DRAIN if batch_ids is None else FOREGROUND_DRAIN
    # Without one the SDK hashes every module, which would keep each command waiting for half a second.
    build_id = None if batch_ids is None else f"cotton-{version('cotton-l10n')}"
    queues = model_queues(env.task_queue, env.account, batch_ids) if env.account else []
    async with AsyncExitStack() as stack:
        claude = None
        if env.api_key and queues:
            # The SDK takes most of a second to import, which a run without a key can save.
            from cotton_model.claude import Claude

            claude = Claude(env.api_key.get_secret_value(), env.base_url, env.workspace_id)
            stack.push_async_callback(claude.close)
        if batch_ids is None and not language.detector():
            log.warning("The check wrong_language does not run in this worker. %s", language.NO_DETECTOR)
        searchable = await _ensure_search_attributes(client)
        lease_database = spare_pool(database, 3)
        stack.push_async_callback(lease_database.dispose)
        context = Context(database, lease_database, client, env.task_queue, env.account, claude, searchable)
        stack.push_async_callback(context.ledger.close)
        async with database.begin() as conn:
            mark = await database_mark(conn)
        try:
            await claim_queue(client, env.task_queue, mark)
            await ensure_schedule(client, env.task_queue)
        except RPCError as error:
            remedy = "Check TEMPORAL_NAMESPACE and TEMPORAL_API_KEY."
            raise CottonError(
                f"Temporal turned the worker down ({error.message.rstrip('.')}). {remedy}"
            ) from None
        await stack.enter_async_context(_every(SET_UP_SECONDS, lambda: _set_up_again(context, mark)))
        presence = await stack.enter_async_context(AsyncExitStack())
        await presence.enter_async_context(_present(lease_database, env.account, batch_ids))
        # Entered first and so stopped last, since it takes the results of the calls that drain.
        await stack.enter_async_context(workflow_worker(context, drain, build_id))
        # Calls whose activity is gone share the others' time to drain.
        stop_by = 0.0
        stack.push_async_callback(lambda: context.flights.drain(stop_by - time.monotonic()))
        for queue in queues:
            await stack.enter_async_context(model_worker(context, queue, drain, build_id))
        # No new work is routed to a worker that is draining.
        stack.push_async_callback(presence.aclose)
        try:
            yield context
        finally:
            stop_by = time.monotonic() + drain.total_seconds()


async def _ensure_search_attributes(client: Client) -> bool:
    """Adds them where the server allows it. Without them workflows run unlabelled."""
    keyword = IndexedValueType.INDEXED_VALUE_TYPE_KEYWORD
    if await _is_searchable(client):
        return True
    attributes = dict.fromkeys(SEARCH_ATTRIBUTES, keyword)
    try:
        await client.operator_service.add_search_attributes(
            AddSearchAttributesRequest(namespace=client.namespace, search_attributes=attributes)
        )
    except RPCError:
        log.warning("search attributes are missing and cannot be added", extra={"names": list(attributes)})
        return False
    # The server refuses them until it has read its namespaces again.
    deadline = time.monotonic() + SET_UP_SECONDS
    while not await _is_searchable(client) and time.monotonic() < deadline:
        await asyncio.sleep(0.2)
    return True


async def _is_searchable(client: Client) -> bool:
    try:
        await client.count_workflows(" AND ".join(f"{name} = 'x'" for name in SEARCH_ATTRIBUTES))
    except RPCError:
        return False
    return True


async def _set_up_again(context: Context, mark: str) -> None:
    """If Temporal has lost its data, the sweep's Schedule is what brings the work back."""
    with suppress(RPCError):
        await ensure_schedule(context.client, context.task_queue)
        await _ensure_search_attributes(context.client)
        await record_claim(context.client, context.task_queue, mark)


@asynccontextmanager
async def _present(
    database: Database, account: str | None, batch_ids: Sequence[int] | None
) -> AsyncIterator[None]:
    """Keeps this worker's row fresh, which is how model work is routed to it."""
    worker_id = str(uuid4())

    async def beat() -> None:
        with suppress(*UNREACHABLE):
            async with database.begin() as conn:
                await workers.beat(conn, worker_id, account, batch_ids)

    await beat()
    try:
        async with _every(workers.BEAT_SECONDS, beat):
            yield
    finally:
        with suppress(*UNREACHABLE):
            async with database.begin() as conn:
                await workers.leave(conn, worker_id)


@asynccontextmanager
async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
    async def repeat() -> None:
        while True:
            await asyncio.sleep(seconds)
            await chore()

    task = asyncio.create_task(repeat())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def connect_worker(env: Environment, address: str, *, metrics: bool = True) -> Client:
    """A client for `running`. The SDK's core logs through `logging` instead of to the terminal."""
    _silence_sdk_warnings()
    forwarding = LogForwardingConfig(logger=logging.getLogger("temporalio.core"))
    listen = env.metrics_address if metrics else None
    telemetry = TelemetryConfig(
        logging=LoggingConfig(filter=TelemetryFilter("WARN", "ERROR"), forwarding=forwarding),
        metrics=PrometheusConfig(bind_address=listen) if listen else None,
    )
    try:
        runtime = Runtime(telemetry=telemetry)
    except (ValueError, RuntimeError) as error:
        remedy = "Set COTTON_METRICS_ADDRESS to a free address such as 127.0.0.1:9090."
        raise InputError(f"cannot serve metrics at {listen} ({error})", remedy) from None
    return await connect(address, runtime=runtime)


def _silence_sdk_warnings() -> None:
    """They are for a programmer, such as that of a cancel for an activity that has just ended."""
    warnings.filterwarnings("ignore", module=r"(temporalio|anthropic)\b")
    # This one is raised in the name of whichever module awaits the call.
    warnings.filterwarnings("ignore", "The model .* is deprecated", DeprecationWarning)


async def serve(env: Environment) -> None:
    """Works against external servers until SIGTERM or Ctrl-C, then drains."""
    if env.database_url is None or env.temporal_address is None:
        raise InputError(
            "a worker needs COTTON_DATABASE_URL and TEMPORAL_ADDRESS",
            "Set both, or run `cotton serve` for a worker on the embedded stack.",
        )
    log_json_lines()
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    client = await connect_worker(env, env.temporal_address)
    async with AsyncExitStack() as stack:
        try:
            database = await stack.enter_async_context(open_database(env.database_url.get_secret_value()))
        except OperationalError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            raise CottonError(f"Cannot reach PostgreSQL ({cause}). Check COTTON_DATABASE_URL.") from None
        await stack.enter_async_context(one_core_when_crowded())
        await stack.enter_async_context(running(env, database, client))
        log.info("worker started", extra={"task_queue": env.task_queue, "account": env.account})
        await stop.wait()
        log.info("worker draining")
    log.info("worker stopped")


if __name__ == "__main__":
    try:
        run(serve(Environment()))
    except CottonError as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
