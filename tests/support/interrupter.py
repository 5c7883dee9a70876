"""Runs the command, and presses Ctrl-C when it reaches a function: `MODULE:NAME TIMES ARGUMENT...`."""

import importlib
import os
import signal
import sys
import time
from functools import reduce

from cli.main import main


def press_before(target, times):
    module, _, path = target.partition(":")
    *owners, name = path.split(".")
    owner = reduce(getattr, owners, importlib.import_module(module))
    original = getattr(owner, name)

    def pressing(*arguments, **options):
        setattr(owner, name, original)
        for _ in range(times):
            # To the whole group, as a terminal does. Two signals at once would arrive as one.
            os.killpg(0, signal.SIGINT)
            time.sleep(0.05)
        return original(*arguments, **options)

    setattr(owner, name, pressing)


if __name__ == "__main__":
    # A shell's background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    press_before(sys.argv[1], int(sys.argv[2]))
    main(sys.argv[3:])
