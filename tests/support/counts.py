"""The stored counts, held against a count of the rows themselves."""

from db.connection import fetch_all

_BAND = "least(floor({} * 2) / 2, 9.5)"
# By table: the keys, the figures, and both from the rows.
_RECOUNTS = {
    "line_counts": (
        "project_id, locale, state, origin",
        "lines, stale, flagged, characters",
        """SELECT project_id, locale, state, coalesce(origin, ''), count(*),
                  count(*) FILTER (WHERE made_from <> inputs),
                  count(*) FILTER (WHERE state = 'translated' AND reason = 'flagged'),
                  coalesce(sum(char_length(text)), 0)
           FROM lines WHERE project_id IS NOT NULL GROUP BY 1, 2, 3, 4""",
    ),
    "run_counts": (
        "batch_id, locale",
        "runs, closed, superseded, cost_usd",
        """SELECT batch_id, locale, count(*), count(closed_at), count(*) FILTER (WHERE state = 'superseded'),
                  sum(cost_usd)
           FROM runs GROUP BY 1, 2""",
    ),
    "verdict_counts": (
        "project_id, locale, first, passed, band, failed_gates",
        "verdicts",
        f"""SELECT b.project_id, r.locale, j.turn = 1, j.passed,
                   CASE WHEN j.passed THEN {_BAND.format("j.score")} ELSE 0 END, j.failed_gates, count(*)
            FROM judgments j JOIN runs r ON r.id = j.run_id JOIN batches b ON b.id = r.batch_id
            WHERE b.account IS NOT NULL GROUP BY 1, 2, 3, 4, 5, 6""",
    ),
    "review_counts": (
        "project_id, locale, band",
        "reviewed, rejected, changed",
        f"""SELECT project_id, locale, band, count(*), count(*) FILTER (WHERE rejected),
                   count(*) FILTER (WHERE changed AND NOT rejected)
            FROM (SELECT f.project_id, l.locale, max({_BAND.format("d.score")}) AS band,
                         bool_or(d.action = 'send_back') AS rejected,
                         bool_or(d.text_after <> d.text_before) AS changed
                  FROM decisions d JOIN lines l ON l.id = d.line_id
                  JOIN segments s ON s.id = l.segment_id JOIN files f ON f.id = s.file_id
                  WHERE d.score IS NOT NULL AND NOT d.undone
                    AND d.action IN ('approve', 'edit', 'send_back', 'import', 'file_edit')
                  GROUP BY f.id, l.id, d.text_before HAVING bool_or(d.state_before = 'translated')) AS texts
            GROUP BY 1, 2, 3""",
    ),
    "spending_counts": (
        "batch_id, hour",
        "cost_usd",
        """SELECT batch_id, date_trunc('hour', ended_at, 'UTC'), sum(cost_usd) FROM calls
           WHERE cost_usd > 0 AND ended_at IS NOT NULL GROUP BY 1, 2""",
    ),
}


def _differences(table, keys, figures, recount):
    sums = [f"sum({figure})" for figure in figures.split(", ")]
    stored = f"""SELECT {keys}, {", ".join(sums)} FROM {table} GROUP BY {keys}
                 HAVING {" OR ".join(f"{one} <> 0" for one in sums)}"""
    return f"""SELECT '{table} has ' || CAST(x AS text) FROM (({stored}) EXCEPT ({recount})) x UNION ALL
               SELECT '{table} lacks ' || CAST(x AS text) FROM (({recount}) EXCEPT ({stored})) x"""


# One statement, so that it sees one moment. It gives a row for each figure that is wrong.
MISCOUNTS = " UNION ALL ".join(_differences(table, *parts) for table, parts in _RECOUNTS.items())


async def miscounts(database):
    async with database.connect() as conn:
        return [row[0] for row in await fetch_all(conn, MISCOUNTS)]
