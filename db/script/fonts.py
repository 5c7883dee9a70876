"""A project's fonts, for workers and servers that have no checkout."""

import asyncio
from collections.abc import Iterable, Mapping

from cotton.fonts.box import Box
from cotton.fonts.font import Font
from cotton.fonts.options import FontOptions
from cotton.fonts.reading import read_font
from db.connection import Connection, Row, execute, fetch_all, fetch_one

# By project and path. A font is megabytes, so a process fetches it again only when its digest has changed.
_loaded: dict[tuple[int, str], Font] = {}


async def save(conn: Connection, project_id: int, fonts: Mapping[str, Font]) -> None:
    stored = await _digests(conn, project_id, fonts)
    for path, font in fonts.items():
        if stored.get(path) != font.digest:
            await execute(
                conn,
                """INSERT INTO fonts (project_id, path, digest, content)
                   VALUES (:id, :path, :digest, :content)
                   ON CONFLICT (project_id, path) DO UPDATE
                   SET (digest, content) = (excluded.digest, excluded.content)""",
                id=project_id,
                path=path,
                digest=font.digest,
                content=font.data,
            )


async def load(conn: Connection, project_id: int, paths: Iterable[str]) -> dict[str, Font]:
    fonts = {}
    for path, digest in (await _digests(conn, project_id, paths)).items():
        font = _loaded.get((project_id, path))
        if font is None or font.digest != digest:
            statement = "SELECT content FROM fonts WHERE project_id = :id AND path = :path"
            row = await fetch_one(conn, statement, id=project_id, path=path)
            font = _loaded[project_id, path] = await asyncio.to_thread(read_font, bytes(row.content), path)
        fonts[path] = font
    return fonts


async def boxes(conn: Connection, lines: Iterable[Row]) -> list[Box | None]:
    """For rows with `project_id`, `file_id`, the file's `options`, `locale`, `max_width` and `max_lines`."""
    files: dict[int, tuple[FontOptions, dict[str, Font]]] = {}
    found = []
    for line in lines:
        if line.file_id not in files:
            options = FontOptions.model_validate(line.options)
            files[line.file_id] = options, await load(conn, line.project_id, options.font_files)
        options, fonts = files[line.file_id]
        found.append(options.box(fonts, line.locale, line.max_width, line.max_lines))
    return found


async def _digests(conn: Connection, project_id: int, paths: Iterable[str]) -> dict[str, str]:
    if not (wanted := list(paths)):
        return {}
    statement = "SELECT path, digest FROM fonts WHERE project_id = :id AND path = ANY (:paths)"
    return {row.path: row.digest for row in await fetch_all(conn, statement, id=project_id, paths=wanted)}
