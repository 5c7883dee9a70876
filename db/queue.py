"""The queue: a project's lines, filtered, searched and paged by a cursor."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from cotton.config import Locale
from cotton.reviewing import Text
from cotton.states import LineState, Origin
from db.connection import Connection, execute, fetch_all, fetch_one
from db.tables.access import RANK, RANKED

# Three numbers: a line's place in the order that was asked for.
Cursor = Annotated[str, Field(pattern=r"^-?[0-9]{1,15}(_-?[0-9]{1,15}){2}$")]

_SETTLED, _WAITING = 5000, 6000
_WAITING_STATES = (LineState.PENDING, LineState.DRAFT, LineState.NEEDS_CREDENTIAL)
# Past this many matching segments, a search finds a page sooner by walking the queue than by listing them.
_FEW_SEGMENTS = 1_000


class Filter(BaseModel):
    locale: Locale | None = None
    state: LineState | None = None
    reason: Text | None = None
    origin: Origin | None = None
    stale: bool | None = None
    undecided: bool = Field(False, description="Only finished lines that await a person's decision.")
    file: Text | None = None
    key: Text | None = None
    speaker: Text | None = None
    scene: Text | None = None
    term: Text | None = Field(None, description="A glossary term that the source uses.")
    q: Text | None = Field(None, description="Part of the source, key or translation, in any letter case.")
    order: Literal["worst", "script", "sample"] = Field(
        "worst", description="`sample` shuffles the lines that the judge passed, by `seed`."
    )
    seed: int = Field(0, ge=0, lt=2**31)


@dataclass(frozen=True, slots=True)
class Place:
    line_id: int
    cursor: str


_CONDITIONS = {
    "locale": "l.locale = :locale",
    "state": "l.state = :state",
    "reason": "l.reason = :reason",
    "origin": "l.origin = :origin",
    "file": "l.file_id = (SELECT id FROM files WHERE project_id = :project_id AND path = :file)",
    "key": "l.key = :key",
    "speaker": "lower(l.speaker) = lower(:speaker)",
    "scene": "l.scene = :scene",
    "term": "l.headwords @> ARRAY[CAST(:term AS text)]",
}
# One relation, so that RANK's bare column names are the line's.
_LINES = """(SELECT l.*, s.file_id, s.position, s.short_id, s.key, s.text AS source, s.speaker, s.scene,
                    s.terms AS headwords, s.removed_at
             FROM lines l JOIN segments s ON s.id = l.segment_id) l"""
_KEYS = {
    "worst": (RANK, "l.id"),
    "waiting": ("l.id",),
    "script": ("l.file_id", "l.position", "l.id"),
    "sample": ("hashint8extended(l.id, :seed) >> 16", "l.id"),
}


async def page(
    conn: Connection, project_id: int, wanted: Filter, after: str | None, limit: int
) -> list[Place]:
    # The best plan depends on how rare the values are.
    await execute(conn, "SET LOCAL plan_cache_mode = force_custom_plan")
    conditions, values = await _conditions(conn, project_id, wanted)
    start = None if after is None else [int(part) for part in after.split("_")]

    async def walk(order: str, scope: str, start: list[int] | None, limit: int) -> list[Place]:
        keys = _KEYS[order]
        where, bounds = [*conditions, scope], {}
        if start is not None:
            bounds = {f"after{index}": part for index, part in enumerate(start[-len(keys) :])}
            where.append(f"({', '.join(keys)}) > ({', '.join(f':{name}' for name in bounds)})")
        rows = await fetch_all(
            conn,
            f"""SELECT {", ".join(keys)} FROM {_LINES} WHERE {" AND ".join(where)}
                ORDER BY {", ".join(keys)} LIMIT :limit""",
            **values,
            **bounds,
            limit=limit,
        )
        return [Place(row[-1], _cursor(order, tuple(row))) for row in rows]

    if wanted.order == "script":
        return await walk("script", "true", start, limit)
    if wanted.order == "sample":
        return await walk("sample", "l.state = 'translated' AND l.score IS NOT NULL", start, limit)
    # The index holds only finished lines, so that registration does not pay for it. The others follow them.
    waiting = start is not None and start[1] >= _WAITING
    places = [] if waiting or wanted.state in _WAITING_STATES else await walk("worst", RANKED, start, limit)
    if len(places) < limit and not wanted.undecided and wanted.state in (None, *_WAITING_STATES):
        scope = "l.state IN ('pending', 'draft', 'needs_credential')"
        places += await walk("waiting", scope, start if waiting else None, limit - len(places))
    return places


async def following(conn: Connection, project_id: int, wanted: Filter, line_id: int) -> int | None:
    """The line that comes after this one in the queue."""
    keys = ", ".join(_KEYS[wanted.order])
    statement = f"SELECT {RANKED}, {keys} FROM {_LINES} WHERE l.id = :id"
    ranked, *place = await fetch_one(conn, statement, id=line_id, seed=wanted.seed)
    waiting = wanted.order == "worst" and not ranked
    cursor = _cursor("waiting", (line_id,)) if waiting else _cursor(wanted.order, tuple(place))
    places = await page(conn, project_id, wanted, cursor, 1)
    return places[0].line_id if places else None


async def needing_a_person(conn: Connection, project_id: int, locale: str | None) -> int:
    row = await fetch_one(
        conn,
        f"""SELECT count(*) AS lines FROM lines l
            WHERE project_id = :project_id AND state = 'needs_review' {"AND locale = :locale" * bool(locale)}
              AND segment_id NOT IN (SELECT id FROM segments WHERE removed_at IS NOT NULL)""",
        project_id=project_id,
        locale=locale,
    )
    return int(row.lines)


def _cursor(order: str, keys: tuple[int, ...]) -> str:
    if order == "waiting":
        keys = (_WAITING, *keys)
    return "_".join(map(str, (0, *keys)[-3:]))


async def _conditions(conn: Connection, project_id: int, wanted: Filter) -> tuple[list[str], dict[str, Any]]:
    values = wanted.model_dump(mode="json", include={*_CONDITIONS, "seed"})
    values["project_id"] = project_id
    conditions = ["l.project_id = :project_id", "l.removed_at IS NULL"]
    conditions += [condition for name, condition in _CONDITIONS.items() if values[name] is not None]
    if wanted.undecided:
        conditions.append(f"{RANKED} AND {RANK} < {_SETTLED}")
    if wanted.stale is not None:
        conditions.append(
            "l.made_from <> l.inputs" if wanted.stale else "(l.made_from <> l.inputs) IS NOT TRUE"
        )
    if wanted.q:
        values["pattern"] = "%" + re.sub(r"[\\%_]", r"\\\g<0>", wanted.q) + "%"
        values["segments"] = segments = await _matching_segments(
            conn, project_id, wanted.q, values["pattern"]
        )
        in_source = "l.source ILIKE :pattern OR l.key ILIKE :pattern"
        if len(segments) <= _FEW_SEGMENTS:
            in_source = "l.segment_id = ANY (CAST(:segments AS bigint[]))"
        conditions.append(f"(l.text ILIKE :pattern OR {in_source})")
    return conditions, values


async def _matching_segments(conn: Connection, project_id: int, text: str, pattern: str) -> list[int]:
    rows = await fetch_all(
        conn,
        """SELECT s.id FROM segments s
           WHERE s.file_id IN (SELECT id FROM files WHERE project_id = :project_id)
             AND (s.text ILIKE :pattern OR s.key ILIKE :pattern OR s.short_id = :text) LIMIT :limit""",
        project_id=project_id,
        text=text,
        pattern=pattern,
        limit=_FEW_SEGMENTS + 1,
    )
    return [row.id for row in rows]
