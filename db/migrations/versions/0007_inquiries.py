"""Batches that put questions to the model and change no line."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("batches", sa.Column("kind", sa.Text(), nullable=False, server_default="translate"))
    op.add_column("batches", sa.Column("subject", sa.Text()))
    op.add_column(
        "calls", sa.Column("question_ids", ARRAY(sa.BigInteger()), nullable=False, server_default="{}")
    )
    op.create_table(
        "frames",
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("prompt", JSONB(), nullable=False),
    )
    op.create_table(
        "questions",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("batch_id", sa.BigInteger(), sa.ForeignKey("batches.id"), nullable=False),
        sa.Column("pack", sa.Integer(), nullable=False),
        sa.Column("frame", sa.Text(), sa.ForeignKey("frames.digest"), nullable=False),
        sa.Column("line", JSONB(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("answer", JSONB()),
        sa.Column("closed", sa.Boolean(), nullable=False, server_default=sa.text("false")),
        sa.Column("ending", sa.Text()),
        sa.Column("bad_replies", sa.Integer(), nullable=False, server_default=sa.text("0")),
        sa.Column("failures", sa.Integer(), nullable=False, server_default=sa.text("0")),
        sa.Column("pack_limit", sa.Integer()),
        sa.Column("call_id", sa.BigInteger(), sa.ForeignKey("calls.id")),
    )
    op.create_index("questions_by_batch", "questions", ["batch_id"])
    op.create_index("questions_open", "questions", ["batch_id", "pack"], postgresql_where="NOT closed")
    op.create_index("questions_answered", "questions", ["digest"], postgresql_where="answer IS NOT NULL")
