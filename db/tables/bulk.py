"""Decisions that were made in one step, and are undone in one."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from db.tables.base import identity, metadata, optional, reference, required, stamp

bulk_changes = sa.Table(
    "bulk_changes",
    metadata,
    identity(),
    reference("project_id", "projects"),
    required("kind", sa.Text),
    required("actor", sa.Text),
    required("summary", sa.Text),
    required("locales", ARRAY(sa.Text)),
    required("decision_ids", ARRAY(sa.BigInteger)),
    optional("undone_by", sa.Text),
    stamp(),
)
