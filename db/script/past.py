"""What lines held before, from the runs and decisions that gave them their texts."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from cotton.digests import digest
from cotton.script.lines import ScriptLine
from cotton.script.past import Namesake, Past
from db.connection import Connection, fetch_all
from db.kept import KEPT_TURN

_LINES_AT_ONCE = 20_000
# A proposal is in no export until a decision accepts it.
_TEXTS = f"""
    SELECT r.line_id, c.text, r.inputs, r.state = 'translated', true
    FROM runs r JOIN candidates c ON c.run_id = r.id
    WHERE r.line_id = ANY (CAST(:ids AS bigint[])) AND NOT r.proposal
      AND (r.state = 'needs_review' OR r.state = 'translated' AND c.turn = {KEPT_TURN})
    UNION ALL
    SELECT r.line_id, r.source, r.inputs, true, false FROM runs r JOIN segments s ON s.id = r.segment_id
    WHERE r.line_id = ANY (CAST(:ids AS bigint[])) AND r.source <> s.text
    UNION ALL
    SELECT d.line_id, t.text, t.made_from, t.shipped, true FROM decisions d, LATERAL (VALUES
        (d.text_before, coalesce(d.earlier ->> 'made_from', ''), d.state_before <> 'needs_review'),
        (CASE WHEN d.action <> 'conflict' OR d.state_after = 'needs_review' THEN d.text_after END, '',
         d.state_after <> 'needs_review' OR d.action IN ('import', 'file_edit', 'conflict'))
    ) AS t (text, made_from, shipped)
    WHERE d.line_id = ANY (CAST(:ids AS bigint[])) AND t.text IS NOT NULL"""


async def of_lines(conn: Connection, line_ids: Sequence[int]) -> dict[int, list[Past]]:
    found: dict[int, list[Past]] = defaultdict(list)
    for start in range(0, len(line_ids), _LINES_AT_ONCE):
        ids = line_ids[start : start + _LINES_AT_ONCE]
        for line_id, text, *facts in await fetch_all(conn, _TEXTS, ids=list(ids)):
            found[line_id].append(Past(digest(text), *facts))
    return dict(found)


async def namesakes(
    conn: Connection, project_id: int, keys: Collection[str], locales: Collection[str] | None = None
) -> list[Namesake]:
    """The project's lines that have one of the keys, in any file, and a text."""
    if not keys:
        return []
    rows = await fetch_all(
        conn,
        """SELECT f.path, s.key, s.text, l.locale, l.inputs, l.id, l.state, l.reason, l.text, l.origin,
                  l.made_from
           FROM files f JOIN segments s ON s.file_id = f.id JOIN lines l ON l.segment_id = s.id
           WHERE f.project_id = :id AND s.key IN (SELECT unnest(CAST(:keys AS text[]))) AND l.text IS NOT NULL
             AND (CAST(:locales AS text[]) IS NULL OR l.locale = ANY (CAST(:locales AS text[])))""",
        id=project_id,
        keys=list(keys),
        locales=None if locales is None else list(locales),
    )
    return [Namesake(path, key, source, ScriptLine(*line)) for path, key, source, *line in rows]
