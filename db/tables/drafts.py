"""Drafts of guidance that were run without a checkout, and the rows that they propose."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from db.tables.base import flag, identity, metadata, one_of, optional, reference, required, stamp

drafts = sa.Table(
    "drafts",
    metadata,
    identity(),
    reference("project_id", "projects"),
    # None if nothing was asked of a model.
    reference("batch_id", "batches", nullable=True),
    # What its questions were made from, beside the script. Not jsonb, which would reorder it.
    required("basis", sa.Text),
    # None until the answers have been made into rows.
    optional("result", JSONB),
    required("actor", sa.Text),
    stamp(),
)

draft_rows = sa.Table(
    "draft_rows",
    metadata,
    identity(),
    reference("project_id", "projects"),
    required("proposal", JSONB),
    flag("by_model"),
    required("outcome", sa.Text, "'waiting'"),
    optional("decided_by", sa.Text),
    one_of("outcome", ["waiting", "accepted", "rejected"]),
    sa.Index("draft_rows_by_project", "project_id"),
)
