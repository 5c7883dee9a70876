"""Projects, their scripts and their lines."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
    op.create_table(
        "projects",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("settings", postgresql.JSONB(), server_default=sa.text("'{}'"), nullable=False),
        sa.Column("glossary", postgresql.JSONB(), server_default=sa.text("'[]'"), nullable=False),
        sa.Column("cast_sheet", postgresql.JSONB(), server_default=sa.text("'[]'"), nullable=False),
        sa.Column("styles", postgresql.JSONB(), server_default=sa.text("'{}'"), nullable=False),
        sa.Column("checkout", postgresql.JSONB(), server_default=sa.text("'{}'"), nullable=False),
        sa.Column("exports", postgresql.JSONB(), server_default=sa.text("'[]'"), nullable=False),
        sa.Column("settled", postgresql.JSONB(), server_default=sa.text("'{}'"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("projects_pkey")),
        sa.UniqueConstraint("name", name=op.f("projects_name_key")),
    )
    op.create_table(
        "files",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("project_id", sa.BigInteger(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("format", sa.Text(), nullable=False),
        sa.Column("source_locale", sa.Text(), nullable=False),
        sa.Column("markup", sa.Text(), nullable=False),
        sa.Column("patterns", postgresql.JSONB(), server_default=sa.text("'[]'"), nullable=False),
        sa.Column("options", postgresql.JSONB(), server_default=sa.text("'{}'"), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name=op.f("files_project_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("files_pkey")),
        sa.UniqueConstraint("project_id", "path", name=op.f("files_project_id_path_key")),
    )
    op.create_table(
        "segments",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("file_id", sa.BigInteger(), nullable=False),
        sa.Column("short_id", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("speaker", sa.Text(), server_default=sa.text("''"), nullable=False),
        sa.Column("listener", sa.Text(), server_default=sa.text("''"), nullable=False),
        sa.Column("scene", sa.Text(), server_default=sa.text("''"), nullable=False),
        sa.Column("note", sa.Text(), server_default=sa.text("''"), nullable=False),
        sa.Column("context", sa.Text(), server_default=sa.text("''"), nullable=False),
        sa.Column("max_length", sa.Integer(), nullable=True),
        sa.Column("max_lines", sa.Integer(), nullable=True),
        sa.Column("plural", sa.Text(), server_default=sa.text("''"), nullable=False),
        sa.Column("sibling", sa.Text(), server_default=sa.text("''"), nullable=False),
        sa.Column("terms", postgresql.ARRAY(sa.Text()), server_default=sa.text("'{}'"), nullable=False),
        sa.Column("skip", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("locked_text", sa.Text(), nullable=True),
        sa.Column("removed_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["file_id"], ["files.id"], name=op.f("segments_file_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("segments_pkey")),
        sa.UniqueConstraint("short_id", name=op.f("segments_short_id_key")),
    )
    op.create_index(
        "segments_key",
        "segments",
        ["file_id", sa.literal_column("md5(key)")],
        unique=True,
        postgresql_where=sa.text("removed_at IS NULL"),
    )
    op.create_index("segments_order", "segments", ["file_id", "position"])
    op.create_table(
        "lines",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("project_id", sa.BigInteger(), nullable=False),
        sa.Column("segment_id", sa.BigInteger(), nullable=False),
        sa.Column("locale", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), server_default=sa.text("'pending'"), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("text", sa.Text(), nullable=True),
        sa.Column("origin", sa.Text(), nullable=True),
        sa.Column("score", sa.Float(), nullable=True),
        sa.Column("turns", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("findings", postgresql.JSONB(), server_default=sa.text("'[]'"), nullable=False),
        sa.Column("waivers", postgresql.JSONB(), server_default=sa.text("'{}'"), nullable=False),
        sa.Column("terms", postgresql.JSONB(), server_default=sa.text("'[]'"), nullable=False),
        sa.Column("inputs", sa.Text(), nullable=False),
        sa.Column("made_from", sa.Text(), nullable=True),
        sa.Column("made_from_source", sa.Text(), nullable=True),
        sa.Column("pivot_locale", sa.Text(), nullable=True),
        sa.Column("proposal", sa.Text(), nullable=True),
        sa.Column("proposal_from", sa.Text(), nullable=True),
        sa.Column("approved_by", sa.Text(), nullable=True),
        sa.Column("approved_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("version", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.CheckConstraint("origin IN ('machine', 'human', 'pseudo')", name=op.f("lines_origin_known")),
        sa.CheckConstraint(
            "state <> 'approved' OR approved_by IS NOT NULL", name=op.f("lines_approval_has_author")
        ),
        sa.CheckConstraint(
            "state <> 'approved' OR origin <> 'pseudo'", name=op.f("lines_pseudo_is_never_approved")
        ),
        sa.CheckConstraint(
            "state IN ('pending', 'draft', 'translated', 'needs_review', 'needs_credential', 'approved')",
            name=op.f("lines_state_known"),
        ),
        sa.CheckConstraint(
            "state NOT IN ('translated', 'approved') OR text IS NOT NULL", name=op.f("lines_done_has_text")
        ),
        sa.CheckConstraint("(text IS NULL) = (origin IS NULL)", name=op.f("lines_text_has_origin")),
        sa.CheckConstraint("score BETWEEN 0 AND 10", name=op.f("lines_score_in_range")),
        sa.ForeignKeyConstraint(["segment_id"], ["segments.id"], name=op.f("lines_segment_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("lines_pkey")),
        sa.UniqueConstraint("segment_id", "locale", name=op.f("lines_segment_id_locale_key")),
    )
    op.create_index("lines_by_state", "lines", ["project_id", "locale", "state"])
    op.create_index(
        "lines_queue",
        "lines",
        [
            "project_id",
            sa.literal_column(
                "(CASE WHEN state = 'needs_review' THEN (COALESCE(score, 0) * 100)::integer WHEN made_from <> inputs OR proposal IS NOT NULL THEN 2000 WHEN state = 'translated' THEN 3000 + (COALESCE(score, 11) * 100)::integer ELSE 5000 END)"
            ),
            "id",
            "locale",
            "state",
            "reason",
            sa.literal_column("(made_from <> inputs)"),
        ],
        postgresql_where=sa.text("state IN ('needs_review', 'translated', 'approved')"),
    )
    op.create_index(
        "lines_sample",
        "lines",
        ["project_id", sa.literal_column("hashint8(id)"), "id", "locale"],
        postgresql_where=sa.text("state = 'translated' AND score IS NOT NULL"),
    )
    op.create_index(
        "lines_search",
        "lines",
        ["text"],
        postgresql_using="gin",
        postgresql_ops={"text": "gin_trgm_ops"},
        postgresql_where=sa.text("text IS NOT NULL"),
    )
    op.create_table(
        "state_log",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("line_id", sa.BigInteger(), nullable=False),
        sa.Column("from_state", sa.Text(), nullable=False),
        sa.Column("to_state", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(["line_id"], ["lines.id"], name=op.f("state_log_line_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("state_log_pkey")),
    )
    op.create_index("state_log_by_line", "state_log", ["line_id"])
