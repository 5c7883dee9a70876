"""The machine's lines that have changed since their locale's sample was drawn, and two indexes."""

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    op.execute("CREATE INDEX lines_skipped ON lines (project_id, locale) WHERE reason = 'skipped'")
    op.execute("CREATE INDEX runs_closed ON runs (batch_id) WHERE closed_at IS NOT NULL")
    op.create_table(
        "sample_changes",
        sa.Column("project_id", sa.BigInteger(), nullable=False),
        sa.Column("locale", sa.Text(), nullable=False),
        sa.Column("line_id", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("project_id", "locale", "line_id", name="sample_changes_pkey"),
    )
    op.execute(
        """CREATE FUNCTION note_sample_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
               INSERT INTO sample_changes SELECT OLD.project_id, OLD.locale, OLD.id
               WHERE EXISTS (SELECT FROM samples WHERE project_id = OLD.project_id AND locale = OLD.locale)
               ON CONFLICT DO NOTHING;
               RETURN NULL; END $$"""
    )
    op.execute(
        """CREATE TRIGGER note_sample_change AFTER UPDATE OR DELETE ON lines FOR EACH ROW
           WHEN (OLD.state = 'translated' AND OLD.origin = 'machine') EXECUTE FUNCTION note_sample_change()"""
    )
    # Any line of an earlier sample may have changed.
    op.execute("INSERT INTO sample_changes SELECT DISTINCT project_id, locale, unnest(line_ids) FROM samples")
