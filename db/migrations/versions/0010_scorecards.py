"""The scorecards of audits."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "scorecards",
        sa.Column("batch_id", sa.BigInteger(), sa.ForeignKey("batches.id"), primary_key=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("blank", sa.Text()),
        sa.Column("card", sa.JSON()),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.text("now()")),
    )
