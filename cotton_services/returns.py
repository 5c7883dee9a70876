"""Asking the database whether what a file holds is one of Cotton's own exports."""

from collections.abc import Sequence

from cotton.checkout.sources import Source
from cotton.errors import InputError
from cotton.registration.plan import Project
from cotton.registration.returns import Doubt, History, exported_from
from db.connection import Connection
from db.script import past

# How many of a script's entries are compared with the project's translations.
_SAMPLE = 200


async def history(conn: Connection, project: Project | None, doubts: Sequence[Doubt]) -> History:
    if not (project and doubts):
        return History()
    blank = [doubt for doubt in doubts if not doubt.line.real]
    keys, locales = {one.segment.entry.key for one in blank}, {one.line.locale for one in blank}
    namesakes = await past.namesakes(conn, project.id, keys, locales)
    ids = {one.line.id for one in doubts} | {one.line.id for one in namesakes}
    return History(await past.of_lines(conn, sorted(ids - {0})), namesakes)


async def refuse_translation(conn: Connection, project_id: int, source: Source) -> None:
    """A format with a file for each locale has the translation where its source file has the source."""
    entries = source.entries[:: len(source.entries) // _SAMPLE + 1]
    namesakes = await past.namesakes(conn, project_id, [entry.key for entry in entries])
    known = History(await past.of_lines(conn, [one.line.id for one in namesakes]), namesakes)
    if one := exported_from(entries, source.source_locale, known):
        raise InputError(
            f"this is a translation of {one.file} that Cotton exported, and not a script",
            f"Upload the source, or take in edits with `cotton import {one.file} FILE`.",
            file=source.path,
        )
