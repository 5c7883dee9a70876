"""How much of a call's output was thinking."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.add_column("calls", sa.Column("thinking_tokens", sa.Integer(), nullable=True))
