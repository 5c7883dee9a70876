"""The segment or line that a KEY on the command line stands for."""

from collections.abc import Sequence
from typing import Annotated

from typer import Argument, Option

from cotton.checkout.config import find_checkout
from cotton.errors import InputError
from cotton.locales import normalize
from cotton_services import checkout_files
from cotton_services.identify import require_project
from db.connection import Connection, Row
from db.reports import listing

Key = Annotated[str, Argument(help="A segment's key or id.")]
Locale = Annotated[str | None, Option("--locale", metavar="LOCALE", help="Needed if there are several.")]

_LISTED = 10


async def segment(conn: Connection, project: str | None, key: str, files: Sequence[str] | None) -> Row:
    """A removed segment is found only if no other has the key."""
    selection = checkout_files.selection(find_checkout(project=project), files, None, None, None)
    named = await listing.keys(conn, (await require_project(conn, project)).id, key)
    found = [row for row in named if selection.has_file(row.file)]
    found = [row for row in found if not row.removed] or found
    if not found:
        raise InputError(f"no segment has the key or id {key!r}", "`cotton lines` lists them.")
    if len(found) > 1:
        choices = ", ".join(f"{row.short_id} ({row.file})" for row in found[:_LISTED])
        raise InputError(f"{len(found)} segments have the key {key!r}", f"Pass --file, or an id: {choices}.")
    return found[0]


async def line_id(
    conn: Connection, project: str | None, key: str, files: Sequence[str] | None, locale: str | None
) -> int:
    ids = await listing.line_ids(conn, (await segment(conn, project, key, files)).id)
    if locale is None and len(ids) == 1:
        return next(iter(ids.values()))
    if locale is None or normalize(locale) not in ids:
        problem = f"{key!r} has no line in {locale}" if locale else "no locale was named"
        raise InputError(problem, f"Pass --locale with one of: {', '.join(ids)}.")
    return ids[normalize(locale)]
