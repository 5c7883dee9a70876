"""The findings of the checks across lines."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "findings_across",
        sa.Column("line_id", sa.BigInteger(), nullable=False),
        sa.Column("check_id", sa.Text(), nullable=False),
        sa.Column("text_digest", sa.Text(), nullable=False),
        sa.Column("waiver", sa.Text(), nullable=False),
        sa.Column("finding", JSONB(), nullable=False),
        sa.ForeignKeyConstraint(["line_id"], ["lines.id"], name="findings_across_line_id_fkey"),
    )
    op.create_index("findings_across_by_line", "findings_across", ["line_id"])
