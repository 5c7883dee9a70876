"""Random samples of the machine's unreviewed lines. A locale's latest is the one that counts."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from db.tables.base import counter, identity, metadata, reference, required, stamp

samples = sa.Table(
    "samples",
    metadata,
    identity(),
    reference("project_id", "projects"),
    required("locale", sa.Text),
    required("actor", sa.Text),
    # The lines that it was drawn from, and the MD5 of each one's text at the time.
    required("line_ids", ARRAY(sa.BigInteger)),
    required("digests", ARRAY(sa.Uuid)),
    # The latest run at the time.
    required("after_run", sa.BigInteger),
    # cotton.delivery.sampling.Tries.
    counter("grown_from"),
    counter("set_aside"),
    stamp(),
    sa.Index("samples_by_locale", "project_id", "locale"),
)

sample_lines = sa.Table(
    "sample_lines",
    metadata,
    reference("sample_id", "samples"),
    reference("line_id", "lines"),
    required("position", sa.Integer),
    # The line as it was drawn. Only later decisions on it count.
    required("text", sa.Text),
    required("inputs", sa.Text),
    required("after_decision", sa.BigInteger),
    sa.PrimaryKeyConstraint("sample_id", "line_id"),
)

# A trigger adds each of the machine's translated lines that is written after its locale's latest draw. All
# the other lines that the sample was drawn from are as they were, and need not be read.
sample_changes = sa.Table(
    "sample_changes",
    metadata,
    required("project_id", sa.BigInteger),
    required("locale", sa.Text),
    required("line_id", sa.BigInteger),
    sa.PrimaryKeyConstraint("project_id", "locale", "line_id"),
)
