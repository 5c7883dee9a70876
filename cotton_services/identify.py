"""Which project a command means, and who is asking."""

import getpass

from cotton.checkout.config import find_checkout
from cotton.errors import InputError
from cotton.registration.plan import Project
from db.connection import Connection
from db.script import projects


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


def actor() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "cli"
