"""Runs a foreground worker for some batches and shows their progress until they end or pause."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from sqlalchemy.exc import OperationalError
from temporalio.client import WorkflowFailureError
from temporalio.service import RPCError

import worker
from cli.full_disk import DiskWatch
from cli.render.output import note
from cotton.cores import one_core_when_crowded
from cotton.engine.pace import SPAN_SECONDS, pace_of
from cotton.environment import Environment
from cotton.errors import CottonError
from cotton_services import progress
from cotton_services.control import Control
from cotton_services.ownership import is_running
from db.connection import Database, on_disk_full
from db.engine import batches
from db.engine.batches import Batch
from db.engine.identity import database_mark
from stack import Servers

POLL_SECONDS = 0.2
# Counting a large batch's lines and asking Temporal are worth doing less often.
CHECK_SECONDS = 2
PLAIN_PROGRESS_SECONDS = 10
SERVER_PATIENCE_SECONDS = 30


async def follow(env: Environment, servers: Servers, database: Database, batch_ids: Sequence[int]) -> None:
    if not await progress.moving(database, batch_ids):
        return
    # Retries that the workflows deal with are not the terminal's business.
    for name in ("temporalio", "activities", "cotton_services"):
        logging.getLogger(name).setLevel(logging.ERROR)
    client = await worker.connect_worker(env, servers.temporal_address, metrics=False)
    control = Control(database, client, env.task_queue, claimed=True)
    disk = DiskWatch(servers.folder)
    on_disk_full(database, disk.refused)
    async with one_core_when_crowded(), worker.running(env, database, client, batch_ids):
        # A paused batch's workflow looks only once a minute, and this command may have raised its budget.
        for batch_id in batch_ids:
            await control.start(batch_id)
        await _watch(control, batch_ids, disk)
        await _let_workflows_catch_up(control, batch_ids)


async def _watch(control: Control, batch_ids: Sequence[int], disk: DiskWatch) -> None:
    checked = 0.0
    # From the first failure and not the last answer, since this process may have been stopped in between.
    failing_since: float | None = None
    with _Display() as display:
        while True:
            disk.check()
            try:
                moving = await progress.moving(control.database, batch_ids)
                if not moving or time.monotonic() - checked > CHECK_SECONDS:
                    look = await progress.look(control.database, batch_ids)
                    display.show(look, last=not moving)
                    disk.saw((look.left, look.cost_usd))
                    await asyncio.wait_for(_keep_started(control, moving), SERVER_PATIENCE_SECONDS / 2)
                    checked, failing_since = time.monotonic(), None
                if not moving:
                    return
            except (OperationalError, RPCError, TimeoutError) as error:
                if disk.explains_failure() or failing_since is None:
                    failing_since = time.monotonic()
                elif time.monotonic() - failing_since > SERVER_PATIENCE_SECONDS:
                    server = "Postgres" if isinstance(error, OperationalError) else "Temporal"
                    problem = f"{server} has stopped answering. Nothing is lost: run the command again."
                    raise CottonError(problem) from error
            await asyncio.sleep(POLL_SECONDS)


async def _keep_started(control: Control, moving: Sequence[Batch]) -> None:
    async with control.database.begin() as conn:
        mark = await database_mark(conn)
    for batch in moving:
        if not await is_running(control.client, batch.workflow_id, mark):
            await control.start(batch.id)


async def _let_workflows_catch_up(control: Control, batch_ids: Sequence[int]) -> None:
    """So that the Temporal UI agrees with the summary after this worker has gone."""
    async with control.database.begin() as conn:
        found = [await batches.get(conn, id) for id in batch_ids]
    with suppress(TimeoutError, RPCError, WorkflowFailureError):
        async with asyncio.timeout(CHECK_SECONDS):
            for batch in found:
                handle = control.client.get_workflow_handle(batch.workflow_id)
                if batch.ended:
                    await handle.result()
                    continue
                await control.start(batch.id)
                while (await handle.query("status"))["state"] != batch.state:
                    await asyncio.sleep(POLL_SECONDS)


class _Display:
    """A bar on a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        console = Console(stderr=True)
        columns = (
            BarColumn(),
            MofNCompleteColumn(),
            TextColumn("lines, {task.description}"),
            TimeElapsedColumn(),
        )
        self._bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
        self._task = self._bar.add_task("", total=None)
        self._total = 0
        self._samples: deque[tuple[float, int]] = deque(maxlen=SPAN_SECONDS // CHECK_SECONDS)
        self._line = ""
        self._noted = {""}
        self._printed = -float("inf")

    def __enter__(self) -> "_Display":
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def show(self, look: progress.Look, *, last: bool) -> None:
        self._total = max(self._total, look.left)
        done, cost = self._total - look.left, f"USD {look.cost_usd:.4f}"
        self._samples.append((time.monotonic(), look.left))
        pace = None if last else pace_of(list(self._samples), time.monotonic())
        facts = f"{cost}, {pace}" if pace else cost
        self._bar.update(self._task, total=self._total, completed=done, description=facts)
        line = f"{done}/{self._total} lines, {facts}"
        due = last or time.monotonic() - self._printed > PLAIN_PROGRESS_SECONDS
        if self._bar.disable and due and line != self._line:
            self._printed, self._line = time.monotonic(), line
            note(line)
        if look.notice not in self._noted:
            self._noted.add(look.notice)
            note(look.notice)
