"""A project's figures, by locale. Segments that have left the script count only towards cost."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal

from cotton.delivery.sampling import SampleFigures
from cotton.engine.states import LineState
from db.connection import Connection, Database, Row, execute, fetch_all, snapshot
from db.script import samples
from db.views import Amount, View

PROVENANCES = ("machine", "machine_approved", "human", "pseudo")
COMMONEST = 5

# The stored counts of the project's lines, less the lines of its removed segments.
_IN_SCRIPT = """
    SELECT locale, state, origin, lines, stale, flagged, characters FROM line_counts WHERE project_id = :id
    UNION ALL
    SELECT l.locale, l.state, coalesce(l.origin, ''), -count(*),
           -count(*) FILTER (WHERE l.made_from <> l.inputs),
           -count(*) FILTER (WHERE l.state = 'translated' AND l.reason = 'flagged'),
           -coalesce(sum(char_length(l.text)), 0)
    FROM files f JOIN segments s ON s.file_id = f.id,
         LATERAL (SELECT * FROM lines WHERE segment_id = s.id OFFSET 0) l
    WHERE f.project_id = :id AND s.removed_at IS NOT NULL AND l.project_id = :id GROUP BY 1, 2, 3"""


class Share(View):
    lines: int
    characters: int


class Band(View):
    """Candidates that the judge passed with a score from `low` up to `high`, and what people made of them."""

    low: float
    high: float
    passed: int
    reviewed: int
    changed: int
    rejected: int


class Progress(View):
    locale: str
    total: int
    counts: dict[LineState, int]
    stale: int
    provenance: dict[str, Share]
    # Translated lines in which the judge found a major fault.
    flagged: int = 0


class LocaleFigures(Progress):
    first_turn_passed: int
    first_turn_total: int
    first_turn_rate: float | None
    failing_checks: dict[str, int]
    cost_usd: Amount
    bands: list[Band]
    sample: SampleFigures | None = None


async def progress(conn: Connection, project_id: int) -> list[Progress]:
    """States, staleness and who made the text."""
    rows = await fetch_all(
        conn,
        f"""SELECT locale, state, nullif(origin, '') AS origin,
                   {_sums("lines", "stale", "flagged", "characters")}
            FROM ({_IN_SCRIPT}) counted GROUP BY 1, 2, 3 HAVING sum(lines) > 0""",
        id=project_id,
    )
    return [_progress(locale, group) for locale, group in sorted(_by_locale(rows).items())]


async def by_state(conn: Connection, project_id: int, locales: Sequence[str]) -> Sequence[Row]:
    """For each state: `lines`, and how many of them are `stale`, `pseudo` and `flagged`."""
    return await fetch_all(
        conn,
        f"""SELECT state, {_sums("lines", "stale", "flagged")},
                   CAST(sum(CASE origin WHEN 'pseudo' THEN lines ELSE 0 END) AS bigint) AS pseudo
            FROM ({_IN_SCRIPT}) counted WHERE locale = ANY (:locales) GROUP BY 1""",
        id=project_id,
        locales=list(locales),
    )


async def spans_script(conn: Connection, batch_id: int) -> bool:
    """Whether the batch is for all of the project's segments, in locales that the project still has."""
    statement = """SELECT FROM batches b WHERE id = :id AND segment_ids IS NULL
                   AND NOT EXISTS (SELECT FROM withdrawals WHERE project_id = b.project_id
                                   AND kind = 'locale' AND name = ANY (b.locales))
                   AND NOT EXISTS (SELECT FROM files f JOIN segments s ON s.file_id = f.id
                                   WHERE f.project_id = b.project_id AND f.id <> ALL (b.file_ids)
                                     AND s.removed_at IS NULL)"""
    return bool(await execute(conn, statement, id=batch_id))


