"""Adds each segment's context to the stored digests of its note, so that no line is stale for having one."""

import hashlib
import re
from collections.abc import Iterator

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

# The digests are spelled out here because a migration must not change with cotton.fingerprints.
_GENERATED = re.compile(r"([^\s,]*),\S+|\S*\d\S*")
_NOTES = "unnest(CAST(:ids AS bigint[]), CAST(:old AS text[]), CAST(:new AS text[])) n (segment_id, old, new)"


def _digest(*parts: object) -> str:
    text = "\x1f".join(map(str, parts)).replace("\r\n", "\n")
    return hashlib.blake2b(text.encode(), digest_size=4).hexdigest()


def _notes(conn: sa.Connection) -> Iterator[tuple[int, str, str]]:
    segments = """SELECT id, key, context, note, speaker, listener, max_length, max_lines
                  FROM segments WHERE context <> ''"""
    for id_, key, stored, *told in conn.execute(sa.text(segments)):
        keyed = key.startswith(f"{stored}|") and _GENERATED.fullmatch(stored)
        if context := keyed[1] if keyed else stored:
            yield id_, _digest(*told) if any(told) else "0" * 8, _digest(*told, context)


def _swapped(value: str) -> str:
    """A note's digest is the second of a fingerprint's parts."""
    return (
        f"CASE substr({value}, 10, 8) WHEN n.old THEN overlay({value} PLACING n.new FROM 10) ELSE {value} END"
    )


def upgrade() -> None:
    conn = op.get_bind()
    if not (notes := list(_notes(conn))):
        return
    values = dict(zip(("ids", "old", "new"), map(list, zip(*notes, strict=True)), strict=True))
    of_line = ("inputs", "made_from", "proposal_from")
    for table, columns in (("lines", of_line), ("runs", ["inputs"]), ("pivots", ["made_from"])):
        changes = ", ".join(f"{column} = {_swapped(column)}" for column in columns)
        statement = f"UPDATE {table} t SET {changes} FROM {_NOTES} WHERE t.segment_id = n.segment_id"
        conn.execute(sa.text(statement), values)
    # What an undo puts back.
    fields = ", ".join(f"'{name}', " + _swapped(f"(d.earlier ->> '{name}')") for name in of_line)
    statement = f"""UPDATE decisions d SET earlier = d.earlier || jsonb_build_object({fields})
                    FROM {_NOTES} JOIN lines l USING (segment_id)
                    WHERE d.line_id = l.id AND jsonb_typeof(d.earlier) = 'object'"""
    conn.execute(sa.text(statement), values)
