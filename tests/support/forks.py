"""Starts `cotton` as a fork of a process that has done the imports, which are most of a command's time.

The fork is a process of its own, with its own folder, environment, output, signals and exit status.
"""

import multiprocessing
import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from unittest.mock import patch

# Elsewhere a fork is missing, or unsafe once the system's libraries are loaded.
AVAILABLE = sys.platform == "linux"


class Fork:
    """As much of `subprocess.Popen` as the tests use. `streams` are the three standard files."""

    def __init__(self, arguments, cwd, env, streams):
        self._process = _context().Process(target=_run, args=(arguments, cwd, env, streams))
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if (status := self.poll()) is None:
            raise subprocess.TimeoutExpired("cotton", timeout)
        return status

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self._process.kill()


@cache
def _context():
    from multiprocessing import forkserver

    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "tests.support.preloaded"])
    with patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parents[2]), PYTHONSAFEPATH="1"):
        forkserver.ensure_running()
    return context


def _run(arguments, cwd, env, streams):
    from cli.main import main

    for descriptor, path in enumerate(streams):
        opened = os.open(path, os.O_WRONLY | os.O_APPEND if descriptor else os.O_RDONLY)
        if opened != descriptor:
            os.dup2(opened, descriptor)
            os.close(opened)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["cotton", *arguments]
    with open(0, encoding="utf-8", closefd=False) as sys.stdin:
        main()
