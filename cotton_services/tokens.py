"""Tokens for the review app and its API."""

from dataclasses import replace

from cotton.engine.reviewing import Grant, Role
from cotton.errors import InputError
from cotton.registration.names import check_project_name
from cotton_services.lookup import require_project
from db import tokens
from db.connection import Connection
from db.reports import overview

MAX_NAME = 100


def require_name(name: str) -> None:
    if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME):
        raise InputError("that is not a token's name", f"Use 1 to {MAX_NAME} printable characters.")


async def issue(conn: Connection, grant: Grant) -> tuple[Grant, str]:
    """The grant as stored, and its token. A reviewer with no project gets that of this checkout."""
    if grant.project is not None and not await overview.project_id(conn, grant.project):
        check_project_name(grant.project)
    if grant.role is Role.REVIEWER and grant.project is None:
        grant = replace(grant, project=(await require_project(conn, None)).name)
    return grant, await tokens.create(conn, grant)


async def revoke(conn: Connection, name: str) -> None:
    await tokens.revoke(conn, name)
