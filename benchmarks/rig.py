"""What the benchmarks of speed share: a long script, worker processes, and a meter of CPU time."""

import itertools
import os
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace

import psutil

from cotton import formats
from tests.support.processes import DUMMY_KEY, ROOT

LOCALE = "pl"
_NUMBERED = re.compile(r"(\d+)\. (.*)", re.DOTALL)


class Dialogue:
    """A PO file's spoken lines, repeated. Each begins with its own number, so that no two are twins."""

    def __init__(self, path):
        document = formats.read(path.read_bytes(), path.name)
        found = document.translations(LOCALE)
        self._spoken = [
            entry for entry in document.entries if entry.speaker and entry.key in found
            if not found[entry.key].fuzzy
        ]  # fmt: skip
        if not self._spoken:
            sys.exit(f"{path} has no translated line with a speaker.")
        self._answers = {entry.text: found[entry.key].text for entry in self._spoken}

    def entries(self, lines):
        size = len(self._spoken)
        return [
            replace(entry, key=str(n), text=f"{n}. {entry.text}", scene=f"{n // size}.{entry.scene}")
            for n, entry in zip(range(lines), itertools.cycle(self._spoken))
        ]

    def translation(self, source):
        number, text = _NUMBERED.fullmatch(source).groups()
        return f"{number}. {self._answers[text]}"

    def translate(self, line, task):
        return self.translation(line["source"])


def number_of(source):
    return int(source.partition(".")[0])


def start_worker(database_url, temporal_address, task_queue, standin, log):
    env = {name: value for name, value in os.environ.items() if not name.startswith("ANTHROPIC_")} | {
        "COTTON_DATABASE_URL": database_url,
        "TEMPORAL_ADDRESS": temporal_address,
        "COTTON_TASK_QUEUE": task_queue,
        "ANTHROPIC_BASE_URL": standin.url,
        "ANTHROPIC_API_KEY": DUMMY_KEY,
    }
    with log.open("ab") as output:
        return subprocess.Popen(
            [sys.executable, "worker.py"], cwd=ROOT, env=env, stdout=output, stderr=output
        )


def family(process):
    with suppress(psutil.NoSuchProcess):
        return [process, *process.children()]
    return []


class Meter:
    """CPU seconds by name. A process that has ended keeps what it had at the last reading."""

    def __init__(self):
        self._seconds = {}

    def read(self, processes):
        for name, root in processes.items():
            seconds, by_pid = 0, self._seconds.setdefault(name, {})
            for process in family(root):
                with suppress(psutil.NoSuchProcess):
                    # Its own time, and that of its children that have ended.
                    seconds += sum(process.cpu_times()[:4])
            by_pid[root.pid] = max(seconds, by_pid.get(root.pid, 0))
        return {name: round(sum(by_pid.values()), 2) for name, by_pid in self._seconds.items()}
