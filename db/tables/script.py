"""A game's script and its translations as they stand."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from cotton.engine.states import LineState, Origin
from cotton.entries import ATTRIBUTES
from db.tables.base import (
    Moment,
    blank,
    counter,
    flag,
    identity,
    json_list,
    json_map,
    metadata,
    one_of,
    optional,
    reference,
    required,
    stamp,
)

projects = sa.Table(
    "projects",
    metadata,
    identity(),
    required("name", sa.Text),
    # As last registered, for batches and checks that have no checkout at hand.
    json_map("settings"),
    json_list("glossary"),
    json_list("cast_sheet"),
    json_map("styles"),
    json_map("synopsis"),
    # The four above as the checkout's files last held them, while edits in the review app make them differ.
    optional("filed_guidance", JSONB),
    # Where the checkout was and which of its files hold the glossary and the cast.
    json_map("checkout"),
    # The files that were last written, relative to the checkout.
    json_list("exports"),
    # What the last job depended on (activities.operations.repeats).
    json_map("settled"),
    stamp(),
    sa.UniqueConstraint("name"),
)

files = sa.Table(
    "files",
    metadata,
    identity(),
    reference("project_id", "projects"),
    required("path", sa.Text),
    required("format", sa.Text),
    required("source_locale", sa.Text),
    required("markup", sa.Text),
    json_list("patterns"),
    json_map("options"),
    # A server exports from this copy. A service's segments have none.
    optional("content", sa.LargeBinary),
    sa.UniqueConstraint("project_id", "path"),
)

# A worker or a server measures text with these copies. A file's options name them by path.
fonts = sa.Table(
    "fonts",
    metadata,
    identity(),
    reference("project_id", "projects"),
    required("path", sa.Text),
    required("digest", sa.Text),
    required("content", sa.LargeBinary),
    sa.UniqueConstraint("project_id", "path"),
)

segments = sa.Table(
    "segments",
    metadata,
    identity(),
    reference("file_id", "files"),
    required("short_id", sa.Text),
    required("key", sa.Text),
    required("position", sa.Integer),
    required("text", sa.Text),
    *(blank(one.name) if one.is_text else optional(one.name, sa.Integer) for one in ATTRIBUTES),
    required("terms", ARRAY(sa.Text), "'{}'"),
    flag("skip"),
    # The source text at the time of locking; once it differs, the line needs recording again.
    optional("locked_text", sa.Text),
    optional("removed_at", Moment),
    # Requests that share a file may differ in these. None means the file's.
    optional("source_locale", sa.Text),
    optional("markup", sa.Text),
    sa.UniqueConstraint("short_id"),
    sa.Index("segments_order", "file_id", "position"),
    # A gettext key can be longer than an index entry.
    sa.Index(
        "segments_key",
        "file_id",
        sa.text("md5(key)"),
        unique=True,
        postgresql_where=sa.text("removed_at IS NULL"),
    ),
)

lines = sa.Table(
    "lines",
    metadata,
    identity(),
    # None while the line's locale is removed (db.script.withdrawals).
    optional("project_id", sa.BigInteger),
    reference("segment_id", "segments"),
    required("locale", sa.Text),
    required("state", sa.Text, "'pending'"),
    optional("reason", sa.Text),
    optional("text", sa.Text),
    optional("origin", sa.Text),
    optional("score", sa.Float),
    counter("turns"),
    json_list("findings"),
    json_map("waivers"),
    json_list("terms"),
    # Fingerprints (cotton.inputs) of the inputs now, and of those that `text` was made from.
    required("inputs", sa.Text),
    optional("made_from", sa.Text),
    optional("made_from_source", sa.Text),
    optional("pivot_locale", sa.Text),
    optional("proposal", sa.Text),
    optional("proposal_from", sa.Text),
    optional("approved_by", sa.Text),
    optional("approved_at", Moment),
    # Goes up with every change of text or state, so that a late edit is noticed.
    counter("version"),
    sa.UniqueConstraint("segment_id", "locale"),
    one_of("state", LineState),
    one_of("origin", Origin),
    sa.CheckConstraint("(text IS NULL) = (origin IS NULL)", name="text_has_origin"),
    sa.CheckConstraint("state NOT IN ('translated', 'approved') OR text IS NOT NULL", name="done_has_text"),
    sa.CheckConstraint("state <> 'approved' OR origin <> 'pseudo'", name="pseudo_is_never_approved"),
    sa.CheckConstraint("state <> 'approved' OR approved_by IS NOT NULL", name="approval_has_author"),
    sa.CheckConstraint("score BETWEEN 0 AND 10", name="score_in_range"),
    sa.Index("lines_by_state", "project_id", "locale", "state"),
)

state_log = sa.Table(
    "state_log",
    metadata,
    identity(),
    reference("line_id", "lines"),
    required("from_state", sa.Text),
    required("to_state", sa.Text),
    optional("reason", sa.Text),
    required("actor", sa.Text),
    stamp(),
    sa.Index("state_log_by_line", "line_id"),
)
