"""The questions of batches that change no line, such as an audit."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from db.tables.base import (
    counter,
    flag,
    identity,
    metadata,
    optional,
    partial_index,
    reference,
    required,
    stamp,
)

# A prompt without its lines. Many packs share one.
frames = sa.Table(
    "frames",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    required("prompt", JSONB),
)

questions = sa.Table(
    "questions",
    metadata,
    identity(),
    reference("batch_id", "batches"),
    required("pack", sa.Integer),
    sa.Column("frame", sa.Text, sa.ForeignKey("frames.digest"), nullable=False),
    required("line", JSONB),
    # Of the whole pack and this line's place in it. An equal question is not paid for again.
    required("digest", sa.Text),
    optional("answer", JSONB),
    flag("closed"),
    # The fields of cotton.engine.policy.Progress.
    optional("ending", sa.Text),
    counter("bad_replies"),
    counter("failures"),
    optional("pack_limit", sa.Integer),
    # The latest call that carried it.
    reference("call_id", "calls", nullable=True),
    sa.Index("questions_by_batch", "batch_id"),
    partial_index("questions_open", "batch_id", "pack", where="NOT closed"),
    partial_index("questions_answered", "digest", where="answer IS NOT NULL"),
)

scorecards = sa.Table(
    "scorecards",
    metadata,
    sa.Column("batch_id", sa.BigInteger, sa.ForeignKey("batches.id"), primary_key=True),
    required("title", sa.Text),
    # JSON that only Python reads: the audited lines, until there is a card.
    optional("blank", sa.Text),
    # Not jsonb, which would put the severities in an order of its own.
    optional("card", sa.JSON),
    stamp(),
)
