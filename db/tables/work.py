"""Batches, their runs, and what each turn produced."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from cotton.engine.states import BatchState, Step
from db.tables.base import (
    Moment,
    Money,
    counter,
    flag,
    identity,
    json_list,
    json_map,
    metadata,
    one_of,
    optional,
    partial_index,
    reference,
    required,
    stamp,
)

batches = sa.Table(
    "batches",
    metadata,
    identity(),
    reference("project_id", "projects"),
    required("workflow_id", sa.Text),
    optional("idempotency_key", sa.Text),
    required("file_ids", ARRAY(sa.BigInteger)),
    optional("segment_ids", ARRAY(sa.BigInteger)),
    required("locales", ARRAY(sa.Text)),
    # Services' requests share a file's row, which the next one overwrites, so each keeps its own.
    optional("source_locale", sa.Text),
    optional("markup", sa.Text),
    required("settings", JSONB),
    json_map("guides"),
    sa.Column("account", sa.Text, sa.ForeignKey("accounts.fingerprint")),
    # Set by a resume until a call succeeds or the batch stops: a replaced key may be taken up.
    flag("rekey"),
    flag("urgent"),
    required("state", sa.Text, "'running'"),
    optional("reason", sa.Text),
    optional("error", sa.Text),
    optional("budget_usd", Money),
    required("spent_usd", Money, "0"),
    required("reserved_usd", Money, "0"),
    required("uncertain_usd", Money, "0"),
    # Since the last reply: failed calls, and some of the runs in them.
    counter("failures"),
    required("failed_runs", ARRAY(sa.BigInteger), "'{}'"),
    # Not read. It stays so that a worker of the first release can share the database.
    counter("rejections"),
    optional("not_before", Moment),
    required("actor", sa.Text),
    stamp(),
    optional("ended_at", Moment),
    # Any other kind is an inquiry: it has questions in place of runs, and no files or locales.
    required("kind", sa.Text, "'translate'"),
    optional("subject", sa.Text),
    one_of("state", BatchState),
    sa.CheckConstraint("state <> 'paused' OR reason IS NOT NULL", name="pause_has_reason"),
    sa.CheckConstraint("least(budget_usd, spent_usd, reserved_usd, uncertain_usd) >= 0", name="no_debt"),
    sa.UniqueConstraint("project_id", "idempotency_key"),
)

runs = sa.Table(
    "runs",
    metadata,
    identity(),
    reference("line_id", "lines"),
    reference("batch_id", "batches"),
    required("segment_id", sa.BigInteger),
    required("locale", sa.Text),
    required("source", sa.Text),
    required("inputs", sa.Text),
    json_map("brief"),
    flag("proposal"),
    optional("pivot", sa.Text),
    # The line shows this state too, unless the run only makes a proposal.
    required("state", sa.Text, "'pending'"),
    optional("reason", sa.Text),
    required("step", sa.Text),
    required("turn", sa.Integer, "1"),
    # Why the turns ended without a pass. Before `finalize`, `rejected` means that a control call is due.
    optional("ending", sa.Text),
    counter("attempts"),
    optional("attempt_token", sa.Text),
    counter("bad_replies"),
    counter("failures"),
    optional("error", sa.Text),
    required("cost_usd", Money, "0"),
    # The id of the pack's first run, and the most lines that may share a call with this one after a split.
    required("pack", sa.BigInteger),
    optional("pack_limit", sa.Integer),
    # The pack before this one in its chain.
    optional("follows", sa.BigInteger),
    # It has failed a turn, and waits for others with which to form a new pack.
    flag("gathering"),
    flag("in_window"),
    # The run whose turns this one copies, in place of calls of its own.
    optional("twin_of", sa.BigInteger),
    # The call in flight that has claimed this run.
    reference("call_id", "calls", nullable=True),
    optional("workflow_id", sa.Text),
    optional("dispatched_at", Moment),
    stamp("progress_at"),
    optional("swept_at", Moment),
    stamp(),
    # Set when the run is finalized or superseded; from then on it writes nothing.
    optional("closed_at", Moment),
    one_of("state", ["pending", "draft", "needs_credential", "translated", "needs_review", "superseded"]),
    one_of("step", Step),
    sa.CheckConstraint(
        "(closed_at IS NULL) = (state IN ('pending', 'draft', 'needs_credential'))", name="closed_is_final"
    ),
    sa.CheckConstraint("attempts BETWEEN 0 AND 3", name="attempts_bounded"),
    sa.Index("runs_by_line", "line_id"),
    partial_index("runs_one_open", "line_id", where="closed_at IS NULL", unique=True),
    partial_index("runs_closed", "batch_id", where="closed_at IS NOT NULL"),
    partial_index("runs_by_pack", "batch_id", "pack", where="closed_at IS NULL"),
    partial_index("runs_window", "batch_id", where="closed_at IS NULL AND in_window"),
    partial_index(
        "runs_ready", "batch_id", where="closed_at IS NULL AND NOT in_window AND step = 'finalize'"
    ),
    partial_index("runs_gathering", "batch_id", where="closed_at IS NULL AND gathering"),
    partial_index("runs_twins", "twin_of", where="closed_at IS NULL AND twin_of IS NOT NULL"),
    partial_index("runs_claimed", "call_id", where="call_id IS NOT NULL"),
    partial_index("runs_drafts", "progress_at", where="state = 'draft'"),
)

candidates = sa.Table(
    "candidates",
    metadata,
    reference("run_id", "runs"),
    required("turn", sa.Integer),
    required("text", sa.Text),
    json_list("findings"),
    reference("call_id", "calls", nullable=True),
    stamp(),
    sa.PrimaryKeyConstraint("run_id", "turn"),
)

judgments = sa.Table(
    "judgments",
    metadata,
    required("run_id", sa.BigInteger),
    required("turn", sa.Integer),
    required("passed", sa.Boolean),
    optional("score", sa.Float),
    required("mean", sa.Float),
    json_list("failed_gates"),
    json_map("gates"),
    json_map("scores"),
    json_list("critique"),
    # What the run had cost by then, which is what its ceiling is held against.
    required("spent_usd", Money),
    # None when the checks alone decided.
    reference("call_id", "calls", nullable=True),
    stamp(),
    # Only a major finding kept the candidate from passing.
    flag("flagged"),
    sa.PrimaryKeyConstraint("run_id", "turn"),
    sa.ForeignKeyConstraint(["run_id", "turn"], ["candidates.run_id", "candidates.turn"]),
    sa.CheckConstraint("failed_gates = '[]' OR (NOT passed AND score = 0)", name="failed_gate_is_zero"),
)

citations = sa.Table(
    "citations",
    metadata,
    required("run_id", sa.BigInteger),
    required("turn", sa.Integer),
    required("position", sa.Integer),
    required("quote", sa.Text),
    required("explanation", sa.Text),
    required("category", sa.Text),
    required("severity", sa.Text),
    required("verified", sa.Boolean),
    sa.PrimaryKeyConstraint("run_id", "turn", "position"),
    sa.ForeignKeyConstraint(["run_id", "turn"], ["judgments.run_id", "judgments.turn"]),
)

pivots = sa.Table(
    "pivots",
    metadata,
    reference("segment_id", "segments"),
    required("locale", sa.Text),
    required("made_from", sa.Text),
    # None records that this batch could not make one, so that its other locales do not pay to try.
    optional("text", sa.Text),
    reference("batch_id", "batches"),
    sa.PrimaryKeyConstraint("segment_id", "locale"),
)

events = sa.Table(
    "events",
    metadata,
    identity(),
    required("project_id", sa.BigInteger),
    reference("run_id", "runs"),
    required("type", sa.Text),
    required("turn", sa.Integer),
    # The feed numbers events once they are committed, so that its cursor cannot pass a late one.
    optional("position", sa.BigInteger),
    stamp(),
    one_of("type", ["translation.generated", "translation.completed"]),
    sa.UniqueConstraint("run_id", "type", "turn"),
    partial_index("events_feed", "project_id", "position", where="type = 'translation.completed'"),
)

sweeps = sa.Table(
    "sweeps",
    metadata,
    identity(),
    required("token", sa.Text),
    counter("checked"),
    counter("to_needs_review"),
    counter("to_needs_credential"),
    counter("requeued"),
    counter("batches_restarted"),
    stamp(),
    sa.UniqueConstraint("token"),
)
