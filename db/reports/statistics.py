"""A project's figures, by locale. Segments that have left the script count only towards cost."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterable, Sequence
from decimal import Decimal
from typing import TypeVar

from cotton.delivery.sampling import Standing
from cotton.engine.states import LineState
from db.connection import Connection, Database, Row, fetch_all
from db.script import samples
from db.views import Amount, View

T = TypeVar("T")

PROVENANCES = ("machine", "machine_approved", "human", "pseudo")
COMMONEST = 5

_IN_SCRIPT = "l.segment_id NOT IN (SELECT id FROM segments WHERE removed_at IS NOT NULL)"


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
    sample: Standing | None = None


async def progress(conn: Connection, project_id: int) -> list[Progress]:
    """States, staleness and who made the text: one pass over the lines."""
    rows = await fetch_all(
        conn,
        f"""SELECT l.locale, l.state, l.origin, count(*) AS lines,
                   count(*) FILTER (WHERE l.made_from <> l.inputs) AS stale,
                   count(*) FILTER (WHERE l.state = 'translated' AND l.reason = 'flagged') AS flagged,
                   coalesce(sum(char_length(l.text)), 0) AS characters
            FROM lines l WHERE l.project_id = :id AND {_IN_SCRIPT} GROUP BY 1, 2, 3""",
        id=project_id,
    )
    return [_progress(locale, group) for locale, group in sorted(_by_locale(rows).items())]


async def by_locale(database: Database, project_id: int) -> list[LocaleFigures]:
    """Each query reads a large table, so they run side by side."""

    async def apart(query: Callable[[Connection, int], Awaitable[T]]) -> T:
        async with database.connect() as conn:
            return await query(conn, project_id)

    bases, spent, verdicts, reviews, sampled = await asyncio.gather(
        apart(progress), apart(_costs), apart(_judgments), apart(_reviews), apart(samples.standings)
    )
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


def _band(score: str) -> str:
    """The lower edge of a score's half-point band. A 10 belongs to the last."""
    return f"least(floor({score} * 2) / 2, 9.5)"


async def _costs(conn: Connection, project_id: int) -> Sequence[Row]:
    return await fetch_all(
        conn,
        """SELECT r.locale, sum(r.cost_usd) AS cost_usd FROM runs r
           WHERE r.batch_id IN (SELECT id FROM batches WHERE project_id = :id AND spent_usd > 0)
           GROUP BY 1""",
        id=project_id,
    )


async def _judgments(conn: Connection, project_id: int) -> Sequence[Row]:
    """Verdicts on a model's candidates, counted. Pseudo-localization has no account and is left out."""
    return await fetch_all(
        conn,
        f"""SELECT r.locale, j.turn = 1 AS first, j.passed, j.failed_gates,
                   CASE WHEN j.passed THEN {_band("j.score")} END AS band, count(*) AS verdicts
            FROM judgments j JOIN runs r ON r.id = j.run_id
            WHERE r.batch_id IN (SELECT id FROM batches WHERE project_id = :id AND account IS NOT NULL)
            GROUP BY 1, 2, 3, 4, 5""",
        id=project_id,
    )


async def _reviews(conn: Connection, project_id: int) -> Sequence[Row]:
    """People's decisions on text that the judge had passed. A text approved and then edited counts once."""
    return await fetch_all(
        conn,
        f"""SELECT locale, band, count(*) AS reviewed, count(*) FILTER (WHERE rejected) AS rejected,
                   count(*) FILTER (WHERE changed AND NOT rejected) AS changed
            FROM (SELECT l.locale, max({_band("d.score")}) AS band,
                         bool_or(d.action = 'send_back') AS rejected,
                         bool_or(d.text_after <> d.text_before) AS changed
                  FROM decisions d JOIN lines l ON l.id = d.line_id
                  WHERE l.project_id = :id AND d.score IS NOT NULL AND NOT d.undone
                    AND d.action IN ('approve', 'edit', 'send_back', 'import', 'file_edit')
                  GROUP BY l.id, d.text_before HAVING bool_or(d.state_before = 'translated')) AS texts
            GROUP BY 1, 2""",
        id=project_id,
    )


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
