"""The unprivileged account that runs PostgreSQL when Cotton runs as root, which PostgreSQL refuses."""

import os
import stat
import subprocess
import sys
from pathlib import Path
from typing import IO, Any

from stack.processes import DETACHED, bare_environment

_NOBODY = 65534


def is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def can_reach(path: Path) -> bool:
    """Whether the account can get to a path, judged by the folders on the way that exist."""
    path = path.resolve()
    return not is_root() or all(
        folder.stat().st_mode & stat.S_IXOTH for folder in (path, *path.parents) if folder.exists()
    )


def hand_over(path: Path) -> None:
    if sys.platform != "win32" and is_root():
        os.chown(path, _NOBODY, _NOBODY, follow_symlinks=False)


def run_in(folder: Path, command: list[str], *, data: str, log: IO[bytes], text: str) -> int:
    """Runs one of PostgreSQL's programs in `folder`, on the cluster in its subfolder `data`.

    Root's folders stay closed and the child gets no capability: it reaches this one folder through an
    inherited descriptor.
    """
    options: dict[str, Any] = dict(DETACHED)
    reachable = str(folder)
    if is_root():
        descriptor = os.open(folder, os.O_RDONLY)
        options |= {"user": _NOBODY, "group": _NOBODY, "extra_groups": [], "pass_fds": [descriptor]}
        if sys.platform == "linux":
            reachable = f"/proc/self/fd/{descriptor}"
    env = bare_environment() | {"PGDATA": f"{reachable}/{data}"}
    try:
        return subprocess.run(
            command, cwd=folder, env=env, input=text.encode(), stdout=log, stderr=log, **options
        ).returncode
    finally:
        for descriptor in options.get("pass_fds", ()):
            os.close(descriptor)
