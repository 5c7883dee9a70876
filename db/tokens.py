"""Access tokens. Only their digests are stored."""

import hashlib
import secrets
from datetime import datetime

from cotton.engine.access import TokenRecord
from cotton.engine.reviewing import Grant, Role
from cotton.errors import InputError
from db.connection import Connection, Row, execute, fetch_all, fetch_optional

_STATE = (
    "CASE WHEN revoked_at IS NOT NULL THEN 'revoked'"
    " WHEN expires_at <= now() THEN 'expired' ELSE 'active' END"
)


def mint() -> str:
    return f"cotton_{secrets.token_urlsafe(32)}"


def digest(token: str) -> str:
    # A token is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


async def create(
    conn: Connection, grant: Grant, expires_at: datetime | None = None, created_by: str | None = None
) -> str:
    # An expired token gives up its name, so that its holder can be invited again.
    statement = f"UPDATE tokens SET revoked_at = now() WHERE name = :name AND {_STATE} = 'expired'"
    await execute(conn, statement, name=grant.name)
    token = mint()
    created = await execute(
        conn,
        """INSERT INTO tokens (name, digest, role, project, locales, expires_at, created_by)
           VALUES (:name, :digest, :role, :project, :locales, :expires_at, :created_by)
           ON CONFLICT DO NOTHING""",
        name=grant.name,
        digest=digest(token),
        role=grant.role.value,
        project=grant.project,
        locales=list(grant.locales),
        expires_at=expires_at,
        created_by=created_by,
    )
    if not created:
        raise InputError(f"a token called {grant.name!r} exists", "Revoke it first, or choose another name.")
    return token


async def grant_of(conn: Connection, token: str) -> Grant | None:
    row = await _active(conn, digest(token))
    return None if row is None else _grant(row)


async def use(conn: Connection, token_digest: str) -> Grant | None:
    """Also records the use, but only once a minute, so that most requests write nothing."""
    row = await _active(conn, token_digest)
    if row is None:
        return None
    if not row.just_used:
        await execute(conn, "UPDATE tokens SET last_used_at = now() WHERE id = :id", id=row.id)
    return _grant(row)


async def _active(conn: Connection, token_digest: str) -> Row | None:
    return await fetch_optional(
        conn,
        f"""SELECT *, last_used_at > now() - interval '1 minute' AS just_used
            FROM tokens WHERE digest = :digest AND {_STATE} = 'active' """,
        digest=token_digest,
    )


def _grant(row: Row) -> Grant:
    return Grant(row.name, Role(row.role), row.project, tuple(row.locales))


async def records(conn: Connection) -> list[TokenRecord]:
    return [
        TokenRecord(
            name=row.name,
            role=Role(row.role),
            project=row.project,
            locales=tuple(row.locales),
            state=row.state,
            created_at=row.created_at,
            created_by=row.created_by,
            expires_at=row.expires_at,
            last_used_at=row.last_used_at,
        )
        for row in await fetch_all(conn, f"SELECT *, {_STATE} AS state FROM tokens ORDER BY lower(name), id")
    ]


async def revoke(conn: Connection, name: str) -> None:
    statement = "UPDATE tokens SET revoked_at = now() WHERE name = :name AND revoked_at IS NULL"
    if not await execute(conn, statement, name=name):
        raise InputError(f"no token is called {name!r}", "`cotton token list` shows their names.")