async def by_locale(database: Database, project_id: int) -> list[LocaleFigures]:
    async with snapshot(database) as conn:
        bases, spent = await progress(conn, project_id), await _costs(conn, project_id)
        verdicts, reviews = await _judgments(conn, project_id), await _reviews(conn, project_id)
        sampled = await samples.figures_by_locale(conn, project_id)
    costs = {row.locale: row.cost_usd for row in spent}
    judged, reviewed = _by_locale(verdicts), _by_locale(reviews)
    figures = []
    for base in bases:
        judgments = judged[base.locale]
        first = sum(row.verdicts for row in judgments if row.first)
        passed = sum(row.verdicts for row in judgments if row.first and row.passed)
        figures.append(
            LocaleFigures(
                **dict(base),
                first_turn_passed=passed,
                first_turn_total=first,
                first_turn_rate=passed / first if first else None,
                failing_checks=_commonest(judgments),
                cost_usd=costs.get(base.locale, Decimal(0)),
                bands=_bands(judgments, reviewed[base.locale]),
                sample=sampled.get(base.locale),
            )
        )
    return figures


def _sums(*figures: str) -> str:
    return ", ".join(f"CAST(sum({figure}) AS bigint) AS {figure}" for figure in figures)


async def _costs(conn: Connection, project_id: int) -> Sequence[Row]:
    statement = """SELECT locale, sum(cost_usd) AS cost_usd FROM run_counts
                   WHERE batch_id IN (SELECT id FROM batches WHERE project_id = :id) GROUP BY 1"""
    return await fetch_all(conn, statement, id=project_id)


async def _judgments(conn: Connection, project_id: int) -> Sequence[Row]:
    """Verdicts on a model's candidates, counted."""
    return await fetch_all(
        conn,
        f"""SELECT locale, first, passed, failed_gates, CASE WHEN passed THEN band END AS band,
                   {_sums("verdicts")}
            FROM verdict_counts WHERE project_id = :id GROUP BY 1, 2, 3, 4, 5 HAVING sum(verdicts) > 0""",
        id=project_id,
    )


async def _reviews(conn: Connection, project_id: int) -> Sequence[Row]:
    """People's decisions on text that the judge had passed. A text approved and then edited counts once."""
    statement = f"""SELECT locale, band, {_sums("reviewed", "rejected", "changed")} FROM review_counts
                    WHERE project_id = :id GROUP BY 1, 2 HAVING sum(reviewed) > 0"""
    return await fetch_all(conn, statement, id=project_id)


def _by_locale(rows: Iterable[Row]) -> defaultdict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.locale].append(row)
    return groups


def _provenance(row: Row) -> str | None:
    """Who made the text that ships. Text in other states is not exported."""
    if row.state == LineState.APPROVED:
        return "machine_approved" if row.origin == "machine" else "human"
    return row.origin if row.state == LineState.TRANSLATED else None


def _progress(locale: str, rows: Sequence[Row]) -> Progress:
    def share(name: str) -> Share:
        own = [row for row in rows if _provenance(row) == name]
        return Share(lines=sum(row.lines for row in own), characters=sum(row.characters for row in own))

    return Progress(
        locale=locale,
        total=sum(row.lines for row in rows),
        counts={state: sum(row.lines for row in rows if row.state == state) for state in LineState},
        stale=sum(row.stale for row in rows),
        provenance={name: share(name) for name in PROVENANCES},
        flagged=sum(row.flagged for row in rows),
    )


def _commonest(judgments: Iterable[Row]) -> dict[str, int]:
    failures: Counter[str] = Counter()
    for row in judgments:
        failures.update(dict.fromkeys(row.failed_gates, row.verdicts))
    return dict(sorted(failures.items(), key=lambda item: (-item[1], item[0]))[:COMMONEST])


def _bands(judgments: Sequence[Row], reviews: Sequence[Row]) -> list[Band]:
    lows = {row.band for row in (*judgments, *reviews)} - {None}
    return [
        Band(
            low=low,
            high=low + 0.5,
            passed=sum(row.verdicts for row in judgments if row.band == low),
            reviewed=sum(row.reviewed for row in reviews if row.band == low),
            changed=sum(row.changed for row in reviews if row.band == low),
            rejected=sum(row.rejected for row in reviews if row.band == low),
        )
        for low in sorted(lows)
    ]
