"""Looking at an embedded stack from outside, and a batch to interrupt."""

import csv
import threading
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

from stack.postgres import Postgres
from stack.processes import is_alive
from tests.support.processes import eventually


def running_under(home):
    """Every live server process that works inside `home`, found without the stack's own records."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            named = Path(process.name()).stem in ("postgres", "temporal")
            if named and Path(process.cwd()).is_relative_to(home) and is_alive(process):
                found.append(process)
    return found


def query(url, statement):
    with psycopg.connect(url, autocommit=True, connect_timeout=10) as conn:
        cursor = conn.execute(statement)
        return cursor.fetchall() if cursor.description else None


def translated(url):
    return query(url, "SELECT count(*) FROM lines WHERE state = 'translated'")[0][0]


class Game:
    """A script of two lines in `folder`. The model holds the second judgment until `release()`."""

    TRANSLATE = (
        "translate",
        "script.csv",
        "--to=de",
        "--pack-size=1",
        "--judge-pack-size=1",
        "--yes",
        "--json",
    )
    # A killed command's call is taken over once its lease has run out.
    TIMING = "[timing]\nlease = 3\npoll = 0.2\nretry = 0.1\n"

    def __init__(self, folder, standin, project):
        (folder / "script.csv").write_text("key,text\nlamp,Light the lamp.\nstairs,Mind the stairs.\n")
        (folder / "cotton.toml").write_text(f'project = "{project}"\n{self.TIMING}')
        self._folder, self._standin, self._released = folder, standin, threading.Event()
        self.release = self._released.set
        standin.intercept = self._hold

    def _hold(self, request):
        if request.kind == "judge" and request is not self._standin.asked("judge")[0]:
            self._released.wait()

    def wait_held(self, running, times=1):
        """Waits for the held judgment to have been asked for so many times."""

        def held():
            assert running.process.poll() is None, running.stderr
            return len(self._standin.asked("judge")) > times

        eventually(held)

    def wait_half_done(self, cotton, running):
        self.wait_held(running)
        url = cotton.env.get("COTTON_DATABASE_URL") or Postgres(cotton.env["COTTON_HOME"] / "stack").url
        eventually(lambda: translated(url) == 1)

    def assert_finished(self, result):
        """Both lines are in the written file, and only the held call was ever repeated."""
        assert result.exit_code == 0, result.stderr
        with (self._folder / "translations/script.csv").open(encoding="utf-8-sig") as file:
            assert [bool(row["de"]) for row in csv.DictReader(file)] == [True, True]
        assert len(self._standin.asked("translate")) == 2
        first, *later = self._standin.asked("judge")
        assert first.sources not in [request.sources for request in later]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.release()
