"""Random samples, reviewers' marks, and flagged lines."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0009"
down_revision = "0008"

_RANK = (
    "(CASE WHEN state = 'needs_review' THEN (COALESCE(score, 0) * 100)::integer"
    " WHEN made_from <> inputs OR proposal IS NOT NULL THEN 2000"
    " WHEN state = 'translated' AND reason = 'flagged' THEN 2001 + (COALESCE(score, 0) * 99)::integer"
    " WHEN state = 'translated' THEN 3000 + (COALESCE(score, 11) * 100)::integer ELSE 5000 END)"
)


def upgrade() -> None:
    op.create_table(
        "samples",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("project_id", sa.BigInteger(), nullable=False),
        sa.Column("locale", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("line_ids", postgresql.ARRAY(sa.BigInteger()), nullable=False),
        sa.Column("digests", postgresql.ARRAY(sa.Uuid()), nullable=False),
        sa.Column("after_run", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name=op.f("samples_project_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("samples_pkey")),
    )
    op.create_index("samples_by_locale", "samples", ["project_id", "locale"])
    op.create_table(
        "sample_lines",
        sa.Column("sample_id", sa.BigInteger(), nullable=False),
        sa.Column("line_id", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("inputs", sa.Text(), nullable=False),
        sa.Column("after_decision", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["sample_id"], ["samples.id"], name=op.f("sample_lines_sample_id_fkey")),
        sa.ForeignKeyConstraint(["line_id"], ["lines.id"], name=op.f("sample_lines_line_id_fkey")),
        sa.PrimaryKeyConstraint("sample_id", "line_id", name=op.f("sample_lines_pkey")),
    )
    op.add_column("decisions", sa.Column("major", sa.Boolean(), nullable=True))
    op.add_column("decisions", sa.Column("marked_by", sa.Text(), nullable=True))
    op.add_column(
        "judgments", sa.Column("flagged", sa.Boolean(), server_default=sa.text("false"), nullable=False)
    )
    op.drop_index("lines_queue", "lines")
    op.create_index(
        "lines_queue",
        "lines",
        [
            *("project_id", sa.literal_column(_RANK), "id"),
            *("locale", "state", "reason", sa.literal_column("(made_from <> inputs)")),
        ],
        postgresql_where=sa.text("state IN ('needs_review', 'translated', 'approved')"),
    )
