"""The queue: a project's lines, filtered, searched and paged by a cursor."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from cotton.checkout.config import Locale
from cotton.engine.reviewing import Text
from cotton.engine.states import LineState, Origin
from cotton.errors import InputError
from db.connection import Connection, Row, execute, fetch_all, fetch_one, fetch_optional
from db.patterns import like_pattern
from db.script.across import HAS_FINDING
from db.tables.access import PASSED, RANK, RANKED, SETTLED, SHUFFLE

# A line's place in an order: the number of its stretch, and its keys.
Cursor = Annotated[str, Field(pattern=r"^[0-9](_-?[0-9]{1,15}){1,3}$")]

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
    findings: bool = Field(False, description="Only lines in which a check in code found something.")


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
    "speaker": "l.speaker = ANY (CAST(:speaker AS text[]))",
    "scene": "l.scene = ANY (CAST(:scene AS text[]))",
    "term": "l.headwords @> ARRAY[CAST(:term AS text)]",
}
# One relation, so that RANK's bare column names are the line's.
_LINES = """(SELECT l.*, s.file_id, s.position, s.short_id, s.key, s.text AS source, s.speaker, s.scene,
                    s.terms AS headwords, s.removed_at
             FROM lines l JOIN segments s ON s.id = l.segment_id) l"""


class _Stretch(NamedTuple):
    """Part of an order that one index can walk: which lines, and what they are sorted by."""

    scope: str
    keys: tuple[str, ...]


_SORTINGS = {
    # The index holds only finished lines, so that registration does not pay for it. The others follow them.
    "worst": (
        _Stretch(RANKED, (RANK, "l.id")),
        _Stretch("state IN ('pending', 'draft', 'needs_credential')", ("l.id",)),
    ),
    "script": (_Stretch("true", ("l.file_id", "l.position", "l.id")),),
    # One fixed shuffle, entered at a place that the seed chooses.
    "sample": (
        _Stretch(f"{SHUFFLE} >= hashint8(:seed)", (SHUFFLE, "l.id")),
        _Stretch(f"{SHUFFLE} < hashint8(:seed)", (SHUFFLE, "l.id")),
    ),
}


async def page(
    conn: Connection, project_id: int, wanted: Filter, after: str | None, limit: int
) -> list[Place]:
    """Needs a snapshot: otherwise a line that moves between two stretches is missed, or listed twice."""
    first, *start = [0] if after is None else map(int, after.split("_"))
    stretches = _SORTINGS[wanted.order][first:]
    if not stretches or (start and len(start) != len(stretches[0].keys)):
        raise InputError("the cursor belongs to another order", "Start again without it.")
    # The best plan depends on how rare the values are.
    await execute(conn, "SET LOCAL plan_cache_mode = force_custom_plan")
    conditions, values = await _conditions(conn, project_id, wanted)
    places: list[Place] = []
    for number, (scope, keys) in enumerate(stretches, first):
        past = _past(keys) if start and number == first else "true"
        rows = await fetch_all(
            conn,
            f"""SELECT {", ".join(keys)} FROM {_LINES} WHERE {" AND ".join([*conditions, scope, past])}
                ORDER BY {", ".join(keys)} LIMIT :limit""",
            **values,
            **{f"after{index}": key for index, key in enumerate(start)},
            limit=limit - len(places),
        )
        places += [Place(row[-1], _cursor(number, row)) for row in rows]
        if len(places) == limit:
            break
    return places


async def following(conn: Connection, project_id: int, wanted: Filter, line_id: int) -> int | None:
    """The line that comes after this one in the queue, whether or not this one passes the filter."""
    for number, (scope, keys) in enumerate(_SORTINGS[wanted.order]):
        statement = f"SELECT {', '.join(keys)} FROM {_LINES} WHERE l.id = :id AND {scope}"
        if row := await fetch_optional(conn, statement, id=line_id, seed=wanted.seed):
            places = await page(conn, project_id, wanted, _cursor(number, row), 1)
            return places[0].line_id if places else None
    return None


async def needing_a_person(conn: Connection, project_id: int, locale: str | None) -> int:
    """Subtracts the few removed lines, so that the rest are counted in the index alone."""
    count = f"""SELECT count(*) FROM lines WHERE project_id = :project_id AND state = 'needs_review'
                {"AND locale = :locale" * bool(locale)}"""
    removed = "segment_id = ANY (array(SELECT id FROM segments WHERE removed_at IS NOT NULL))"
    statement = f"SELECT ({count}) - ({count} AND {removed})"
    return int((await fetch_one(conn, statement, project_id=project_id, locale=locale))[0])


async def any_waiting(conn: Connection, project_id: int, locale: str | None) -> bool:
    """Whether a line has yet to be translated."""
    statement = f"""SELECT 1 FROM {_LINES} WHERE project_id = :project_id AND removed_at IS NULL
                    AND {_SORTINGS["worst"][1].scope} {"AND locale = :locale" * bool(locale)} LIMIT 1"""
    return await fetch_optional(conn, statement, project_id=project_id, locale=locale) is not None


def _cursor(stretch: int, keys: Row) -> str:
    return "_".join(map(str, (stretch, *keys)))


def _past(keys: tuple[str, ...]) -> str:
    def compare(count: int, operator: str) -> str:
        bounds = ", ".join(f":after{index}" for index in range(count))
        return f"({', '.join(keys[:count])}) {operator} ({bounds})"

    # An index can use only a comparison that stays within its table.
    return " AND ".join([compare(len(keys), ">"), *(compare(count, ">=") for count in range(1, len(keys)))])


async def _conditions(conn: Connection, project_id: int, wanted: Filter) -> tuple[list[str], dict[str, Any]]:
    values = wanted.model_dump(mode="json", include={*_CONDITIONS, "seed"})
    values["project_id"] = project_id
    conditions = ["l.project_id = :project_id", "l.removed_at IS NULL"]
    conditions += [condition for name, condition in _CONDITIONS.items() if values[name] is not None]
    for column in ("speaker", "scene"):
        if values[column] is not None:
            values[column] = await _spellings(conn, column, values[column])
    if wanted.findings:
        conditions.append(HAS_FINDING)
    if wanted.undecided:
        conditions.append(f"{RANKED} AND {RANK} < {SETTLED}")
    if wanted.order == "sample":
        conditions.append(PASSED)
    if wanted.stale is not None:
        conditions.append(
            "l.made_from <> l.inputs" if wanted.stale else "(l.made_from <> l.inputs) IS NOT TRUE"
        )
    if wanted.q:
        values["pattern"] = like_pattern(wanted.q)
        values["segments"] = segments = await _matching_segments(
            conn, project_id, wanted.q, values["pattern"]
        )
        in_source = _holds(wanted.q, "l.source", "l.key")
        if len(segments) <= _FEW_SEGMENTS:
            in_source = "l.segment_id = ANY (CAST(:segments AS bigint[]))"
        conditions.append(f"(l.text {_like(wanted.q)} :pattern OR {in_source})")
    return conditions, values


async def _spellings(conn: Connection, column: str, name: str) -> list[str]:
    """A name in each letter case that occurs. The planner knows how rare these are, but not their lower()."""
    statement = f"SELECT DISTINCT {column} FROM segments WHERE lower({column}) = lower(:name)"
    return [row[0] for row in await fetch_all(conn, statement, name=name)]


def _like(text: str) -> str:
    """Folding case is most of a scan's work, and many scripts have no case."""
    return "LIKE" if text.lower() == text.upper() else "ILIKE"


def _holds(text: str, *columns: str) -> str:
    """For columns that no index searches. To find ASCII letters, the C collation's quick folding will do."""
    collation = 'COLLATE "C"' if text.isascii() else ""
    return " OR ".join(f"{column} {collation} {_like(text)} :pattern" for column in columns)


async def _matching_segments(conn: Connection, project_id: int, text: str, pattern: str) -> list[int]:
    rows = await fetch_all(
        conn,
        f"""SELECT s.id FROM segments s
            WHERE s.file_id IN (SELECT id FROM files WHERE project_id = :project_id)
              AND ({_holds(text, "s.text", "s.key")} OR s.short_id = :text) LIMIT :limit""",
        project_id=project_id,
        text=text,
        pattern=pattern,
        limit=_FEW_SEGMENTS + 1,
    )
    return [row.id for row in rows]
