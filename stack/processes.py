"""Server processes that outlive the command that started them."""

import asyncio
import json
import os
import random
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil

from cotton.errors import CottonError

T = TypeVar("T")

LOOPBACK = "127.0.0.1"
# Below the ports that systems hand to outgoing connections, which could take one while its server is down.
_PORTS = range(20_000, 32_768)

# Out of the terminal's reach: Ctrl-C in one command must not stop a server that another is using.
DETACHED: dict[str, Any]
if sys.platform == "win32":
    DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
else:
    DETACHED = {"start_new_session": True}


@dataclass(frozen=True)
class Record:
    """A server's process and ports. The start time tells it from a later process with the same id."""

    pid: int
    started: float
    ports: list[int]

    @classmethod
    def of(cls, pid: int, ports: list[int]) -> Self:
        return cls(pid, _started(psutil.Process(pid)), ports)

    @classmethod
    def read(cls, path: Path) -> Self | None:
        try:
            return cls(**json.loads(path.read_bytes()))
        except (FileNotFoundError, ValueError):
            return None

    def write(self, path: Path) -> None:
        draft = path.with_suffix(".new")
        draft.write_text(json.dumps(asdict(self)), encoding="utf-8")
        draft.replace(path)

    def process(self) -> psutil.Process | None:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            if abs(_started(process) - self.started) < 0.005 and is_alive(process):
                return process
        return None


def _started(process: psutil.Process) -> float:
    # Linux counts from boot, so there the date would move whenever the clock is set.
    return process.create_time() - (psutil.boot_time() if sys.platform == "linux" else 0)


def is_alive(process: psutil.Process) -> bool:
    """A zombie counts as ended: in a container nobody may ever reap it."""
    try:
        # A dying server shows as a zombie while its last threads still hold its ports.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.NoSuchProcess:
        return False


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


def run_aside(coroutine: Coroutine[Any, Any, T]) -> T:
    """Runs a coroutine from blocking code, whether or not this thread has an event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def end(process: psutil.Process, grace: float = 0) -> None:
    """Gives a process `grace` seconds to end, then kills it."""
    if not wait_until(lambda: not is_alive(process), grace):
        with suppress(psutil.NoSuchProcess):
            process.kill()
        wait_until(lambda: not is_alive(process), 10)


def end_strays(program: str, folder: Path) -> None:
    """Ends what a killed server or command left unrecorded: this program, working in this folder."""
    folder = folder.resolve()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if Path(process.name()).stem == program and Path(process.cwd()) == folder:
                end(process)


def free_ports(preferred: Iterable[int]) -> list[int]:
    """Each preferred port if it is free, else (or for 0) another."""
    with ExitStack() as held:
        return [held.enter_context(_listen(port)).getsockname()[1] for port in preferred]


def _listen(preferred: int) -> socket.socket:
    for port in filter(None, [preferred, *random.SystemRandom().sample(_PORTS, 20)]):
        with suppress(OSError):
            return socket.create_server((LOOPBACK, port))
    return socket.create_server((LOOPBACK, 0))


def bare_environment() -> dict[str, str]:
    """What a server inherits: no key, and none of the user's PG* or TEMPORAL_* settings."""
    kept = {"PATH", "SYSTEMROOT", "COMSPEC", "TEMP", "TMP", "LD_LIBRARY_PATH"}
    inherited = {name: value for name, value in os.environ.items() if name.upper() in kept}
    # Without a locale, macOS starts a thread to look one up, and PostgreSQL refuses to run with two.
    return inherited | {"LC_ALL": "C"}


def rotate(log: Path) -> None:
    """Keeps the previous run's log, which says why a server had to be started again."""
    with suppress(FileNotFoundError):
        log.replace(log.with_suffix(".previous.log"))


def failure(what: str, log: Path) -> CottonError:
    last = log.read_text(encoding="utf-8", errors="replace").strip().splitlines()[-6:]
    return CottonError("\n".join([f"{what}. Its log, {log}, ends with:", *last]))
