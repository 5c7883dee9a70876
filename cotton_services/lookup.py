"""The project, segment or lines that a name, a key or a selection stands for."""

from collections.abc import Sequence

from cotton.checkout.config import Checkout, find_checkout
from cotton.errors import InputError
from cotton.locales import normalize, parse_list
from cotton.registration.plan import Project, Selection
from db.connection import Connection, Row
from db.reports import listing
from db.reports.listing import ListedLine
from db.script import projects

_LISTED = 10


def project_name(flag: str | None) -> str:
    return find_checkout(project=flag).project


async def require_project(conn: Connection, flag: str | None) -> Project:
    name = project_name(flag)
    if project := await projects.find(conn, name):
        return project
    known = ", ".join((await projects.names(conn))[:10])
    remedy = f", or pass --project with one of: {known}." if known else "."
    raise InputError(
        f"there is no project {name!r} yet",
        f"In the game's folder run `cotton translate`, or `cotton export` in a fresh clone{remedy}",
    )


def selection(
    checkout: Checkout,
    files: Sequence[str] | None,
    keys: Sequence[str] | None,
    states: Sequence[str] | None,
    locales: Sequence[str] | None,
    stale: bool = False,
) -> Selection:
    # A file may be named from the working folder, or as `cotton lines` prints it.
    names = tuple(name for file in files or () for name in (file, checkout.relative(file)))
    return Selection(names, tuple(keys or ()), tuple(states or ()), parse_list(locales), stale)


async def segment(conn: Connection, project: str | None, key: str, files: Sequence[str] | None) -> Row:
    """A removed segment is found only if no other has the key."""
    meant = selection(find_checkout(project=project), files, None, None, None)
    named = await listing.keys(conn, (await require_project(conn, project)).id, key)
    found = [row for row in named if meant.has_file(row.file)]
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


async def lines(
    conn: Connection, project_id: int, selected: Selection, *, rerecord: bool = False
) -> list[ListedLine]:
    segment_ids = None
    if selected.files or selected.keys:
        rows = await listing.keys(conn, project_id)
        segment_ids = [
            row.id for row in rows if selected.has_file(row.file) and selected.has_key(row.key, row.short_id)
        ]
    return await listing.lines(
        conn,
        project_id,
        segment_ids=segment_ids,
        locales=selected.locales,
        states=selected.states,
        stale=selected.stale,
        rerecord=rerecord,
    )
