"""What a reviewer compares a line with: its other locales, and the other uses of a phrase."""

from typing import Literal

from db.connection import Connection, execute, fetch_all
from db.patterns import like_pattern
from db.reports import reading
from db.reports.reading import Line
from db.views import View


class Use(View):
    """`count` lines have this source and this translation. `line` is one of them, approved if any is."""

    line: Line
    count: int


class Uses(View):
    """`total` counts the different pairs of source and translation, of which `uses` are the first."""

    total: int
    uses: list[Use]


async def other_locales(conn: Connection, line_id: int) -> list[Line]:
    rows = await fetch_all(
        conn,
        """SELECT o.id FROM lines l JOIN lines o ON o.segment_id = l.segment_id AND o.id <> l.id
           WHERE l.id = :id ORDER BY o.locale""",
        id=line_id,
    )
    return await reading.get_lines(conn, [row.id for row in rows])


async def uses(
    conn: Connection,
    project_id: int,
    locale: str,
    phrase: str,
    side: Literal["source", "translation"],
    limit: int,
) -> Uses:
    """Approved ones come first, and then short ones, in which the phrase's rendering is easiest to see."""
    await execute(conn, "SET LOCAL plan_cache_mode = force_custom_plan")
    rows = await fetch_all(
        conn,
        f"""SELECT coalesce(min(l.id) FILTER (WHERE l.state = 'approved'), min(l.id)) AS id,
                   count(*) AS lines, count(*) OVER () AS total
            FROM segments s JOIN lines l ON l.segment_id = s.id
            WHERE l.project_id = :project AND l.locale = :locale AND s.removed_at IS NULL AND NOT s.skip
              AND l.origin <> 'pseudo' AND coalesce(l.made_from_source, s.text) = s.text
              AND {"s" if side == "source" else "l"}.text ILIKE :phrase
            GROUP BY s.text, l.text
            ORDER BY bool_or(l.state = 'approved') DESC, length(s.text), 1 LIMIT :limit""",
        project=project_id,
        locale=locale,
        phrase=like_pattern(phrase),
        limit=limit,
    )
    lines = await reading.get_lines(conn, [row.id for row in rows])
    found = [Use(line=line, count=row.lines) for line, row in zip(lines, rows, strict=True)]
    return Uses(total=rows[0].total if rows else 0, uses=found)
