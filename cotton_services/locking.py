"""Locking a segment, as after voice recording, so that its lines only get proposals."""

from db.connection import Connection, Row
from db.locks import lock_project
from db.script import segments


async def set_locked(conn: Connection, segment: Row, locked: bool) -> None:
    # No registration or workflow may be acting on what the lock was.
    await lock_project(conn, segment.project_id, shared=False)
    await segments.set_locked(conn, segment.id, locked)
