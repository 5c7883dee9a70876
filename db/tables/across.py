"""What the checks across lines found. They depend on other lines, so they stand apart from a line's own."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from db.tables.base import metadata, reference, required
from db.tables.script import lines, segments

findings_across = sa.Table(
    "findings_across",
    metadata,
    reference("line_id", "lines"),
    required("check_id", sa.Text),
    # The finding holds only while the line has the text with this MD5.
    required("text_digest", sa.Text),
    # The key of the waiver that would cover it.
    required("waiver", sa.Text),
    required("finding", JSONB),
    sa.Index("findings_across_by_line", "line_id"),
)

# What lines must share to have a bearing on one another. An edit finds its fellows through these indexes,
# whatever the size of the script. `{0}` is the table's alias and a dot.
SOURCE = "hashtext({0}text)"
TEXT = "hashtext(lower(btrim({0}text)))"
HEAD = "hashtext(split_part({0}text, ' ', CASE WHEN strpos({0}text, ' of ') > 0 THEN 1 ELSE -1 END))"
HAS_HEAD = "length({0}text) <= 40 AND strpos({0}text, ' ') > 0"
TALK = """hashtext(lower({0}speaker) || '/' || CASE WHEN {0}listener = ''
              THEN CAST({0}file_id AS text) || '/' || {0}scene ELSE lower({0}listener) END)"""


def _index(table: sa.Table, name: str, key: str, where: str | None = None) -> None:
    condition = sa.text(where.format("")) if where else None
    table.append_constraint(sa.Index(name, sa.text(key.format("")), postgresql_where=condition))


_index(segments, "segments_by_text", SOURCE)
_index(segments, "segments_by_head", HEAD, HAS_HEAD)
_index(segments, "segments_by_talk", TALK, "speaker <> ''")
_index(lines, "lines_by_text", TEXT, "text IS NOT NULL")
