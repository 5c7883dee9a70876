"""Runs each command that it reads in a fork of itself, since imports are most of a short command's time."""

import contextlib
import io
import json
import os
import sys
import tempfile
import traceback

import anthropic  # noqa: F401

from cli.main import main


def run(arguments, cwd, env):
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as out,
        tempfile.TemporaryFile("w+", encoding="utf-8") as err,
    ):
        if not (pid := os.fork()):
            os.dup2(out.fileno(), 1)
            os.dup2(err.fileno(), 2)
            os.chdir(cwd)
            os.environ.update(env)
            os._exit(status_of(arguments))
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        out.seek(0)
        err.seek(0)
        return status, out.read(), err.read()


def status_of(arguments):
    try:
        main(arguments)
    except SystemExit as stop:
        return stop.code or 0
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
    return 0


if __name__ == "__main__":
    # The help needs every command, and so imports them.
    with contextlib.redirect_stdout(io.StringIO()):
        status_of(["--help"])
    for line in sys.stdin:
        print(json.dumps(run(*json.loads(line))), flush=True)
