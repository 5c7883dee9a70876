"""What was taken out of a project or a batch, and is still accounted for."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from db.tables.base import identity, metadata, reference, required, stamp

# A file or a locale that someone removed, and can restore.
withdrawals = sa.Table(
    "withdrawals",
    metadata,
    identity(),
    reference("project_id", "projects"),
    required("kind", sa.Text),
    required("name", sa.Text),
    # A file's segments at that time, as against those that a patch had removed before.
    required("segment_ids", ARRAY(sa.BigInteger), "'{}'"),
    required("actor", sa.Text),
    stamp(),
    sa.UniqueConstraint("project_id", "kind", "name"),
)

# Runs that a cancelled or interrupted batch did not finish, and that a later batch took over.
handovers = sa.Table(
    "handovers",
    metadata,
    identity(),
    reference("batch_id", "batches"),
    required("runs", sa.Integer),
    sa.Index("handovers_by_batch", "batch_id"),
)
