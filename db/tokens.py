"""Access tokens. Only their digests are stored."""

import hashlib
import secrets

from cotton.engine.reviewing import Grant, Role
from cotton.errors import InputError
from db.connection import Connection, execute, fetch_optional


def mint() -> str:
    return f"cotton_{secrets.token_urlsafe(32)}"


def digest(token: str) -> str:
    # A token is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


async def create(conn: Connection, grant: Grant) -> str:
    token = mint()
    created = await execute(
        conn,
        """INSERT INTO tokens (name, digest, role, project, locales)
           VALUES (:name, :digest, :role, :project, :locales) ON CONFLICT DO NOTHING""",
        name=grant.name,
        digest=digest(token),
        role=grant.role.value,
        project=grant.project,
        locales=list(grant.locales),
    )
    if not created:
        raise InputError(f"a token called {grant.name!r} exists", "Revoke it first, or choose another name.")
    return token


async def grant_of(conn: Connection, token: str) -> Grant | None:
    statement = "SELECT * FROM tokens WHERE digest = :digest AND revoked_at IS NULL"
    row = await fetch_optional(conn, statement, digest=digest(token))
    return None if row is None else Grant(row.name, Role(row.role), row.project, tuple(row.locales))


async def revoke(conn: Connection, name: str) -> None:
    statement = "UPDATE tokens SET revoked_at = now() WHERE name = :name AND revoked_at IS NULL"
    if not await execute(conn, statement, name=name):
        raise InputError(f"no token is called {name!r}", "Give the name that it was created with.")
