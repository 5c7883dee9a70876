"""A project's fonts, and a segment's width in pixels."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("segments", sa.Column("max_width", sa.Integer(), nullable=True))
    op.create_table(
        "fonts",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("project_id", sa.BigInteger(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name=op.f("fonts_project_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("fonts_pkey")),
        sa.UniqueConstraint("project_id", "path", name=op.f("fonts_project_id_path_key")),
    )
