"""Tokens for the review app and its API."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from cotton.engine.access import TokenRecord, doubts, parse_expiry
from cotton.engine.reviewing import Grant, Role
from cotton.errors import InputError
from cotton.registration.names import check_project_name
from cotton_services.lookup import require_project
from db import tokens
from db.connection import Connection
from db.reports import overview

MAX_NAME = 100


@dataclass(frozen=True, slots=True)
class Issued:
    """A new token, whose secret is never given again."""

    token: str
    name: str
    role: Role
    project: str | None
    locales: tuple[str, ...]
    expires_at: datetime | None
    warnings: list[str]


def require_name(name: str) -> None:
    if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME):
        raise InputError("that is not a token's name", f"Use 1 to {MAX_NAME} printable characters.")


async def issue(conn: Connection, grant: Grant, *, actor: str, expires: str | None = None) -> Issued:
    """A reviewer with no project gets that of this checkout."""
    require_name(grant.name)
    expires_at = None if expires is None else parse_expiry(expires, datetime.now(UTC))
    if grant.role is Role.REVIEWER and grant.project is None:
        grant = replace(grant, project=(await require_project(conn, None)).name)
    locales = []
    if grant.project is not None:
        if project_id := await overview.project_id(conn, grant.project):
            locales = await overview.locales(conn, project_id)
        else:
            check_project_name(grant.project)
    warnings = doubts(grant, await overview.project_names(conn), locales)
    token = await tokens.create(conn, grant, expires_at, actor)
    return Issued(token, grant.name, grant.role, grant.project, grant.locales, expires_at, warnings)


async def listed(conn: Connection, project: str | None = None, *, revoked: bool = False) -> list[TokenRecord]:
    """With a project, only the tokens that open it."""
    return [
        token
        for token in await tokens.records(conn)
        if (revoked or token.state != "revoked") and (project is None or token.project in (None, project))
    ]


async def revoke(conn: Connection, name: str) -> None:
    await tokens.revoke(conn, name)


async def revoke_in(conn: Connection, project: str, name: str) -> bool:
    """Revokes for the project's operator. False if the project has no such reviewer or viewer."""
    if not any(token.name == name and token.managed_in(project) for token in await listed(conn, project)):
        return False
    await tokens.revoke(conn, name)
    return True
