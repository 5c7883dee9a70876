"""The segments that a project's last export left at rest, each with a stamp that any write changes."""

from collections.abc import Mapping, Sequence

from db.attributes import ATTRIBUTE_COLUMNS
from db.connection import Connection, Row, as_json, execute, fetch_all, fetch_optional

_CONTENT = f"s.file_id, s.key, s.text, s.terms, s.skip, s.locked_text, {ATTRIBUTE_COLUMNS}"
# A line's `xmin` changes whoever writes it. A segment's would too when a new one only moves it down.
_STAMPS = f"""
    SELECT s.id, l.inputs, l.stamp + hashtext(CAST(({_CONTENT}) AS text)) AS stamp
    FROM (SELECT segment_id, sum(hashtext(CAST(xmin AS text))) AS stamp, min(inputs COLLATE "C") AS inputs
          FROM lines WHERE project_id = :id {{}} GROUP BY 1) l
    JOIN segments s ON s.id = l.segment_id"""
_NOTED = "SELECT n.* FROM baselines b, unnest(b.segment_ids, b.stamps) n (id, stamp) WHERE b.project_id = :id"


async def find(conn: Connection, project_id: int) -> Row | None:
    statement = "SELECT digest, paths, sources FROM baselines WHERE project_id = :id"
    return await fetch_optional(conn, statement, id=project_id)


async def resting(conn: Connection, project_id: int) -> dict[int, str]:
    """The noted segments that nobody has written since, each with the inputs of one of its lines."""
    # Compared here, since the planner expects ten rows of an array and would search it for each segment.
    statement = "SELECT segment_ids, stamps FROM baselines WHERE project_id = :id"
    noted = dict(zip(*(await fetch_optional(conn, statement, id=project_id) or ()), strict=True))
    rows = await fetch_all(conn, _STAMPS.format(""), id=project_id)
    return {id_: inputs for id_, inputs, stamp in rows if noted.get(id_) == stamp}


async def save(
    conn: Connection,
    project_id: int,
    digest: str,
    paths: Sequence[str],
    sources: Mapping[str, str],
    *,
    kept: Sequence[int],
    added: Sequence[int],
) -> None:
    """The segments `kept` keep the stamps that they have, and those `added` are stamped now."""
    await execute(
        conn,
        f"""INSERT INTO baselines (project_id, digest, paths, sources, segment_ids, stamps)
            SELECT :id, :digest, CAST(:paths AS jsonb), CAST(:sources AS jsonb),
                   coalesce(array_agg(id), '{{}}'), coalesce(array_agg(stamp), '{{}}')
            FROM ({_NOTED} AND n.id <> ALL (CAST(:dropped AS bigint[])) UNION ALL SELECT id, stamp
                  FROM ({_STAMPS.format("AND segment_id = ANY (CAST(:added AS bigint[]))")}) x) stamped
            ON CONFLICT (project_id) DO UPDATE SET (digest, paths, sources, segment_ids, stamps) =
                (excluded.digest, excluded.paths, excluded.sources, excluded.segment_ids, excluded.stamps)""",
        id=project_id,
        digest=digest,
        paths=as_json(paths),
        sources=as_json(sources),
        dropped=await _dropped(conn, project_id, kept),
        added=list(added),
    )


async def _dropped(conn: Connection, project_id: int, kept: Sequence[int]) -> list[int]:
    if not kept:
        await forget(conn, project_id)
    row = await fetch_optional(
        conn, "SELECT segment_ids FROM baselines WHERE project_id = :id", id=project_id
    )
    return list(set(row.segment_ids).difference(kept)) if row else []


async def forget(conn: Connection, project_id: int) -> None:
    await execute(conn, "DELETE FROM baselines WHERE project_id = :id", id=project_id)
