"""Guidance that is edited and drafted in the review app."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("projects", sa.Column("filed_guidance", postgresql.JSONB()))
    op.create_table(
        "drafts",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("project_id", sa.BigInteger(), sa.ForeignKey("projects.id"), nullable=False),
        sa.Column("batch_id", sa.BigInteger(), sa.ForeignKey("batches.id")),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("result", postgresql.JSONB()),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.text("now()")),
    )
    op.create_table(
        "draft_rows",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("project_id", sa.BigInteger(), sa.ForeignKey("projects.id"), nullable=False),
        sa.Column("proposal", postgresql.JSONB(), nullable=False),
        sa.Column("by_model", sa.Boolean(), nullable=False, server_default=sa.text("false")),
        sa.Column("outcome", sa.Text(), nullable=False, server_default=sa.text("'waiting'")),
        sa.Column("decided_by", sa.Text()),
        sa.CheckConstraint("outcome IN ('waiting', 'accepted', 'rejected')", name="draft_rows_outcome_known"),
    )
    op.create_index("draft_rows_by_project", "draft_rows", ["project_id"])
