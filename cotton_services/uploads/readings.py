"""How each file of an upload was understood, for its sender to confirm or correct."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from cotton.errors import InputError
from cotton.formats.tables.columns import find_layout
from cotton.formats.tables.reading import read_rows
from cotton.uploads.resemblance import Resemblance, resembled, sample
from cotton_services.uploads.upload import Arrival, Upload
from db.connection import Connection
from db.script import overlaps, projects

_TABLES = (".csv", ".tsv", ".xlsx")
_ROWS, _COLUMNS, _CHARACTERS = 8, 40, 120
_HEAD_BYTES = 4_000


@dataclass(frozen=True, slots=True)
class Reading:
    """`name` is the file's in the upload, and `file` its path in the project, which may be `known`."""

    name: str
    file: str
    known: bool
    segments: int
    encoding: str
    problem: str = ""
    left_out: str = ""
    resembles: Resemblance | None = None
    # A table's first rows, or else the file's first lines, each as one cell.
    rows: Sequence[Sequence[str]] = ()
    is_table: bool = False
    # By role, the column's position from 1.
    columns: dict[str, int] = field(default_factory=dict)


async def readings(conn: Connection, project_id: int, upload: Upload) -> list[Reading]:
    known = {file.path: file for file in await projects.files(conn, project_id)}
    given = {one.path for one in upload.arrivals if not one.left_out}
    others = [file for file in known.values() if file.has_content and file.path not in given]
    found = await asyncio.to_thread(lambda: [_reading(one, one.path in known) for one in upload.arrivals])
    new = {
        index: one.source
        for index, one in enumerate(upload.arrivals)
        if one.source and others and one.path not in known and not one.replaces
    }
    shared = await overlaps.count(conn, others, {index: sample(one.entries) for index, one in new.items()})
    for index, source in new.items():
        found[index] = replace(found[index], resembles=resembled(source.path, source.entries, shared[index]))
    return found


def _reading(arrival: Arrival, known: bool) -> Reading:
    reading = Reading(
        arrival.name,
        arrival.path,
        known or bool(arrival.replaces),
        len(arrival.source.entries) if arrival.source else 0,
        arrival.options.encoding.removesuffix("-sig"),
        problem=str(arrival.error or ""),
        left_out=arrival.left_out,
    )
    if arrival.left_out:
        return reading
    if arrival.path.lower().endswith(_TABLES):
        try:
            return _as_table(reading, arrival)
        except InputError:
            pass
    return replace(reading, rows=_first_lines(arrival))


def _as_table(reading: Reading, arrival: Arrival) -> Reading:
    every = read_rows(arrival.data, arrival.path, arrival.options.encoding)
    rows = [row for row in every if row.sheet == every[0].sheet]
    layout = find_layout(rows, arrival.path, arrival.options.read_options) if arrival.source else None
    start = rows.index(layout.header) if layout else 0
    shown = [[cell[:_CHARACTERS] for cell in row.cells[:_COLUMNS]] for row in rows[start : start + _ROWS]]
    columns = {role: column + 1 for role, column in layout.roles.items()} if layout else {}
    return replace(reading, rows=shown, is_table=True, columns=columns)


def _first_lines(arrival: Arrival) -> list[list[str]]:
    """What cannot be decoded shows as �, so that the right encoding is plain to see."""
    if arrival.path.lower().endswith(".xlsx"):
        return []
    text = arrival.data[:_HEAD_BYTES].decode(arrival.options.encoding, errors="replace")
    lines = text.replace("\0", "\ufffd").encode(errors="replace").decode().splitlines()
    return [[line[:_CHARACTERS]] for line in lines if line.strip()][:_ROWS]
