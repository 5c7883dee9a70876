"""Tunes the embedded Temporal's SQLite file for very many short workflows."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

# Temporal has an index for each of some 60 search attributes, and writes them all for every workflow.
# A search by anything else gives the same answer, from a scan of the last half hour's workflows.
KEPT_INDEXES = ("default_idx", "by_workflow_id", "by_workflow_type", "by_status")
# Without these figures SQLite looks for due timers from the oldest on. Once deletions have fallen behind,
# every look passes all of theirs, and leaves them no time to catch up.
_TIMER_STATISTICS = """
    ANALYZE sqlite_master;
    DELETE FROM sqlite_stat1 WHERE tbl = 'timer_tasks';
    INSERT INTO sqlite_stat1 VALUES ('timer_tasks', 'sqlite_autoindex_timer_tasks_1', '1000 1000 1 1');"""


def tune(file: Path) -> None:
    # The server works without this, only more slowly, and it reports a damaged file itself.
    with suppress(sqlite3.Error), closing(sqlite3.connect(file, timeout=10)) as database:
        names = database.execute(
            """SELECT name FROM sqlite_master
               WHERE type = 'index' AND tbl_name = 'executions_visibility' AND sql LIKE 'CREATE INDEX %'"""
        )
        drops = "".join(f'DROP INDEX "{name}";' for (name,) in names if name not in KEPT_INDEXES)
        # In one transaction, since a running server reads statistics only when the schema has changed.
        database.executescript(f"BEGIN IMMEDIATE; {drops} {_TIMER_STATISTICS} COMMIT;")
