"""What the checks across lines found. They depend on other lines, so they stand apart from a line's own."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from db.tables.base import metadata, reference, required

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
