"""The embedded Temporal: its dev server and UI, on loopback, on one SQLite file."""

import subprocess
import threading
from pathlib import Path

import psutil

from cotton.temporal import SEARCH_ATTRIBUTES
from stack.processes import (
    DETACHED,
    LOOPBACK,
    Record,
    bare_environment,
    end,
    end_strays,
    failure,
    free_ports,
    wait_until,
)

_PRAGMAS = ("journal_mode=WAL", "synchronous=NORMAL")
_DYNAMIC_CONFIG = (
    "system.enableEagerWorkflowStart=true",
    "system.enableActivityEagerExecution=true",
    "frontend.enableServerVersionCheck=false",
)


class Temporal:
    def __init__(self, home: Path) -> None:
        self._home = home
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
        (self._home / "temporal").mkdir(exist_ok=True)
        ports = free_ports(self._ports())
        with self._log.open("wb") as log:
            server = subprocess.Popen(
                _command(programs, *ports),
                cwd=self._home,
                env=bare_environment() | {"GOGC": "400", "HOME": str(self._home)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **DETACHED,
            )
        Record.of(server.pid, ports).write(self._record)
        threading.Thread(target=server.wait, daemon=True).start()
        wait_until(lambda: server.poll() is not None or b"UI:" in self._log.read_bytes(), 120)
        if server.poll() is not None:
            raise failure("The embedded Temporal did not start", self._log)

    def stop(self) -> None:
        if process := self.process():
            end(process)

    def _ports(self) -> list[int]:
        record = Record.read(self._record)
        return record.ports if record else [0, 0]


def _command(programs: Path, port: int, ui_port: int) -> list[str]:
    return [
        str(programs / "temporal"),
        "server",
        "start-dev",
        f"--ip={LOOPBACK}",
        f"--port={port}",
        f"--ui-port={ui_port}",
        "--db-filename=temporal/temporal.db",
        "--log-level=error",
        *(f"--sqlite-pragma={pragma}" for pragma in _PRAGMAS),
        *(f"--dynamic-config-value={value}" for value in _DYNAMIC_CONFIG),
        *(f"--search-attribute={name}=Keyword" for name in SEARCH_ATTRIBUTES),
    ]
