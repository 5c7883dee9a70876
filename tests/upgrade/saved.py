"""What a release left behind, as files, and how to put it back in place."""

import gzip
import json
import lzma
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psycopg

from cotton.environment import Environment
from tests.support.processes import DUMMY_KEY, Cotton, Result
from tests.support.servers import THROWAWAY, running_stack

RELEASE = Path(__file__).with_name("release")
# These stand in the dump for what depends on the machine: the games' folder and the stand-in's port.
GAMES, ACCOUNT = "@GAMES@", "@ACCOUNT@"


class Launched(Cotton):
    """Commands that are waited for go through `launcher`."""

    def __enter__(self):
        self._launcher = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("launcher.py")],
            env={name: str(value) for name, value in (os.environ | self.env).items()},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        return self

    def __call__(self, *args, cwd=None, env=None):
        print(json.dumps([args, str(cwd or self.folder), env or {}]), file=self._launcher.stdin, flush=True)
        return Result(*json.loads(self._launcher.stdout.readline()))

    def __exit__(self, *_):
        with self._launcher:
            os.killpg(self._launcher.pid, signal.SIGKILL)
        super().__exit__()


def read(release, name):
    return json.loads(gzip.decompress((release / f"{name}.json.gz").read_bytes()))


def write(release, name, document):
    text = json.dumps(document, ensure_ascii=False, indent=1)
    (release / f"{name}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def account(standin):
    return Environment(ANTHROPIC_API_KEY=DUMMY_KEY, ANTHROPIC_BASE_URL=standin.url).account


@contextmanager
def installation(folder, standin, code):
    """The CLI of the checkout `code`, in the game's folder, on servers of its own."""
    with running_stack(folder / "home", settings=THROWAWAY) as stack:
        env = {
            "PYTHONPATH": code,
            "COTTON_DATABASE_URL": stack.postgres.url,
            "TEMPORAL_ADDRESS": stack.temporal.address,
            "ANTHROPIC_BASE_URL": standin.url,
            "ANTHROPIC_API_KEY": DUMMY_KEY,
            "LOGNAME": "developer",
            "PGTZ": "UTC",
        }
        with Launched(folder / "games/ferry", env) as cotton:
            yield cotton


@contextmanager
def restored(release, folder, standin, code):
    shutil.copytree(release / "games", folder / "games")
    temporal = shutil.copytree(release / "temporal", folder / "home/stack/temporal")
    (temporal / "temporal.db").write_bytes(lzma.decompress((temporal / "temporal.db.xz").read_bytes()))
    dump = lzma.decompress((release / "database.sql.xz").read_bytes()).decode()
    dump = dump.replace(GAMES, (folder / "games").as_posix()).replace(ACCOUNT, account(standin))
    with installation(folder, standin, code) as cotton:
        with psycopg.connect(cotton.env["COTTON_DATABASE_URL"]) as conn:
            conn.execute(dump)
        yield cotton


def without_note_digests(document):
    """Migration 0006 adds a segment's context to that digest. `stale` shows that it did so everywhere."""
    return json.loads(re.sub(r'("\w{8})\.\w{8}((?:\.\w{8}){3}")', r"\1\2", json.dumps(document)))


def rows(cotton):
    with psycopg.connect(cotton.env["COTTON_DATABASE_URL"]) as conn:
        tables = conn.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
        return {
            table: [
                without_note_digests(row) for (row,) in conn.execute(f'SELECT to_jsonb(t) FROM "{table}" t')
            ]
            for (table,) in tables
            if table != "alembic_version"
        }
