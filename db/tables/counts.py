"""Counts of the large tables, which triggers keep (see the migration that makes them).

A statement only ever adds rows here, with what it has changed, and there is no foreign key. So no writer
waits for another. A figure is the sum of its rows. The sweep folds them into one `total` for each key.
"""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from db.tables.base import Moment, Money, flag, metadata, partial_index, required
from db.tables.script import lines, segments


def _counts(name: str, keys: dict[str, Any], figures: dict[str, Any]) -> sa.Table:
    return sa.Table(
        name,
        metadata,
        *(required(column, kind) for column, kind in (keys | figures).items()),
        flag("total"),
        partial_index(f"{name}_totals", *keys, where="total", unique=True),
        info={"keys": tuple(keys), "figures": tuple(figures)},
    )


def _numbers(*names: str) -> dict[str, Any]:
    return dict.fromkeys(names, sa.BigInteger)


_IN_LOCALE = {"project_id": sa.BigInteger, "locale": sa.Text}

COUNTS = (
    # The lines of removed segments are among them. `origin` is empty for a line without text.
    _counts(
        "line_counts",
        _IN_LOCALE | {"state": sa.Text, "origin": sa.Text},
        _numbers("lines", "stale", "flagged", "characters"),
    ),
    _counts(
        "run_counts",
        {"batch_id": sa.BigInteger, "locale": sa.Text},
        _numbers("runs", "closed", "superseded") | {"cost_usd": Money},
    ),
    # `band` is the lower edge of a passing score's half point, and 0 for a verdict that failed.
    _counts(
        "verdict_counts",
        _IN_LOCALE | {"first": sa.Boolean, "passed": sa.Boolean, "band": sa.Float, "failed_gates": JSONB},
        _numbers("verdicts"),
    ),
    _counts("review_counts", _IN_LOCALE | {"band": sa.Float}, _numbers("reviewed", "rejected", "changed")),
    _counts("spending_counts", {"batch_id": sa.BigInteger, "hour": Moment}, {"cost_usd": Money}),
)

lines.append_constraint(partial_index("lines_skipped", "project_id", "locale", where="reason = 'skipped'"))
segments.append_constraint(partial_index("segments_removed", "file_id", where="removed_at IS NOT NULL"))
segments.append_constraint(partial_index("segments_to_rerecord", "file_id", where="locked_text <> text"))
