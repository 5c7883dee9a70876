"""A sample's further tries, and the indexes through which an edit finds the lines to compare it with."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

_INDEXES = (
    "segments_by_text ON segments (hashtext(text))",
    """segments_by_head ON segments (
           hashtext(split_part(text, ' ', CASE WHEN strpos(text, ' of ') > 0 THEN 1 ELSE -1 END)))
       WHERE length(text) <= 40 AND strpos(text, ' ') > 0""",
    """segments_by_talk ON segments (hashtext(lower(speaker) || '/' || CASE WHEN listener = ''
           THEN CAST(file_id AS text) || '/' || scene ELSE lower(listener) END))
       WHERE speaker <> ''""",
    "lines_by_text ON lines (hashtext(lower(btrim(text)))) WHERE text IS NOT NULL",
)


def upgrade() -> None:
    for name in ("grown_from", "set_aside"):
        op.add_column("samples", sa.Column(name, sa.Integer(), server_default=sa.text("0"), nullable=False))
    for index in _INDEXES:
        op.execute(f"CREATE INDEX {index}")
