"""Sharing the embedded servers between commands: the first in starts them, and the last out stops them."""

import errno
import os
import secrets
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock, Timeout

from cotton import space
from cotton.cores import every_core
from cotton.errors import CottonError, InputError
from stack import account, postgres
from stack.postgres import Postgres
from stack.processes import DETACHED
from stack.programs import POSTGRES, TEMPORAL, Package
from stack.temporal import Temporal

# Leaves on behalf of a command that could not: its input closes however the command ends, kill -9 included.
_DEPUTY = (
    "import sys; sys.stdin.read(); sys.path.insert(0, sys.argv[1]); "
    "from pathlib import Path; from stack.embedded import stop_unused; stop_unused(Path(sys.argv[2]))"
)


class Stack:
    """One command's use of the servers under `home` whose programs it is given. Every method blocks."""

    def __init__(
        self, home: Path, programs: Mapping[Package, Path], settings: Mapping[str, str] = postgres.SETTINGS
    ) -> None:
        self.folder = home.expanduser().absolute() / "stack"
        self._held = ExitStack()
        self.postgres = Postgres(self.folder, settings)
        self.temporal = Temporal(self.folder)
        known: dict[Package, Postgres | Temporal] = {POSTGRES: self.postgres, TEMPORAL: self.temporal}
        self._needed = {known[package]: folder for package, folder in programs.items()}

    def join(self) -> None:
        """Starts or adopts the servers. Call `leave` afterwards, even if this fails."""
        with self._blaming_the_disk():
            self._enter()
        self.revive()

    def _enter(self) -> None:
        _prepare(self.folder)
        deputy = self._held.enter_context(_spawn_deputy(self.folder))
        self._held.callback(deputy.kill)
        self._held.callback(stop_unused, self.folder)
        with _turn(self.folder):
            # The system releases this lock when its holder dies, so a held one is a live user.
            presence = FileLock(self.folder / "users" / secrets.token_hex(8), thread_local=False)
            self._held.enter_context(presence)

    def is_up(self) -> bool:
        return all(server.process() for server in self._needed)

    def revive(self) -> None:
        """Starts whichever server is down, on its earlier port if that is free."""
        if not self.folder.exists():
            raise CottonError(f"{self.folder} was removed while in use. Run the command again.")
        try:
            with self._blaming_the_disk(), _turn(self.folder):
                for server, programs in self._needed.items():
                    if server.process() is None:
                        if space.is_full(self.folder):
                            raise space.DiskFull(self.folder)
                        with every_core():
                            server.start(programs)
        except OSError as error:
            raise CottonError(f"The embedded servers in {self.folder} did not start: {error}.") from error

    def leave(self) -> None:
        self._held.close()

    @contextmanager
    def _blaming_the_disk(self) -> Iterator[None]:
        """A server that has no space to start in has none for its log either."""
        try:
            yield
        except (OSError, CottonError) as error:
            if space.ran_out(error) or space.is_low(self.folder):
                raise space.DiskFull(self.folder) from error
            raise


def stop_unused(folder: Path) -> None:
    with _turn(folder) if folder.exists() else nullcontext():
        present = [user for user in folder.glob("users/*") if _is_present(user)]
        if not present:
            Temporal(folder).stop()
            Postgres(folder).stop()


def _prepare(folder: Path) -> None:
    try:
        folder.mkdir(mode=account.PRIVATE, parents=True, exist_ok=True)
        if sys.platform != "win32" and folder.stat().st_uid != os.geteuid():
            raise PermissionError(errno.EACCES, "it belongs to another user")
        # A copy of the folder may have lost its mode, and it holds the database's password.
        folder.chmod(0o700)
        (folder / "users").mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot keep data in {folder} ({error.strerror})", "Set COTTON_HOME to a folder of your own."
        ) from error


def _turn(folder: Path) -> FileLock:
    return FileLock(folder / "lock")


def _is_present(user: Path) -> bool:
    try:
        with FileLock(user, blocking=False):
            pass
    except Timeout:
        return True
    user.unlink(missing_ok=True)
    return False


def _spawn_deputy(folder: Path) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _DEPUTY, str(Path(__file__).parents[1]), str(folder)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **DETACHED,
    )
