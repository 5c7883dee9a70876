"""A scene as a reviewer reads it: its lines in order, each with what the judge said of its text."""

from cotton_services.story import Citation
from db.connection import Connection
from db.reports import reading, scenes
from db.reports.scenes import SceneName
from db.views import View

# A longer scene, such as a file that names none, is read in parts.
PART = 500


class SceneLine(View):
    line: reading.Line
    citations: list[Citation]


class Scene(SceneName):
    """`lines` start at `offset` among the scene's `total`."""

    locale: str
    total: int
    offset: int
    lines: list[SceneLine]
    following: SceneName | None


async def scene(
    conn: Connection, project_id: int, locale: str, name: SceneName, *, offset: int = 0, at: str | None = None
) -> Scene | None:
    """With `at`, a segment's id, it gives the part that holds that segment."""
    members = await scenes.members(conn, project_id, locale, name)
    if not members:
        return None
    offset = next((n - n % PART for n, one in enumerate(members) if one.short_id == at), offset)
    return Scene(
        file=name.file,
        scene=name.scene,
        locale=locale,
        total=len(members),
        offset=offset,
        lines=await scene_lines(conn, [one.id for one in members[offset : offset + PART]]),
        following=await scenes.following(conn, project_id, locale, members[0]),
    )


async def scene_lines(conn: Connection, line_ids: list[int]) -> list[SceneLine]:
    quoted = await scenes.citations(conn, line_ids)
    return [
        SceneLine(line=line, citations=Citation.each(quoted.get(line.line_id, ())))
        for line in await reading.get_lines(conn, line_ids)
    ]
