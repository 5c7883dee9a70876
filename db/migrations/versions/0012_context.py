"""A project's synopsis, and the chains in which a scene's packs go."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column(
        "projects", sa.Column("synopsis", postgresql.JSONB(), server_default=sa.text("'{}'"), nullable=False)
    )
    op.add_column("runs", sa.Column("follows", sa.BigInteger(), nullable=True))
