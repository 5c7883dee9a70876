"""Runs that share the turns of a twin."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.add_column("runs", sa.Column("twin_of", sa.BigInteger(), nullable=True))
    op.create_index(
        "runs_twins",
        "runs",
        ["twin_of"],
        postgresql_where=sa.text("closed_at IS NULL AND twin_of IS NOT NULL"),
    )
