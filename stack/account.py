"""The unprivileged accounts that run PostgreSQL when Cotton runs as root, which PostgreSQL refuses."""

import os
import stat
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from stack.processes import DETACHED, bare_environment

# initdb insists on an account with a name.
NOBODY = 65534
# The server takes an id that distributions leave unassigned, so other daemons that run as nobody
# can neither signal it nor read its files through /proc.
SERVER = 65530 if sys.platform == "linux" else NOBODY
# A folder's mode. On Windows 0o700 would admit only its owner, which for an administrator is the group that
# PostgreSQL leaves before it opens anything. There the folder takes the rights of the one above it.
PRIVATE = 0o777 if sys.platform == "win32" else 0o700


def is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def can_reach(path: Path) -> bool:
    """Whether these accounts can get to a path, judged by the folders on the way that exist."""
    path = path.resolve()
    return not is_root() or all(
        folder.stat().st_mode & stat.S_IXOTH for folder in (path, *path.parents) if folder.exists()
    )


@contextmanager
def readable_files() -> Iterator[None]:
    """Lets these accounts read what root creates meanwhile, whatever root's umask is."""
    with ExitStack() as restore:
        if is_root():
            restore.callback(os.umask, os.umask(0o022))
        yield


def hand_over(folder: Path, account: int) -> None:
    if sys.platform != "win32" and is_root() and folder.stat().st_uid != account:
        for path in [*folder.rglob("*"), folder]:
            os.chown(path, account, account, follow_symlinks=False)


def run_in(folder: Path, command: list[str], *, log: IO[bytes], text: str = "") -> int:
    """Runs one of PostgreSQL's programs as the owner of `folder`, on the cluster in its subfolder `data`.

    Root's folders stay closed and the child gets no capability: it reaches this one folder through an
    inherited descriptor.
    """
    options: dict[str, Any] = dict(DETACHED)
    reachable = str(folder)
    with ExitStack() as opened:
        if is_root():
            descriptor = os.open(folder, os.O_RDONLY)
            opened.callback(os.close, descriptor)
            account = folder.stat().st_uid
            options |= {"user": account, "group": account, "extra_groups": [], "pass_fds": [descriptor]}
            if sys.platform == "linux":
                reachable = f"/proc/self/fd/{descriptor}"
        env = bare_environment() | {"PGDATA": f"{reachable}/data"}
        return subprocess.run(
            command, cwd=folder, env=env, input=text.encode(), stdout=log, stderr=log, **options
        ).returncode
