"""Accounts, the workers that hold them, and the ledger of calls."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from cotton.engine.states import AccountState
from db.tables.base import (
    Moment,
    Money,
    counter,
    identity,
    json_map,
    metadata,
    one_of,
    optional,
    partial_index,
    reference,
    required,
    stamp,
)

accounts = sa.Table(
    "accounts",
    metadata,
    sa.Column("fingerprint", sa.Text, primary_key=True),
    required("state", sa.Text, "'open'"),
    optional("reason", sa.Text),
    optional("error", sa.Text),
    stamp("state_since"),
    # The fields of cotton.engine.throttle.Throttle.
    counter("concurrency"),
    counter("refusals"),
    stamp("not_before"),
    stamp("requests_at"),
    stamp("tokens_at"),
    stamp("urgent_until"),
    counter("wary"),
    json_map("allowances"),
    one_of("state", AccountState),
    sa.CheckConstraint("state <> 'paused' OR reason IS NOT NULL", name="pause_has_reason"),
)

workers = sa.Table(
    "workers",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    optional("account", sa.Text),
    # A foreground command's own batches. None for a worker that serves all.
    optional("batch_ids", ARRAY(sa.BigInteger)),
    stamp("started_at"),
    stamp("seen_at"),
)

prefixes = sa.Table(
    "prefixes",
    metadata,
    sa.Column("account", sa.Text, sa.ForeignKey("accounts.fingerprint"), primary_key=True),
    sa.Column("prefix", sa.Text, primary_key=True),
    stamp("used_at"),
)

# Only the last two minutes are kept.
paces = sa.Table(
    "paces",
    metadata,
    identity(),
    reference("batch_id", "batches"),
    required("lines_left", sa.Integer),
    stamp("at"),
)

submissions = sa.Table(
    "submissions",
    metadata,
    identity(),
    reference("batch_id", "batches"),
    sa.Column("account", sa.Text, sa.ForeignKey("accounts.fingerprint"), nullable=False),
    # Part of every custom_id, which is how a submission is recognised after a lost reply.
    required("nonce", sa.Text),
    required("requests", sa.Integer),
    optional("provider_id", sa.Text),
    stamp(),
    optional("ended_at", Moment),
    sa.UniqueConstraint("provider_id"),
)

calls = sa.Table(
    "calls",
    metadata,
    identity(),
    reference("batch_id", "batches"),
    required("account", sa.Text),
    reference("submission_id", "submissions", nullable=True),
    required("step", sa.Text),
    required("model", sa.Text),
    required("prompt_version", sa.Text),
    required("prefix", sa.Text),
    required("reserved_usd", Money),
    # None while in flight. `unknown` keeps its reservation as uncertain spending.
    optional("outcome", sa.Text),
    required("cost_usd", Money, "0"),
    counter("input_tokens"),
    counter("output_tokens"),
    counter("cache_write_5m_tokens"),
    counter("cache_write_1h_tokens"),
    counter("cache_read_tokens"),
    # The output tokens beyond the reply's text. None for a call from before this was recorded.
    optional("thinking_tokens", sa.Integer),
    optional("request_id", sa.Text),
    optional("error", sa.Text),
    # None in a submission, which the provider holds for us.
    optional("lease_until", Moment),
    stamp(),
    optional("ended_at", Moment),
    # An inquiry's call has these, in the request's order, in place of shares.
    required("question_ids", ARRAY(sa.BigInteger), "'{}'"),
    one_of("step", ["pivot", "generate", "judge"]),
    sa.CheckConstraint("(outcome IS NULL) = (ended_at IS NULL)", name="ended_has_outcome"),
    sa.CheckConstraint("least(reserved_usd, cost_usd) >= 0", name="no_debt"),
    sa.Index("calls_by_batch", "batch_id"),
    partial_index("calls_in_flight", "account", where="outcome IS NULL"),
)

shares = sa.Table(
    "shares",
    metadata,
    reference("call_id", "calls"),
    required("position", sa.Integer),
    reference("run_id", "runs"),
    required("turn", sa.Integer),
    required("cost_usd", Money, "0"),
    sa.PrimaryKeyConstraint("call_id", "position"),
    sa.Index("shares_by_run", "run_id"),
)
