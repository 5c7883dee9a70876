"""The embedded PostgreSQL: one cluster, on loopback, behind a password."""

import secrets
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from cotton.errors import CottonError
from cotton.scheduling import batch_scheduling
from stack import account
from stack.processes import (
    LOOPBACK,
    Record,
    end,
    end_strays,
    failure,
    free_ports,
    rotate,
)

USER = "cotton"
DATABASE = "cotton"

# Text sorts by code point everywhere. The C locale alone would fold the case of ASCII letters only.
LOCALES = {
    # The search index finds the letters of other scripts only through a locale of the system's.
    "linux": ("--locale=C", "--lc-ctype=C.UTF-8"),
    "darwin": ("--locale=C", "--lc-ctype=en_US.UTF-8"),
    # Windows refuses one locale for letters and another for sorting, so its tables are PostgreSQL's own.
    "win32": ("--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"),
}
LOCALE = LOCALES.get(sys.platform, LOCALES["linux"])
_INITDB_OPTIONS = (
    f"--username={USER}",
    "--pwfile=password",
    "--auth=scram-sha-256",
    "--encoding=UTF8",
    "--no-sync",
    "--no-instructions",
)

SETTINGS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    "max_connections": "200",
    "shared_buffers": "256MB",
    "work_mem": "32MB",
    "maintenance_work_mem": "256MB",
    # A registration of 600,000 lines fits between two checkpoints.
    "max_wal_size": "2GB",
    "wal_compression": "on",
    "random_page_cost": "1.1",
    "jit": "off",
    # Segments in /dev/shm are limited to 64 MB in a container.
    "max_parallel_workers_per_gather": "0",
    "max_parallel_maintenance_workers": "0",
    # A failed statement and its row hold script text, which stays out of logs.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


class Postgres:
    def __init__(self, home: Path, settings: Mapping[str, str] = SETTINGS) -> None:
        self._home = home
        self._folder = home / "postgres"
        self._data = self._folder / "data"
        # Present from the cluster's creation until it holds Cotton's database.
        self._unfinished = self._folder / "unfinished"
        self._record = home / "postgres.json"
        self._password = home / "postgres.password"
        self._log = home / "postgres.log"
        self._settings = settings

    @property
    def url(self) -> str:
        record = Record.read(self._record)
        assert record is not None
        return self._url(record.ports[0], DATABASE)

    def process(self) -> psutil.Process | None:
        record = Record.read(self._record)
        return record.process() if record else None

    def start(self, programs: Path) -> None:
        end_strays("postgres", self._data)
        rotate(self._log)
        if not self._folder.exists():
            self._create(programs)
        account.hand_over(self._folder, account.SERVER)
        # PostgreSQL would take a zombie or a reused id for its live predecessor.
        pid_file = self._data / "postmaster.pid"
        pid_file.unlink(missing_ok=True)
        previous = Record.read(self._record)
        ports = free_ports(previous.ports if previous else [0])
        options = " ".join(f"-c {name}={value}" for name, value in self._settings.items())
        command = [str(programs / "pg_ctl"), "start", "--timeout=600", "-o", f"-p {ports[0]} {options}"]
        with batch_scheduling():
            self._run(self._folder, command)
        if self._unfinished.exists():
            self._create_database(ports[0])
        Record.of(int(pid_file.read_bytes().split()[0]), ports).write(self._record)

    def stop(self) -> None:
        if (process := self.process()) is None:
            end_strays("postgres", self._data)
            return
        # SIGINT is the fast shutdown, which ends open sessions and still writes a checkpoint.
        with suppress(psutil.NoSuchProcess):
            if sys.platform == "win32":
                subprocess.call([Path(process.exe()).with_name("pg_ctl"), "kill", "INT", str(process.pid)])
            else:
                process.send_signal(signal.SIGINT)
        end(process, grace=120)

    def _url(self, port: int, database: str) -> str:
        password = self._password.read_text(encoding="ascii")
        return f"postgresql://{USER}:{password}@{LOOPBACK}:{port}/{database}"

    def _create(self, programs: Path) -> None:
        """Builds the cluster aside and renames it, so that an interruption leaves no half of one."""
        for abandoned in self._home.glob("postgres-new-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        draft = self._home / f"postgres-new-{secrets.token_hex(4)}"
        draft.mkdir(mode=account.PRIVATE)
        (draft / self._unfinished.name).touch()
        self._password.touch(mode=0o600)
        self._password.write_text(secrets.token_hex(24), encoding="ascii")
        shutil.copy(self._password, draft / "password")
        account.hand_over(draft, account.NOBODY)
        self._run(draft, [str(programs / "initdb"), *_INITDB_OPTIONS, *LOCALE])
        (draft / "password").unlink()
        if self._settings.get("fsync") != "off":
            self._run(draft, [str(programs / "initdb"), "--sync-only"])
        draft.rename(self._folder)

    def _create_database(self, port: int) -> None:
        """On the running server: Windows refuses `postgres --single` to an administrator."""
        import psycopg

        try:
            with (
                psycopg.connect(self._url(port, "postgres"), autocommit=True, connect_timeout=60) as conn,
                suppress(psycopg.errors.DuplicateDatabase),
            ):
                conn.execute(f"CREATE DATABASE {DATABASE}")
        except psycopg.Error as error:
            raise CottonError(f"The embedded PostgreSQL did not create its database ({error}).") from error
        self._unfinished.unlink()

    def _run(self, folder: Path, command: list[str]) -> None:
        with self._log.open("ab") as log:
            status = account.run_in(folder, command, log=log)
        if status != 0:
            raise failure("The embedded PostgreSQL did not start", self._log)
