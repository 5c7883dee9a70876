"""Looking at an embedded stack from outside."""

from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

from stack.processes import is_alive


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
