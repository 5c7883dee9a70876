"""Removing and restoring a project's files and locales. Nothing is deleted.

A removed locale's lines have no `project_id`, so no query or index of the project meets them. They keep
their segments, through which a patch still makes them stale.
"""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Literal

from db.connection import Connection, Row, execute, fetch_all
from db.views import View

Kind = Literal["file", "locale"]
_SEGMENTS = "SELECT s.id FROM segments s JOIN files f ON f.id = s.file_id WHERE f.project_id = :id"


class Withdrawal(View):
    kind: Kind
    name: str
    actor: str
    removed_at: datetime


async def listed(conn: Connection, project_id: int) -> list[Withdrawal]:
    statement = """SELECT kind, name, actor, created_at AS removed_at FROM withdrawals
                   WHERE project_id = :id ORDER BY kind, name"""
    return Withdrawal.each(await fetch_all(conn, statement, id=project_id))


async def remove_file(conn: Connection, project_id: int, file: Row, actor: str) -> None:
    await execute(
        conn,
        """WITH gone AS (UPDATE segments SET removed_at = now()
                         WHERE file_id = :file AND removed_at IS NULL RETURNING id)
           INSERT INTO withdrawals (project_id, kind, name, segment_ids, actor)
           VALUES (:id, 'file', :path, array(SELECT id FROM gone), :actor)""",
        id=project_id,
        file=file.id,
        path=file.path,
        actor=actor,
    )


async def restore_file(conn: Connection, project_id: int, path: str) -> int:
    """Returns how many segments came back. Those that another file has taken up since stay there."""
    return await execute(
        conn,
        """WITH undone AS (DELETE FROM withdrawals WHERE (project_id, kind, name) = (:id, 'file', :path)
                           RETURNING segment_ids)
           UPDATE segments SET removed_at = NULL
           WHERE id IN (SELECT unnest(segment_ids) FROM undone)
             AND file_id = (SELECT id FROM files WHERE project_id = :id AND path = :path)""",
        id=project_id,
        path=path,
    )


async def remove_locale(conn: Connection, project_id: int, locale: str, actor: str) -> None:
    statement = (
        "INSERT INTO withdrawals (project_id, kind, name, actor) VALUES (:id, 'locale', :name, :actor)"
    )
    await execute(conn, statement, id=project_id, name=locale, actor=actor)
    await _detach(conn, project_id, [locale])


async def follow_registration(
    conn: Connection, project_id: int, paths: Collection[str], locales: Collection[str]
) -> None:
    """A registration brings back the files and locales that it names, and no other."""
    if not (before := await listed(conn, project_id)):
        return
    await execute(
        conn,
        """DELETE FROM withdrawals WHERE project_id = :id
           AND (kind = 'file' AND name = ANY (:paths) OR kind = 'locale' AND name = ANY (:locales))""",
        id=project_id,
        paths=list(paths),
        locales=list(locales),
    )
    removed = [one.name for one in before if one.kind == "locale"]
    if back := [locale for locale in removed if locale in locales]:
        statement = f"""UPDATE lines SET project_id = :id
                        WHERE project_id IS NULL AND locale = ANY (:locales)
                          AND segment_id IN ({_SEGMENTS})"""
        await execute(conn, statement, id=project_id, locales=back)
    # A table's column or a pivot may have given a new segment a line in a removed locale.
    await _detach(conn, project_id, [locale for locale in removed if locale not in locales])


async def _detach(conn: Connection, project_id: int, locales: Sequence[str]) -> None:
    statement = "UPDATE lines SET project_id = NULL WHERE project_id = :id AND locale = ANY (:locales)"
    await execute(conn, statement, id=project_id, locales=list(locales))


async def lines_of(
    conn: Connection, project_id: int, *, path: str | None = None, locale: str | None = None
) -> dict[str, list[int]]:
    """By locale, the ids of the lines that are in the project."""
    rows = await fetch_all(
        conn,
        """SELECT l.locale, array_agg(l.id) FROM lines l
           JOIN segments s ON s.id = l.segment_id JOIN files f ON f.id = s.file_id
           WHERE l.project_id = :id AND s.removed_at IS NULL
             AND f.path = coalesce(:path, f.path) AND l.locale = coalesce(:locale, l.locale) GROUP BY 1""",
        id=project_id,
        path=path,
        locale=locale,
    )
    return {row[0]: row[1] for row in rows}


async def stored_paths(conn: Connection, project_id: int, locale: str) -> list[str]:
    """The stored files that have lines in the locale."""
    rows = await fetch_all(
        conn,
        """SELECT path FROM files f WHERE project_id = :id AND content IS NOT NULL AND EXISTS (
               SELECT FROM segments s JOIN lines l ON l.segment_id = s.id
               WHERE s.file_id = f.id AND s.removed_at IS NULL AND l.locale = :locale) ORDER BY path""",
        id=project_id,
        locale=locale,
    )
    return [row.path for row in rows]
