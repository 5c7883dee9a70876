"""Spending over time, in periods few enough to chart."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel

from db.views import Amount

Unit = Literal["hour", "day", "week"]
_LENGTHS: dict[Unit, timedelta] = {
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
}
_MONDAY = datetime(2001, 1, 1, tzinfo=UTC)
_FEWEST = 12


class Period(BaseModel):
    """`by_kind` has `translate`, `audit` and `draft`. `total_usd` is all that was spent up to its end."""

    start: datetime
    cost_usd: Amount
    by_kind: dict[str, Amount]
    total_usd: Amount


class Timeline(BaseModel):
    """Up to the latest spending, with no period left out. Days and weeks are those of UTC."""

    unit: Unit
    periods: list[Period]


def timeline(spent: Sequence[tuple[datetime, str, Decimal]]) -> Timeline:
    if not spent:
        return Timeline(unit="day", periods=[])
    span = max(one[0] for one in spent) - min(one[0] for one in spent)
    unit: Unit = "hour" if span < timedelta(days=1) else "day" if span < timedelta(days=90) else "week"
    costs: defaultdict[int, defaultdict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    for moment, kind, cost in spent:
        costs[(moment - _MONDAY) // _LENGTHS[unit]][kind] += cost
    periods, total, last = [], Decimal(0), max(costs)
    for number in range(min(*costs, last - _FEWEST + 1), last + 1):
        by_kind = dict(sorted(costs[number].items(), reverse=True))
        cost = sum(by_kind.values(), Decimal(0))
        total += cost
        start = _MONDAY + number * _LENGTHS[unit]
        periods.append(Period(start=start, cost_usd=cost, by_kind=by_kind, total_usd=total))
    return Timeline(unit=unit, periods=periods)
