"""The review app: its queue, who may use it, and what people decided."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from cotton.engine.reviewing import Role
from db.tables.base import (
    Moment,
    blank,
    flag,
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
from db.tables.script import lines

# The queue's order, worst first: lines that need review by score, stale lines and those with a proposal,
# flagged and then passed lines by score, and settled lines. A query must spell these as the indexes do.
SETTLED = 5000
RANK = (
    "CASE WHEN state = 'needs_review' THEN (COALESCE(score, 0) * 100)::integer"
    " WHEN made_from <> inputs OR proposal IS NOT NULL THEN 2000"
    " WHEN state = 'translated' AND reason = 'flagged' THEN 2001 + (COALESCE(score, 0) * 99)::integer"
    f" WHEN state = 'translated' THEN 3000 + (COALESCE(score, 11) * 100)::integer ELSE {SETTLED} END"
)
RANKED = "state IN ('needs_review', 'translated', 'approved')"
SHUFFLE = "hashint8(id)"
PASSED = "state = 'translated' AND score IS NOT NULL"

# No index here holds a line that is waiting for its first text, so registration pays nothing for them.
# The columns after `id` let the queue's commonest filters skip rows without reading them.
lines.append_constraint(
    sa.Index(
        "lines_queue",
        *("project_id", sa.text(f"({RANK})"), "id"),
        *("locale", "state", "reason", sa.text("(made_from <> inputs)")),
        postgresql_where=sa.text(RANKED),
    )
)
lines.append_constraint(
    sa.Index("lines_sample", "project_id", sa.text(SHUFFLE), "id", "locale", postgresql_where=sa.text(PASSED))
)
sa.Index(
    "lines_search",
    lines.c.text,
    postgresql_using="gin",
    postgresql_ops={"text": "gin_trgm_ops"},
    postgresql_where=sa.text("text IS NOT NULL"),
)

tokens = sa.Table(
    "tokens",
    metadata,
    identity(),
    required("name", sa.Text),
    required("digest", sa.Text),
    required("role", sa.Text),
    # A name, since a token may be made before the project's first run. None means every project.
    optional("project", sa.Text),
    # Where a reviewer may decide. Empty means every locale.
    required("locales", ARRAY(sa.Text), "'{}'"),
    stamp(),
    optional("revoked_at", Moment),
    optional("created_by", sa.Text),
    optional("expires_at", Moment),
    optional("last_used_at", Moment),
    one_of("role", Role),
    sa.UniqueConstraint("digest"),
    partial_index("tokens_name", "name", where="revoked_at IS NULL", unique=True),
)

sign_ins = sa.Table(
    "sign_ins",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    # No foreign key: the token that `cotton serve` prints is never stored.
    required("token_digest", sa.Text),
    required("expires_at", Moment),
)

decisions = sa.Table(
    "decisions",
    metadata,
    identity(),
    reference("line_id", "lines"),
    # One of cotton.reviewing.Action.
    required("action", sa.Text),
    required("actor", sa.Text),
    blank("comment"),
    json_map("waivers"),
    optional("text_before", sa.Text),
    # In a conflict, the text that was not applied.
    optional("text_after", sa.Text),
    required("state_before", sa.Text),
    required("state_after", sa.Text),
    # The judge's score for `text_before`.
    optional("score", sa.Float),
    # What an undo puts back, and the version that the line must still have for it.
    optional("earlier", JSONB),
    optional("version", sa.Integer),
    # The batch that a send-back opened.
    reference("batch_id", "batches", nullable=True),
    flag("undone"),
    stamp(),
    # Whether an edit or a send-back was for a major fault, if someone said.
    optional("major", sa.Boolean),
    optional("marked_by", sa.Text),
    sa.Index("decisions_by_line", "line_id"),
)
