"""Projects and their source files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from cotton.checkout.sources import Guidance, Source
from cotton.engine.settings import BatchSettings
from cotton.registration.plan import Project
from db.connection import Connection, Row, as_json, execute, fetch_all, fetch_one, fetch_optional

_GUIDANCE = TypeAdapter(Guidance)


async def find(conn: Connection, name: str) -> Project | None:
    row = await fetch_optional(conn, "SELECT * FROM projects WHERE name = :name", name=name)
    if row is None:
        return None
    settings = BatchSettings.model_validate(row.settings)
    guidance = guidance_of(row)
    if row.filed_guidance:
        guidance = replace(guidance, filed=_GUIDANCE.validate_python(row.filed_guidance))
    return Project(row.id, row.name, settings, guidance, row.checkout, row.exports)


def guidance_of(row: Row) -> Guidance:
    return _GUIDANCE.validate_python(
        {"terms": row.glossary, "cast": row.cast_sheet, "styles": row.styles, "synopsis": row.synopsis}
    )


async def names(conn: Connection) -> list[str]:
    return [row.name for row in await fetch_all(conn, "SELECT name FROM projects ORDER BY id DESC")]


async def ensure(conn: Connection, name: str) -> int:
    statement = "SELECT id FROM projects WHERE name = :name"
    if found := await fetch_optional(conn, statement, name=name):
        return int(found.id)
    await execute(conn, "INSERT INTO projects (name) VALUES (:name) ON CONFLICT DO NOTHING", name=name)
    return int((await fetch_one(conn, statement, name=name)).id)


async def save_settings(conn: Connection, project_id: int, settings: BatchSettings) -> None:
    statement = "UPDATE projects SET settings = CAST(:settings AS jsonb) WHERE id = :id"
    await execute(conn, statement, id=project_id, settings=as_json(settings))


async def save_guidance(conn: Connection, project_id: int, guidance: Guidance) -> None:
    await execute(
        conn,
        """UPDATE projects SET glossary = CAST(:terms AS jsonb), cast_sheet = CAST(:cast AS jsonb),
                               styles = CAST(:styles AS jsonb), synopsis = CAST(:synopsis AS jsonb),
                               filed_guidance = CAST(:filed AS jsonb)
           WHERE id = :id""",
        id=project_id,
        filed=as_json(guidance.filed) if guidance.filed else None,
        terms=as_json(guidance.terms),
        cast=as_json(guidance.cast),
        styles=as_json(dict(guidance.styles)),
        synopsis=as_json({"game": guidance.synopsis.game, "scenes": dict(guidance.synopsis.folded().scenes)}),
    )


async def save_checkout(conn: Connection, project_id: int, checkout: Mapping[str, str]) -> None:
    statement = "UPDATE projects SET checkout = CAST(:checkout AS jsonb) WHERE id = :id"
    await execute(conn, statement, id=project_id, checkout=as_json(dict(checkout)))


async def add_exports(conn: Connection, project_id: int, paths: Sequence[str]) -> None:
    await execute(
        conn,
        """UPDATE projects SET exports = (
               SELECT coalesce(jsonb_agg(DISTINCT path ORDER BY path), '[]')
               FROM jsonb_array_elements(exports || CAST(:paths AS jsonb)) AS path)
           WHERE id = :id""",
        id=project_id,
        paths=as_json(paths),
    )


async def settled(conn: Connection, project_id: int) -> dict[str, Any]:
    return dict((await fetch_one(conn, "SELECT settled FROM projects WHERE id = :id", id=project_id)).settled)


async def save_settled(conn: Connection, project_id: int, value: Mapping[str, object]) -> None:
    statement = "UPDATE projects SET settled = CAST(:value AS jsonb) WHERE id = :id"
    await execute(conn, statement, id=project_id, value=as_json(value))


async def stamp(conn: Connection, project_id: int, running: int | None) -> str:
    """Changes with the project's guidance and with any write to its segments or lines, whoever makes it.

    The writes of the batch `running` are left out. Whatever else changes a line meanwhile leaves a decision,
    a batch or a superseded run.
    """
    rows = "count(*) || ':' || coalesce(sum(hashtextextended(x.id || '/' || x.xmin, 0)), 0)"
    lines = f"SELECT {rows} FROM lines x WHERE x.project_id = p.id"
    if running:
        lines = f"""concat_ws(':', (SELECT max(id) FROM batches WHERE project_id = p.id),
            (SELECT count(*) FROM runs WHERE batch_id = :batch AND state = 'superseded'),
            (SELECT {rows} FROM decisions x JOIN lines l ON l.id = x.line_id WHERE l.project_id = p.id))"""
    row = await fetch_one(
        conn,
        f"""SELECT md5(concat(settings, glossary, cast_sheet)), ({lines}),
                   (SELECT {rows} FROM files f JOIN segments x ON x.file_id = f.id WHERE f.project_id = p.id)
            FROM projects p WHERE id = :id""",
        id=project_id,
        batch=running,
    )
    return " ".join(row)


async def files(conn: Connection, project_id: int, *, textless: bool = False) -> Sequence[Row]:
    """`id`, `path`, `options`, `has_content`, `size` and `end` of the files that have segments.

    `textless` adds the Ink files that have none, without which a translated story does not compile.
    """
    return await fetch_all(
        conn,
        """SELECT f.id, f.path, f.options, f.content IS NOT NULL AS has_content, count(s.id) AS size,
                  coalesce(max(s.position) + 1, 0) AS "end"
           FROM files f LEFT JOIN segments s ON s.file_id = f.id AND s.removed_at IS NULL
           WHERE f.project_id = :id AND (s.id IS NOT NULL OR :textless AND f.format = 'ink')
           GROUP BY f.id ORDER BY f.path""",
        id=project_id,
        textless=textless,
    )


async def locales(conn: Connection, project_id: int, *, tried: bool) -> dict[str, list[str]]:
    """For each file's path, the locales that it has real text in and, if `tried`, those of any batch."""
    rows = await fetch_all(
        conn,
        """SELECT f.path, array_agg(x.locale ORDER BY x.locale) AS locales
           FROM (SELECT DISTINCT s.file_id, l.locale FROM lines l JOIN segments s ON s.id = l.segment_id
                 WHERE l.project_id = :id AND s.removed_at IS NULL
                   AND (l.origin <> 'pseudo' AND l.reason IS DISTINCT FROM 'skipped' OR :tried
                        AND l.locale IN (SELECT unnest(locales) FROM batches WHERE project_id = :id))) x
           JOIN files f ON f.id = x.file_id GROUP BY f.path""",
        id=project_id,
        tried=tried,
    )
    return {row.path: row.locales for row in rows}


