"""Stored counts of lines, runs, verdicts, reviews and spending, and the triggers that keep them."""

from typing import NamedTuple

from alembic import op

revision = "0022"
down_revision = "0021"


class Counts(NamedTuple):
    name: str
    counted: str
    keys: dict[str, str]
    figures: dict[str, str]
    # Gives the keys and figures for `{rows}`, which stands for some rows of the counted table.
    select: str


_MONEY = "numeric(22, 10)"
_IN_LOCALE = {"project_id": "bigint", "locale": "text"}
_LINES = Counts(
    "line_counts",
    "lines",
    _IN_LOCALE | {"state": "text", "origin": "text"},
    dict.fromkeys(("lines", "stale", "flagged", "characters"), "bigint"),
    """SELECT project_id, locale, state, coalesce(origin, ''), 1, ((made_from <> inputs) IS TRUE)::int,
              ((state = 'translated' AND reason = 'flagged') IS TRUE)::int, coalesce(char_length(text), 0)
       FROM {rows} l WHERE project_id IS NOT NULL""",
)
_RUNS = Counts(
    "run_counts",
    "runs",
    {"batch_id": "bigint", "locale": "text"},
    {"runs": "bigint", "closed": "bigint", "superseded": "bigint", "cost_usd": _MONEY},
    """SELECT batch_id, locale, 1, (closed_at IS NOT NULL)::int, (state = 'superseded')::int, cost_usd
       FROM {rows} r""",
)
# Pseudo-localization has no account, and is left out.
_VERDICTS = Counts(
    "verdict_counts",
    "judgments",
    _IN_LOCALE | {"first": "boolean", "passed": "boolean", "band": "float", "failed_gates": "jsonb"},
    {"verdicts": "bigint"},
    """SELECT r.project_id, r.locale, j.turn = 1, j.passed,
              CASE WHEN j.passed THEN least(floor(j.score * 2) / 2, 9.5) ELSE 0 END, j.failed_gates, 1
       FROM {rows} j, LATERAL (SELECT b.project_id, r.locale FROM runs r JOIN batches b ON b.id = r.batch_id
                               WHERE r.id = j.run_id AND b.account IS NOT NULL OFFSET 0) r""",
)
# People's decisions on text that the judge had passed. A text approved and then edited counts once.
_REVIEWS = Counts(
    "review_counts",
    "decisions",
    _IN_LOCALE | {"band": "float"},
    dict.fromkeys(("reviewed", "rejected", "changed"), "bigint"),
    """SELECT l.project_id, l.locale, t.band, 1, t.rejected::int,
              ((t.changed AND NOT t.rejected) IS TRUE)::int
       FROM (SELECT line_id, max(least(floor(score * 2) / 2, 9.5)) AS band,
                    bool_or(action = 'send_back') AS rejected, bool_or(text_after <> text_before) AS changed
             FROM {rows} d WHERE score IS NOT NULL AND NOT undone
               AND action IN ('approve', 'edit', 'send_back', 'import', 'file_edit')
             GROUP BY line_id, text_before HAVING bool_or(state_before = 'translated')) t,
            LATERAL (SELECT f.project_id, l.locale
                     FROM lines l JOIN segments s ON s.id = l.segment_id JOIN files f ON f.id = s.file_id
                     WHERE l.id = t.line_id OFFSET 0) l""",
)
_SPENDING = Counts(
    "spending_counts",
    "calls",
    {"batch_id": "bigint", "hour": "timestamptz"},
    {"cost_usd": _MONEY},
    """SELECT batch_id, date_trunc('hour', ended_at, 'UTC'), cost_usd
       FROM {rows} c WHERE cost_usd > 0 AND ended_at IS NOT NULL""",
)
# For each event, the rows that come and those that go.
_EVENTS = {"INSERT": ("new_rows", None), "UPDATE": ("new_rows", "old_rows"), "DELETE": (None, "old_rows")}


def _with_fellows(new: str | None, old: str | None) -> tuple[str, str]:
    """A line's decisions count together, so all of them go and come. Whoever decides has locked the line."""
    lines = " UNION ".join(
        f"SELECT DISTINCT line_id FROM {one} WHERE score IS NOT NULL" for one in (new, old) if one
    )
    now = f"""SELECT d.* FROM ({lines}) c,
                   LATERAL (SELECT * FROM decisions WHERE line_id = c.line_id OFFSET 0) d"""
    before = [now, *[f"EXCEPT ALL TABLE {new}"] * bool(new), *[f"UNION ALL TABLE {old}"] * bool(old)]
    return f"({now})", f"({' '.join(before)})"


def _add(counts: Counts, coming: str | None, going: str | None) -> str:
    keys, columns = ", ".join(counts.keys), ", ".join(counts.keys | counts.figures)
    signed = " UNION ALL ".join(
        f"SELECT {sign} AS sign, * FROM ({counts.select.format(rows=rows)}) x ({columns})"
        for sign, rows in ((1, coming), (-1, going))
        if rows
    )
    sums = [f"sum(sign * {figure})" for figure in counts.figures]
    return f"""INSERT INTO {counts.name} ({columns}) SELECT {keys}, {", ".join(sums)} FROM ({signed}) x
               GROUP BY {keys} HAVING {" OR ".join(f"{one} <> 0" for one in sums)}"""


def _trigger(counts: Counts, event: str, referencing: str, statement: str) -> None:
    name = f"{counts.name}_on_{event.lower()}"
    # A connection keeps its plan, which must not be one that suits only a table that is still small.
    planning = "SET enable_seqscan = off SET jit = off" if "LATERAL" in statement else ""
    op.execute(
        f"""CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql {planning}
            AS $$ BEGIN {statement}; RETURN NULL; END $$"""
    )
    op.execute(
        f"""CREATE TRIGGER {name} AFTER {event} ON {counts.counted} {referencing}
            FOR EACH STATEMENT EXECUTE FUNCTION {name}()"""
    )


def upgrade() -> None:
    op.execute("CREATE INDEX segments_removed ON segments (file_id) WHERE removed_at IS NOT NULL")
    op.execute("CREATE INDEX segments_to_rerecord ON segments (file_id) WHERE locked_text <> text")
    for counts in (_LINES, _RUNS, _VERDICTS, _REVIEWS, _SPENDING):
        columns = ", ".join(
            f"{name} {kind} NOT NULL" for name, kind in (counts.keys | counts.figures).items()
        )
        op.execute(f"CREATE TABLE {counts.name} ({columns}, total boolean NOT NULL DEFAULT false)")
        op.execute(
            f"CREATE UNIQUE INDEX {counts.name}_totals ON {counts.name} ({', '.join(counts.keys)}) WHERE total"
        )
        for event, (new, old) in _EVENTS.items():
            named = f"REFERENCING {f'NEW TABLE {new}' if new else ''} {f'OLD TABLE {old}' if old else ''}"
            rows = _with_fellows(new, old) if counts is _REVIEWS else (new, old)
            _trigger(counts, event, named, _add(counts, *rows))
        _trigger(counts, "TRUNCATE", "", f"DELETE FROM {counts.name}")
        # Making a trigger has locked the table, so no row is missed or counted twice.
        op.execute(_add(counts, counts.counted, None))
