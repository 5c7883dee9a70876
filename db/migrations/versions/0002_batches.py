"""Accounts, batches and the ledger of calls."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), server_default=sa.text("'open'"), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("state_since", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("concurrency", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("refusals", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("not_before", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("requests_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("tokens_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column(
            "urgent_until", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.CheckConstraint("state <> 'paused' OR reason IS NOT NULL", name=op.f("accounts_pause_has_reason")),
        sa.CheckConstraint("state IN ('open', 'paused', 'probing')", name=op.f("accounts_state_known")),
        sa.PrimaryKeyConstraint("fingerprint", name=op.f("accounts_pkey")),
    )
    op.create_table(
        "workers",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("account", sa.Text(), nullable=True),
        sa.Column("batch_ids", postgresql.ARRAY(sa.BigInteger()), nullable=True),
        sa.Column("started_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("seen_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("workers_pkey")),
    )
    op.create_table(
        "prefixes",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("prefix", sa.Text(), nullable=False),
        sa.Column("used_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(["account"], ["accounts.fingerprint"], name=op.f("prefixes_account_fkey")),
        sa.PrimaryKeyConstraint("account", "prefix", name=op.f("prefixes_pkey")),
    )
    op.create_table(
        "batches",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("project_id", sa.BigInteger(), nullable=False),
        sa.Column("workflow_id", sa.Text(), nullable=False),
        sa.Column("idempotency_key", sa.Text(), nullable=True),
        sa.Column("file_ids", postgresql.ARRAY(sa.BigInteger()), nullable=False),
        sa.Column("segment_ids", postgresql.ARRAY(sa.BigInteger()), nullable=True),
        sa.Column("locales", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("source_locale", sa.Text(), nullable=True),
        sa.Column("markup", sa.Text(), nullable=True),
        sa.Column("settings", postgresql.JSONB(), nullable=False),
        sa.Column("guides", postgresql.JSONB(), server_default=sa.text("'{}'"), nullable=False),
        sa.Column("account", sa.Text(), nullable=True),
        sa.Column("rekey", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("urgent", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("state", sa.Text(), server_default=sa.text("'running'"), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("budget_usd", sa.Numeric(precision=22, scale=10), nullable=True),
        sa.Column(
            "spent_usd", sa.Numeric(precision=22, scale=10), server_default=sa.text("0"), nullable=False
        ),
        sa.Column(
            "reserved_usd", sa.Numeric(precision=22, scale=10), server_default=sa.text("0"), nullable=False
        ),
        sa.Column(
            "uncertain_usd", sa.Numeric(precision=22, scale=10), server_default=sa.text("0"), nullable=False
        ),
        sa.Column("failures", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column(
            "failed_runs", postgresql.ARRAY(sa.BigInteger()), server_default=sa.text("'{}'"), nullable=False
        ),
        sa.Column("rejections", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("not_before", sa.DateTime(timezone=True), nullable=True),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("ended_at", sa.DateTime(timezone=True), nullable=True),
        sa.CheckConstraint("state <> 'paused' OR reason IS NOT NULL", name=op.f("batches_pause_has_reason")),
        sa.CheckConstraint(
            "state IN ('running', 'paused', 'finished', 'cancelled')", name=op.f("batches_state_known")
        ),
        sa.CheckConstraint(
            "least(budget_usd, spent_usd, reserved_usd, uncertain_usd) >= 0", name=op.f("batches_no_debt")
        ),
        sa.ForeignKeyConstraint(["account"], ["accounts.fingerprint"], name=op.f("batches_account_fkey")),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name=op.f("batches_project_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("batches_pkey")),
        sa.UniqueConstraint(
            "project_id", "idempotency_key", name=op.f("batches_project_id_idempotency_key_key")
        ),
    )
    op.create_table(
        "submissions",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("batch_id", sa.BigInteger(), nullable=False),
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("nonce", sa.Text(), nullable=False),
        sa.Column("requests", sa.Integer(), nullable=False),
        sa.Column("provider_id", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("ended_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["account"], ["accounts.fingerprint"], name=op.f("submissions_account_fkey")),
        sa.ForeignKeyConstraint(["batch_id"], ["batches.id"], name=op.f("submissions_batch_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("submissions_pkey")),
        sa.UniqueConstraint("provider_id", name=op.f("submissions_provider_id_key")),
    )
    op.create_table(
        "calls",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("batch_id", sa.BigInteger(), nullable=False),
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("submission_id", sa.BigInteger(), nullable=True),
        sa.Column("step", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("prompt_version", sa.Text(), nullable=False),
        sa.Column("prefix", sa.Text(), nullable=False),
        sa.Column("reserved_usd", sa.Numeric(precision=22, scale=10), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.Column(
            "cost_usd", sa.Numeric(precision=22, scale=10), server_default=sa.text("0"), nullable=False
        ),
        sa.Column("input_tokens", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("output_tokens", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("cache_write_5m_tokens", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("cache_write_1h_tokens", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("cache_read_tokens", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("request_id", sa.Text(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("lease_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("ended_at", sa.DateTime(timezone=True), nullable=True),
        sa.CheckConstraint("step IN ('pivot', 'generate', 'judge')", name=op.f("calls_step_known")),
        sa.CheckConstraint("(outcome IS NULL) = (ended_at IS NULL)", name=op.f("calls_ended_has_outcome")),
        sa.CheckConstraint("least(reserved_usd, cost_usd) >= 0", name=op.f("calls_no_debt")),
        sa.ForeignKeyConstraint(["batch_id"], ["batches.id"], name=op.f("calls_batch_id_fkey")),
        sa.ForeignKeyConstraint(["submission_id"], ["submissions.id"], name=op.f("calls_submission_id_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("calls_pkey")),
    )
    op.create_index("calls_by_batch", "calls", ["batch_id"])
    op.create_index("calls_in_flight", "calls", ["account"], postgresql_where=sa.text("outcome IS NULL"))
