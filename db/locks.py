"""The lock that keeps a registration's view of a project's lines true until it commits."""

from db.connection import Connection, execute

_PROJECTS, _COMPARISONS = 1, 7
# Whether the project of the batch `b` could be locked, as shared, without waiting.
PROJECT_IS_FREE = f"pg_try_advisory_xact_lock_shared({_PROJECTS}, CAST(b.project_id AS integer))"


async def lock_project(conn: Connection, project_id: int, *, shared: bool) -> None:
    """Taken before any row lock: exclusive to register, shared to write one line's text."""
    function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
    await execute(conn, f"SELECT {function}({_PROJECTS}, CAST(:id AS integer))", id=project_id)


async def lock_comparison(conn: Connection, project_id: int) -> None:
    """Lets one holder of the project's shared lock at a time write its findings across lines."""
    await execute(conn, f"SELECT pg_advisory_xact_lock({_COMPARISONS}, CAST(:id AS integer))", id=project_id)
