"""What Cotton last wrote into people's files, and last read from them."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from db.tables.base import blank, metadata, reference, required

filings = sa.Table(
    "filings",
    metadata,
    reference("line_id", "lines"),
    # The marks (cotton.record.Row.mark) of all the record's rows that this database has written or read.
    blank("marks"),
    # A digest of the text last seen in each place (cotton.lines.Place).
    blank("destination"),
    blank("source"),
    blank("imported"),
    sa.PrimaryKeyConstraint("line_id"),
)

# What the last export left at rest (cotton_services.baselines). Without it a patch is only slower.
baselines = sa.Table(
    "baselines",
    metadata,
    reference("project_id", "projects"),
    # Of the settings, the guidance and the files `paths`, which are all that was read besides the sources.
    required("digest", sa.Text),
    required("paths", JSONB),
    # By path, the digest of each source whose exports need no reading while it stays the same.
    required("sources", JSONB),
    required("segment_ids", ARRAY(sa.BigInteger)),
    required("stamps", ARRAY(sa.BigInteger)),
    sa.PrimaryKeyConstraint("project_id"),
)
