"""Runs and what their turns produce."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "runs",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("line_id", sa.BigInteger(), nullable=False),
        sa.Column("batch_id", sa.BigInteger(), nullable=False),
        sa.Column("segment_id", sa.BigInteger(), nullable=False),
        sa.Column("locale", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("inputs", sa.Text(), nullable=False),
        sa.Column("brief", postgresql.JSONB(), server_default=sa.text("'{}'"), nullable=False),
        sa.Column("proposal", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("pivot", sa.Text(), nullable=True),
        sa.Column("state", sa.Text(), server_default=sa.text("'pending'"), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("step", sa.Text(), nullable=False),
        sa.Column("turn", sa.Integer(), server_default=sa.text("1"), nullable=False),
        sa.Column("ending", sa.Text(), nullable=True),
        sa.Column("attempts", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("attempt_token", sa.Text(), nullable=True),
        sa.Column("bad_replies", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("failures", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column(
            "cost_usd", sa.Numeric(precision=22, scale=10), server_default=sa.text("0"), nullable=False
        ),
        sa.Column("pack", sa.BigInteger(), nullable=False),
        sa.Column("pack_limit", sa.Integer(), nullable=True),
        sa.Column("in_window", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("call_id", sa.BigInteger(), nullable=True),
        sa.Column("workflow_id", sa.Text(), nullable=True),
        sa.Column("dispatched_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("progress_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("swept_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("closed_at", sa.DateTime(timezone=True), nullable=True),
        sa.CheckConstraint(
            "(closed_at IS NULL) = (state IN ('pending', 'draft', 'needs_credential'))",
            name=op.f("runs_closed_is_final"),
        ),
        sa.CheckConstraint(
            "state IN ('pending', 'draft', 'needs_credential', 'translated', 'needs_review', 'superseded')",
            name=op.f("runs_state_known"),
        ),
        sa.CheckConstraint(
            "step IN ('pivot', 'generate', 'judge', 'finalize')", name=op.f("runs_step_known")
        ),
        sa.CheckConstraint("attempts BETWEEN 0 AND 3", name=op.f("runs_attempts_bounded")),
        sa.ForeignKeyConstraint(["batch_id"], ["batches.id"], name=op.f("runs_batch_id_fkey")),
        sa.ForeignKeyConstraint(["call_id"], ["calls.id"], name=op.f("runs_call_id_fkey")),
        sa.ForeignKeyConstraint(["line_id"], ["lines.id"], name=op.f("runs_line_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("runs_pkey")),
    )
    op.create_index("runs_by_line", "runs", ["line_id"])
    op.create_index(
        "runs_by_pack", "runs", ["batch_id", "pack"], postgresql_where=sa.text("closed_at IS NULL")
    )
    op.create_index("runs_claimed", "runs", ["call_id"], postgresql_where=sa.text("call_id IS NOT NULL"))
    op.create_index("runs_drafts", "runs", ["progress_at"], postgresql_where=sa.text("state = 'draft'"))
    op.create_index(
        "runs_one_open", "runs", ["line_id"], unique=True, postgresql_where=sa.text("closed_at IS NULL")
    )
    op.create_index(
        "runs_ready",
        "runs",
        ["batch_id"],
        postgresql_where=sa.text("closed_at IS NULL AND NOT in_window AND step = 'finalize'"),
    )
    op.create_index(
        "runs_window", "runs", ["batch_id"], postgresql_where=sa.text("closed_at IS NULL AND in_window")
    )
    op.create_table(
        "shares",
        sa.Column("call_id", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("run_id", sa.BigInteger(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column(
            "cost_usd", sa.Numeric(precision=22, scale=10), server_default=sa.text("0"), nullable=False
        ),
        sa.ForeignKeyConstraint(["call_id"], ["calls.id"], name=op.f("shares_call_id_fkey")),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name=op.f("shares_run_id_fkey")),
        sa.PrimaryKeyConstraint("call_id", "position", name=op.f("shares_pkey")),
    )
    op.create_index("shares_by_run", "shares", ["run_id"])
    op.create_table(
        "candidates",
        sa.Column("run_id", sa.BigInteger(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("findings", postgresql.JSONB(), server_default=sa.text("'[]'"), nullable=False),
        sa.Column("call_id", sa.BigInteger(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(["call_id"], ["calls.id"], name=op.f("candidates_call_id_fkey")),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name=op.f("candidates_run_id_fkey")),
        sa.PrimaryKeyConstraint("run_id", "turn", name=op.f("candidates_pkey")),
    )
    op.create_table(
        "judgments",
        sa.Column("run_id", sa.BigInteger(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("passed", sa.Boolean(), nullable=False),
        sa.Column("score", sa.Float(), nullable=True),
        sa.Column("mean", sa.Float(), nullable=False),
        sa.Column("failed_gates", postgresql.JSONB(), server_default=sa.text("'[]'"), nullable=False),
        sa.Column("gates", postgresql.JSONB(), server_default=sa.text("'{}'"), nullable=False),
        sa.Column("scores", postgresql.JSONB(), server_default=sa.text("'{}'"), nullable=False),
        sa.Column("critique", postgresql.JSONB(), server_default=sa.text("'[]'"), nullable=False),
        sa.Column("spent_usd", sa.Numeric(precision=22, scale=10), nullable=False),
        sa.Column("call_id", sa.BigInteger(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.CheckConstraint(
            "failed_gates = '[]' OR (NOT passed AND score = 0)", name=op.f("judgments_failed_gate_is_zero")
        ),
        sa.ForeignKeyConstraint(["call_id"], ["calls.id"], name=op.f("judgments_call_id_fkey")),
        sa.ForeignKeyConstraint(
            ["run_id", "turn"],
            ["candidates.run_id", "candidates.turn"],
            name=op.f("judgments_run_id_turn_fkey"),
        ),
        sa.PrimaryKeyConstraint("run_id", "turn", name=op.f("judgments_pkey")),
    )
    op.create_table(
        "citations",
        sa.Column("run_id", sa.BigInteger(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("quote", sa.Text(), nullable=False),
        sa.Column("explanation", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("severity", sa.Text(), nullable=False),
        sa.Column("verified", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["run_id", "turn"],
            ["judgments.run_id", "judgments.turn"],
            name=op.f("citations_run_id_turn_fkey"),
        ),
        sa.PrimaryKeyConstraint("run_id", "turn", "position", name=op.f("citations_pkey")),
    )
    op.create_table(
        "pivots",
        sa.Column("segment_id", sa.BigInteger(), nullable=False),
        sa.Column("locale", sa.Text(), nullable=False),
        sa.Column("made_from", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=True),
        sa.Column("batch_id", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["batch_id"], ["batches.id"], name=op.f("pivots_batch_id_fkey")),
        sa.ForeignKeyConstraint(["segment_id"], ["segments.id"], name=op.f("pivots_segment_id_fkey")),
        sa.PrimaryKeyConstraint("segment_id", "locale", name=op.f("pivots_pkey")),
    )
    op.create_table(
        "events",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("project_id", sa.BigInteger(), nullable=False),
        sa.Column("run_id", sa.BigInteger(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.CheckConstraint(
            "type IN ('translation.generated', 'translation.completed')", name=op.f("events_type_known")
        ),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name=op.f("events_run_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("events_pkey")),
        sa.UniqueConstraint("run_id", "type", "turn", name=op.f("events_run_id_type_turn_key")),
    )
    op.create_index(
        "events_feed",
        "events",
        ["project_id", "position"],
        postgresql_where=sa.text("type = 'translation.completed'"),
    )
    op.create_table(
        "sweeps",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("checked", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("to_needs_review", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("to_needs_credential", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("requeued", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("batches_restarted", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("sweeps_pkey")),
        sa.UniqueConstraint("token", name=op.f("sweeps_token_key")),
    )
