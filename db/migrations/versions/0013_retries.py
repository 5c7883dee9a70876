"""Runs that gather for a new pack after a failed turn."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column(
        "runs", sa.Column("gathering", sa.Boolean(), server_default=sa.text("false"), nullable=False)
    )
    op.create_index(
        "runs_gathering", "runs", ["batch_id"], postgresql_where=sa.text("closed_at IS NULL AND gathering")
    )
