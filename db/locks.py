"""The locks that keep a view of a project's lines true until its transaction commits.

A project has two: one for its script and one for people's decisions. Most work takes both. A registration
holds only the first until it is about to commit, and a decision only the second.
"""

from db.connection import Connection, execute, fetch_one

_PROJECTS, _COMPARISONS, _DECISIONS, _UPKEEP = 1, 7, 21, 22
# Whether the project of the batch `b` could be locked, as shared, without waiting.
PROJECT_IS_FREE = " AND ".join(
    f"pg_try_advisory_xact_lock_shared({kind}, CAST(b.project_id AS integer))"
    for kind in (_PROJECTS, _DECISIONS)
)


async def lock_project(conn: Connection, project_id: int, *, shared: bool) -> None:
    """Taken before any row lock: exclusive to change many lines, shared to write one line's text."""
    function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
    statement = f"""SELECT {function}(kind, CAST(:id AS integer))
                    FROM unnest(ARRAY[{_PROJECTS}, {_DECISIONS}]) kind"""
    await execute(conn, statement, id=project_id)


async def lock_script(conn: Connection, project_id: int) -> None:
    await _lock(conn, _PROJECTS, project_id)


async def lock_decisions(conn: Connection, project_id: int) -> None:
    await _lock(conn, _DECISIONS, project_id)


async def outwait_decisions(conn: Connection, project_id: int) -> None:
    """Returns once the decisions that are under way have ended, and holds nothing."""
    # The caught error frees the lock. So would a rollback, at the cost of the prepared statements.
    await execute(
        conn,
        f"""DO $$ BEGIN PERFORM pg_advisory_xact_lock({_DECISIONS}, {project_id:d}); RAISE EXCEPTION 'done';
            EXCEPTION WHEN raise_exception THEN NULL; END $$""",
    )


async def lock_comparison(conn: Connection, project_id: int) -> None:
    """Lets one transaction at a time write the project's findings across lines."""
    await _lock(conn, _COMPARISONS, project_id)


async def try_comparison(conn: Connection, project_id: int) -> bool:
    statement = f"SELECT pg_try_advisory_xact_lock({_COMPARISONS}, CAST(:id AS integer))"
    return bool((await fetch_one(conn, statement, id=project_id))[0])


async def try_upkeep(conn: Connection) -> bool:
    return bool((await fetch_one(conn, f"SELECT pg_try_advisory_xact_lock({_UPKEEP}, 0)"))[0])


async def _lock(conn: Connection, kind: int, project_id: int) -> None:
    await execute(conn, f"SELECT pg_advisory_xact_lock({kind}, CAST(:id AS integer))", id=project_id)
