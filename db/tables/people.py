"""What Cotton last wrote into people's files, and last read from them."""

import sqlalchemy as sa

from db.tables.base import blank, metadata, reference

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
