"""Sharing the embedded servers between commands: the first one in starts them, the last one out stops them."""

import secrets
import subprocess
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from filelock import FileLock, Timeout

from cotton.environment import Environment
from stack import postgres, programs
from stack.postgres import Postgres
from stack.processes import DETACHED
from stack.temporal import Temporal

# Waits for its input to close, which happens however the command ends, kill -9 included.
_UNDERTAKER = (
    "import sys; sys.stdin.read(); sys.path.insert(0, sys.argv[1]); "
    "from pathlib import Path; from stack.embedded import stop_unused; stop_unused(Path(sys.argv[2]))"
)


class Stack:
    """One command's use of the servers under COTTON_HOME. Every method blocks."""

    def __init__(
        self, env: Environment, *, temporal: bool = True, settings: Mapping[str, str] = postgres.SETTINGS
    ) -> None:
        self._env = env
        self._folder = env.home.expanduser().absolute() / "stack"
        self._held = ExitStack()
        self.postgres = Postgres(self._folder, settings)
        self.temporal = Temporal(self._folder)
        self._needed: dict[programs.Package, Postgres | Temporal] = {programs.POSTGRES: self.postgres}
        if temporal:
            self._needed[programs.TEMPORAL] = self.temporal

    def join(self) -> None:
        """Starts or adopts the servers. Call `leave` afterwards, even if this fails."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self._folder / "users").mkdir(exist_ok=True)
        undertaker = self._held.enter_context(_spawn_undertaker(self._folder))
        self._held.callback(undertaker.kill)
        self._held.callback(stop_unused, self._folder)
        with _turn(self._folder):
            # The system releases this lock when its holder dies, so a held one is a live user.
            presence = FileLock(self._folder / "users" / secrets.token_hex(8), thread_local=False)
            self._held.enter_context(presence)
        self.revive()

    def is_up(self) -> bool:
        return all(server.process() for server in self._needed.values())

    def revive(self) -> None:
        """Starts whichever server is down, on its earlier port if that is free."""
        with _turn(self._folder):
            for package, server in self._needed.items():
                if server.process() is None:
                    server.start(programs.locate(package, self._env))

    def leave(self) -> None:
        self._held.close()


def stop_unused(folder: Path) -> None:
    if not folder.exists():
        return
    with _turn(folder):
        if not any([_is_present(user) for user in (folder / "users").iterdir()]):
            Temporal(folder).stop()
            Postgres(folder).stop()


def _turn(folder: Path) -> FileLock:
    return FileLock(folder / "lock")


def _is_present(user: Path) -> bool:
    try:
        FileLock(user, blocking=False).acquire().lock.release()
    except Timeout:
        return True
    user.unlink(missing_ok=True)
    return False


def _spawn_undertaker(folder: Path) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _UNDERTAKER, str(Path(__file__).parents[1]), str(folder)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **DETACHED,
    )
