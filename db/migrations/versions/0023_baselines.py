"""What each project's last export left at rest."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.create_table(
        "baselines",
        sa.Column("project_id", sa.BigInteger(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("paths", JSONB(), nullable=False),
        sa.Column("sources", JSONB(), nullable=False),
        sa.Column("segment_ids", ARRAY(sa.BigInteger()), nullable=False),
        sa.Column("stamps", ARRAY(sa.BigInteger()), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="baselines_project_id_fkey"),
        sa.PrimaryKeyConstraint("project_id", name="baselines_pkey"),
    )
