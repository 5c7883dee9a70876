"""Tunes the embedded Temporal's SQLite file for very many short workflows."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

# A search by anything else gives the same answer, from a scan of the last half hour's workflows.
KEPT_INDEXES = ("default_idx", "by_workflow_id", "by_workflow_type", "by_status")


def thin_indexes(file: Path) -> None:
    """Temporal has an index for each of some 60 search attributes, and writes them all for every workflow."""
    # The server works without this, only more slowly, and it reports a damaged file itself.
    with suppress(sqlite3.Error), closing(sqlite3.connect(file, timeout=10)) as database:
        names = database.execute(
            """SELECT name FROM sqlite_master
               WHERE type = 'index' AND tbl_name = 'executions_visibility' AND sql LIKE 'CREATE INDEX %'"""
        )
        drops = "".join(f'DROP INDEX "{name}";' for (name,) in names if name not in KEPT_INDEXES)
        if drops:
            database.executescript(f"BEGIN IMMEDIATE; {drops} COMMIT;")
