"""Reading and writing a project's segments in bulk."""

from collections.abc import Mapping, Sequence
from operator import attrgetter

from cotton.entries import ATTRIBUTE_NAMES, Entry
from cotton.script.lines import ScriptSegment
from db.attributes import ATTRIBUTE_COLUMNS
from db.connection import Connection, allocate_ids, copy_rows, execute, fetch_all, fetch_one
from db.staging import assignments, staged

_COLUMNS = (
    "id",
    "file_id",
    "short_id",
    "position",
    "terms",
    "skip",
    "locked_text",
    "key",
    "text",
    *ATTRIBUTE_NAMES,
)
_of_entry = attrgetter("key", "text", *ATTRIBUTE_NAMES)


async def load(
    conn: Connection, project_id: int, paths: Sequence[str], keys: Sequence[str] | None = None
) -> list[ScriptSegment]:
    """The segments of the files, or only those with the keys, and removed ones that may come back."""
    rows = await fetch_all(
        conn,
        f"""SELECT f.path, s.position, s.id, s.short_id, s.terms, s.skip, s.locked_text,
                   s.removed_at IS NOT NULL, s.key, s.text, {ATTRIBUTE_COLUMNS}
            FROM files f JOIN segments s ON s.file_id = f.id
            WHERE f.project_id = :project_id AND (f.path = ANY(:paths) OR s.removed_at IS NOT NULL)
              AND (CAST(:keys AS text[]) IS NULL OR s.key IN (SELECT unnest(CAST(:keys AS text[]))))
            ORDER BY array_position(CAST(:paths AS text[]), f.path), s.position, s.id DESC""",
        project_id=project_id,
        paths=list(paths),
        keys=None if keys is None else list(keys),
    )
    return [
        ScriptSegment(
            path,
            Entry(key, text, 0, *attributes),
            position,
            id_,
            short_id,
            tuple(terms),
            skip,
            locked,
            removed,
        )
        for path, position, id_, short_id, terms, skip, locked, removed, key, text, *attributes in rows
    ]


async def short_ids(conn: Connection, project_id: int) -> frozenset[str]:
    statement = """SELECT array(SELECT s.short_id FROM files f JOIN segments s ON s.file_id = f.id
                                WHERE f.project_id = :id)"""
    return frozenset((await fetch_one(conn, statement, id=project_id))[0])


async def save(
    conn: Connection,
    segments: Sequence[ScriptSegment],
    removed: Sequence[ScriptSegment],
    file_ids: Mapping[str, int],
) -> None:
    """Writes the segments that changed, and gives new ones their ids."""

    def row(one: ScriptSegment) -> tuple[object, ...]:
        place = one.id, file_ids[one.file], one.short_id, one.position
        return *place, list(one.terms), one.skip, one.locked_text, *_of_entry(one.entry)

    new = [segment for segment in segments if not segment.id]
    changed = [segment for segment in segments if segment.id and segment.changed]
    await _shift(conn, [one for one in changed if one.quiet])
    changed = [one for one in changed if not one.quiet]
    # Two segments may swap keys, so those that move leave the unique index first.
    leaving = [segment.id for segment in (*removed, *(one for one in changed if one.moved))]
    if leaving:
        await execute(conn, "UPDATE segments SET removed_at = now() WHERE id = ANY(:ids)", ids=leaving)
    if changed:
        async with staged(conn, "segments", _COLUMNS, map(row, changed)):
            update = f"UPDATE segments s SET {assignments(_COLUMNS[1:])}, removed_at = NULL"
            await execute(conn, f"{update} FROM staged WHERE s.id = staged.id")
    for segment, id_ in zip(new, await allocate_ids(conn, "segments", len(new)), strict=True):
        segment.id = id_
    await copy_rows(conn, "segments", _COLUMNS, map(row, new))


async def _shift(conn: Connection, quiet: Sequence[ScriptSegment]) -> None:
    """One new line moves all those below it, and changes nothing else in them."""
    if quiet:
        await execute(
            conn,
            """UPDATE segments s SET position = n.position
               FROM unnest(CAST(:ids AS bigint[]), CAST(:positions AS integer[])) n (id, position)
               WHERE s.id = n.id""",
            ids=[one.id for one in quiet],
            positions=[one.position for one in quiet],
        )


async def label(conn: Connection, segment_ids: Sequence[int], source_locale: str, markup: str) -> None:
    """Gives segments their own source locale and markup, unless they belong to a stored script."""
    await execute(
        conn,
        """UPDATE segments s SET source_locale = :locale, markup = :markup FROM files f
           WHERE s.id = ANY(:ids) AND f.id = s.file_id AND f.content IS NULL
             AND (s.source_locale, s.markup) IS DISTINCT FROM (:locale, :markup)""",
        ids=list(segment_ids),
        locale=source_locale,
        markup=markup,
    )


async def set_markup(conn: Connection, profiles: Mapping[int, str]) -> None:
    """For those of a script's segments whose profile differs from their file's."""
    statement = """UPDATE segments s SET markup = own.markup
                   FROM unnest(CAST(:ids AS bigint[]), CAST(:profiles AS text[])) AS own (id, markup)
                   WHERE s.id = own.id"""
    await execute(conn, statement, ids=list(profiles), profiles=list(profiles.values()))


async def unlabel(conn: Connection, file_ids: Sequence[int]) -> None:
    statement = """UPDATE segments SET source_locale = NULL, markup = NULL
                   WHERE file_id = ANY(:ids) AND markup IS NOT NULL"""
    await execute(conn, statement, ids=list(file_ids))


async def set_locked(conn: Connection, segment_id: int, locked: bool) -> None:
    statement = "UPDATE segments SET locked_text = CASE WHEN :locked THEN text END WHERE id = :id"
    await execute(conn, statement, id=segment_id, locked=locked)