async def references(conn: Connection, project_id: int) -> list[str]:
    """The locales that batches have named as references."""
    statement = """SELECT DISTINCT jsonb_array_elements_text(settings -> 'reference') AS locale
                   FROM batches WHERE project_id = :id"""
    return [row.locale for row in await fetch_all(conn, statement, id=project_id)]


async def is_worked_on(conn: Connection, project_id: int, locale: str) -> bool:
    """Whether a batch translated into the locale, or a reviewer changed one of its texts."""
    row = await fetch_one(
        conn,
        """SELECT EXISTS (SELECT FROM batches WHERE project_id = :id AND :locale = ANY (locales))
                  OR EXISTS (SELECT FROM decisions d JOIN lines l ON l.id = d.line_id
                             WHERE l.project_id = :id AND l.locale = :locale AND d.action = 'edit')""",
        id=project_id,
        locale=locale,
    )
    return bool(row[0])


async def content(conn: Connection, file_id: int) -> bytes:
    return bytes((await fetch_one(conn, "SELECT content FROM files WHERE id = :id", id=file_id)).content)


async def _add_patterns(conn: Connection, project_id: int, source: Source) -> None:
    """A service sends a script piece by piece, so what is learned from the pieces adds up."""
    await execute(
        conn,
        """UPDATE files
           SET patterns = (SELECT jsonb_agg(DISTINCT one ORDER BY one)
                           FROM jsonb_array_elements(patterns || CAST(:patterns AS jsonb)) AS one)
           WHERE project_id = :project_id AND path = :path AND content IS NULL
             AND NOT patterns @> CAST(:patterns AS jsonb)""",
        project_id=project_id,
        path=source.path,
        patterns=as_json(source.patterns),
    )


async def save_file(conn: Connection, project_id: int, source: Source) -> int:
    """A service's entries leave the row of a file that already exists as it is."""
    await execute(
        conn,
        """INSERT INTO files AS f
               (project_id, path, format, source_locale, markup, patterns, options, content)
           VALUES (:project_id, :path, :format, :source_locale, :markup, CAST(:patterns AS jsonb),
                   CAST(:options AS jsonb), :content)
           ON CONFLICT (project_id, path) DO UPDATE
           SET (format, source_locale, markup, patterns, options, content) =
               (excluded.format, excluded.source_locale, excluded.markup, excluded.patterns,
                excluded.options, excluded.content)
           WHERE excluded.content IS NOT NULL
             AND (f.source_locale, f.markup, f.patterns, f.options, f.content) IS DISTINCT FROM
                 (excluded.source_locale, excluded.markup, excluded.patterns, excluded.options,
                  excluded.content)""",
        project_id=project_id,
        path=source.path,
        format=source.document.format if source.document else "service",
        source_locale=source.source_locale,
        markup=source.markup,
        patterns=as_json(source.patterns),
        options=as_json(source.options),
        content=source.content,
    )
    if source.document is None and source.learned:
        await _add_patterns(conn, project_id, source)
    statement = "SELECT id FROM files WHERE project_id = :project_id AND path = :path"
    return int((await fetch_one(conn, statement, project_id=project_id, path=source.path)).id)
