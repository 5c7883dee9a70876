"""A source locale and a markup profile for each segment that comes without a file."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("segments", sa.Column("source_locale", sa.Text(), nullable=True))
    op.add_column("segments", sa.Column("markup", sa.Text(), nullable=True))
