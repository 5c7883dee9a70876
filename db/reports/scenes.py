"""A script by scenes. A file's lines that name no scene count as one, whose name is empty."""

from collections import defaultdict
from collections.abc import Sequence

from db.connection import Connection, Row, execute, fetch_all, fetch_optional
from db.patterns import like_pattern
from db.views import View

_LINES = "segments s JOIN lines l ON l.segment_id = s.id AND l.locale = :locale AND s.removed_at IS NULL"


class SceneName(View):
    file: str
    scene: str


class SceneProgress(SceneName):
    """`approved` leaves out lines that are stale."""

    lines: int
    approved: int
    needs_review: int
    stale: int
    opening: str


async def progress(
    conn: Connection, project_id: int, locale: str, q: str, *, unfinished: bool, offset: int, limit: int
) -> list[SceneProgress]:
    await execute(conn, "SET LOCAL plan_cache_mode = force_custom_plan")
    settled = "l.state = 'approved' AND (l.made_from <> l.inputs) IS NOT TRUE"
    rows = await fetch_all(
        conn,
        f"""SELECT c.*, (SELECT text FROM segments s WHERE s.file_id = c.file_id AND s.position = c.first
                           AND s.removed_at IS NULL LIMIT 1) AS opening
            FROM (SELECT f.path AS file, f.id AS file_id, s.scene, min(s.position) AS first,
                         count(*) AS lines, count(*) FILTER (WHERE {settled}) AS approved,
                         count(*) FILTER (WHERE l.state = 'needs_review') AS needs_review,
                         count(*) FILTER (WHERE l.made_from <> l.inputs) AS stale
                  FROM {_LINES} JOIN files f ON f.id = s.file_id
                  WHERE l.project_id = :project {"AND (s.scene ILIKE :q OR f.path ILIKE :q)" * bool(q)}
                  GROUP BY f.id, s.scene {f"HAVING NOT bool_and({settled})" * unfinished}
                  ORDER BY f.id, first OFFSET :offset LIMIT :limit) c
            ORDER BY file_id, first""",
        project=project_id,
        locale=locale,
        q=like_pattern(q),
        offset=offset,
        limit=limit,
    )
    return SceneProgress.each(rows)


async def members(conn: Connection, project_id: int, locale: str, name: SceneName) -> Sequence[Row]:
    """The scene's lines in script order, as `id`, `short_id`, `file_id` and `position`."""
    await execute(conn, "SET LOCAL plan_cache_mode = force_custom_plan")
    return await fetch_all(
        conn,
        f"""SELECT l.id, s.short_id, s.file_id, s.position FROM {_LINES}
            WHERE s.file_id = (SELECT id FROM files WHERE project_id = :project AND path = :file)
              AND s.scene = :scene ORDER BY s.position""",
        project=project_id,
        locale=locale,
        file=name.file,
        scene=name.scene,
    )


async def following(conn: Connection, project_id: int, locale: str, first: Row) -> SceneName | None:
    """The scene that starts next after the one with this first line."""
    has_line = "EXISTS (SELECT FROM lines l WHERE l.segment_id = s.id AND l.locale = :locale)"
    row = await fetch_optional(
        conn,
        f"""SELECT f.path AS file, s.scene FROM files f, LATERAL (
                SELECT s.scene FROM segments s
                WHERE s.file_id = f.id AND s.removed_at IS NULL AND {has_line}
                  AND (f.id > :file OR s.position > :position AND s.scene NOT IN (
                       SELECT scene FROM segments
                       WHERE file_id = :file AND position <= :position AND removed_at IS NULL))
                ORDER BY s.position LIMIT 1) s
            WHERE f.project_id = :project AND f.id >= :file ORDER BY f.id LIMIT 1""",
        project=project_id,
        locale=locale,
        file=first.file_id,
        position=first.position,
    )
    return SceneName.of(row) if row else None


async def citations(conn: Connection, line_ids: Sequence[int]) -> dict[int, list[Row]]:
    """By line, what the judge quoted when it last saw the line's present text."""
    rows = await fetch_all(
        conn,
        """SELECT kept.line_id, q.* FROM (
               SELECT DISTINCT ON (r.line_id) r.line_id, c.run_id, c.turn
               FROM lines l JOIN runs r ON r.line_id = l.id
               JOIN candidates c ON c.run_id = r.id AND c.text = l.text
               WHERE l.id = ANY (:ids) ORDER BY r.line_id, c.run_id DESC, c.turn DESC) kept
           JOIN citations q USING (run_id, turn) ORDER BY q.position""",
        ids=list(line_ids),
    )
    found = defaultdict(list)
    for row in rows:
        found[row.line_id].append(row)
    return found
