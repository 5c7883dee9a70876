"""Running the real command line, and waiting on conditions."""

import asyncio
import inspect
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tests.support.forks import AVAILABLE as CAN_FORK
from tests.support.forks import Fork

ROOT = Path(__file__).parents[2]
_OWN_CODE = {"PYTHONPATH": str(ROOT)}
DUMMY_KEY = "dummy-key-for-tests"
COTTON = (sys.executable, "-P", "-c", "import sys; from cli.main import main; sys.argv[0] = 'cotton'; main()")

# A shell's background job starts with Ctrl-C ignored, and the tests' processes would inherit that.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


def eventually(condition, *, timeout=60, interval=0.05):
    """Calls `condition` until it returns something true, and returns that."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"{_describe(condition)} still gave {value!r} after {timeout} s"
        time.sleep(interval)
    return value


async def eventually_async(condition, *, timeout=60, interval=0.05):
    """`eventually` for async tests. `condition` may be plain or return an awaitable."""
    deadline = time.monotonic() + timeout
    while True:
        value = condition()
        if value := (await value if inspect.isawaitable(value) else value):
            return value
        assert time.monotonic() < deadline, f"{_describe(condition)} still gave {value!r} after {timeout} s"
        await asyncio.sleep(interval)


def _describe(condition):
    return getattr(condition, "__qualname__", repr(condition))


@dataclass(frozen=True)
class Result:
    exit_code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        assert self.stdout.strip(), f"no output; exit {self.exit_code}:\n{self.stderr}"
        return json.loads(self.stdout)


class Spawned:
    """A running command. Its output goes to files, so it can be read at any time and never blocks."""

    def __init__(self, command, *, cwd, env, input="", fork=False, **options):
        self._output = tempfile.TemporaryDirectory(prefix="cotton-output-")
        folder = Path(self._output.name)
        self._stdin, self._stdout, self._stderr = folder / "in", folder / "out", folder / "err"
        self._stdin.write_text(input, encoding="utf-8")
        with self._stdin.open("rb") as stdin, self._stdout.open("wb") as out, self._stderr.open("wb") as err:
            if fork and not options:
                streams = self._stdin, self._stdout, self._stderr
                self.process = Fork(command[len(COTTON) :], Path(cwd).resolve(), env, streams)
            else:
                self.process = subprocess.Popen(
                    command, cwd=cwd, env=env, stdin=stdin, stdout=out, stderr=err, **options
                )
        self.pid = self.process.pid

    @property
    def stdout(self):
        return self._stdout.read_text(encoding="utf-8", errors="replace")

    @property
    def stderr(self):
        return self._stderr.read_text(encoding="utf-8", errors="replace")

    def send_signal(self, number):
        self.process.send_signal(number)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def wait(self, timeout=100):
        with suppress(subprocess.TimeoutExpired):
            return Result(self.process.wait(timeout), self.stdout, self.stderr)
        self.kill()
        raise AssertionError(f"still running after {timeout} s:\n{self.stderr}")

    def close(self):
        self.kill()
        self._output.cleanup()


def _start_up(env):
    """The variables that an interpreter reads only as it starts."""
    return {
        name: value for name, value in env.items() if name.startswith(("PYTHON", "LANG", "LC_", "TZ", "TMP"))
    }


class Cotton:
    """The real CLI, in `folder`. `cotton("status", "--json")` waits for it and `cotton.spawn(...)` does not.

    Both take `env` (None as a value unsets the variable), `cwd` and `input`. `self.env` applies to all.
    With `forks`, a command skips its imports, unless it is given something that takes a new interpreter.
    """

    def __init__(self, folder, env, command=COTTON, forks=False):
        self.folder, self.command, self.forks = folder, command, forks and CAN_FORK
        self.env = _OWN_CODE | {"COLUMNS": "200", "NO_COLOR": "1"} | env
        self._spawned = []

    def __call__(self, *args, timeout=100, **options):
        return self.spawn(*args, **options).wait(timeout)

    run = __call__

    def spawn(self, *args, env=None, cwd=None, **options):
        merged = {**os.environ, **self.env, **(env or {})}
        variables = {name: str(value) for name, value in merged.items() if value is not None}
        fork = (
            self.forks
            and self.command == COTTON
            and _start_up(variables) == _start_up(os.environ | _OWN_CODE)
        )
        command = [*self.command, *map(str, args)]
        spawned = Spawned(command, cwd=cwd or self.folder, env=variables, fork=fork, **options)
        self._spawned.append(spawned)
        return spawned

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for spawned in self._spawned:
            spawned.close()
