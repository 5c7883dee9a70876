"""The embedded Temporal: its dev server and UI, on loopback, on one SQLite file.

The SDK is imported inside functions: it is slow to load, and commands that only read Postgres do without it.
"""

import shutil
import subprocess
import threading
from datetime import timedelta
from pathlib import Path

import psutil

from cotton.scheduling import batch_scheduling
from stack.processes import (
    DETACHED,
    LOOPBACK,
    Record,
    bare_environment,
    end,
    end_strays,
    failure,
    free_ports,
    rotate,
    run_aside,
    wait_until,
)
from stack.programs import TEMPORAL
from stack.temporal_file import tune

# A line's history takes tens of kilobytes, and Postgres holds everything worth keeping.
RETENTION = timedelta(minutes=30)

_PRAGMAS = ("journal_mode=WAL", "synchronous=NORMAL", "cache_size=-65536")
_DYNAMIC_CONFIG = (
    "system.enableEagerWorkflowStart=true",
    "system.enableActivityEagerExecution=true",
    "frontend.enableServerVersionCheck=false",
    # By default the development server reads the search attributes from its file for every workflow.
    "system.forceSearchAttributesCacheRefreshOnRead=false",
    # By default no timer fires in under a second, and a batch's window would run dry between its cycles.
    'history.timerProcessorMaxTimeShift="50ms"',
    # So timers are read often. By default 20 reads a second are allowed, which deletions alone use up, and
    # a second that takes three reads has its other timers put behind all the rest.
    "history.timerProcessorMaxPollRPS=1000",
    "history.queueReaderStuckCriticalAttempts=1000",
    # With the file's statistics, a look for the next timer reads all that are due within this time.
    'history.timerProcessorMaxPollInterval="3s"',
    # By default retention is an hour at least, and deletion comes up to 30 minutes after that.
    'system.namespaceMinRetentionLocal="1s"',
    'history.retentionTimerJitterDuration="1s"',
    # By default hundreds of deletions compete with the lines for the file's one connection, and time out.
    "history.timerProcessorSchedulerWorkerCount=16",
)


class Temporal:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._folder = home / "temporal"
        self._record = home / "temporal.json"
        self._log = home / "temporal.log"

    @property
    def address(self) -> str:
        return f"{LOOPBACK}:{self._ports()[0]}"

    @property
    def ui_url(self) -> str:
        return f"http://{LOOPBACK}:{self._ports()[1]}"

    def process(self) -> psutil.Process | None:
        record = Record.read(self._record)
        return record.process() if record else None

    def start(self, programs: Path) -> None:
        end_strays("temporal", self._home)
        rotate(self._log)
        # The server neither completes a half-made file nor migrates an older one, so those are dropped.
        complete = self._folder / f"complete-{TEMPORAL.version}"
        file = self._folder / "temporal.db"
        if complete.exists() and file.exists():
            tune(file)
        else:
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir()
        ports = free_ports(self._ports())
        server = self._spawn(programs, ports)
        threading.Thread(target=server.wait, daemon=True).start()
        address = f"{LOOPBACK}:{ports[0]}"
        settled = wait_until(lambda: server.returncode is not None or run_aside(_set_up(address)), 120)
        if not settled or server.returncode is not None:
            raise failure("The embedded Temporal did not start", self._log)
        if not complete.exists():
            tune(file)
        complete.touch()
        Record.of(server.pid, ports).write(self._record)

    def stop(self) -> None:
        # Every answered request is already in SQLite's log, so a polite stop would only add waiting.
        if process := self.process():
            end(process)
        else:
            end_strays("temporal", self._home)

    def _ports(self) -> list[int]:
        record = Record.read(self._record)
        return record.ports if record else [0, 0]

    def _spawn(self, programs: Path, ports: list[int]) -> subprocess.Popen[bytes]:
        with self._log.open("ab") as log, batch_scheduling():
            return subprocess.Popen(
                [programs / "temporal", *_arguments(*ports)],
                cwd=self._home,
                env=bare_environment() | {"GOGC": "400"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **DETACHED,
            )


async def _set_up(address: str) -> bool:
    """Sets the retention, for which the server has no flag. False until the server answers."""
    from temporalio.api.workflowservice.v1 import UpdateNamespaceRequest
    from temporalio.client import Client
    from temporalio.service import RPCError

    request = UpdateNamespaceRequest(namespace="default")
    request.config.workflow_execution_retention_ttl.FromTimedelta(RETENTION)
    try:
        client = await Client.connect(address)
        await client.workflow_service.update_namespace(request, timeout=timedelta(seconds=10))
    except (RuntimeError, RPCError):
        return False
    return True


def _arguments(port: int, ui_port: int) -> list[str]:
    from cotton.temporal import SEARCH_ATTRIBUTES

    return [
        "server",
        "start-dev",
        f"--ip={LOOPBACK}",
        f"--port={port}",
        f"--ui-port={ui_port}",
        "--db-filename=temporal/temporal.db",
        "--log-level=error",
        "--disable-config-file",
        *(f"--sqlite-pragma={pragma}" for pragma in _PRAGMAS),
        *(f"--dynamic-config-value={value}" for value in _DYNAMIC_CONFIG),
        *(f"--search-attribute={name}=Keyword" for name in SEARCH_ATTRIBUTES),
    ]
