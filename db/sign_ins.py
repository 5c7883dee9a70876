"""Browsers' sign-ins. A cookie holds a secret of its own, which stands for a token until it is ended."""

import secrets
from datetime import timedelta

from db.connection import Connection, execute, fetch_optional
from db.tokens import digest


async def begin(conn: Connection, token: str, life: timedelta) -> str:
    await execute(conn, "DELETE FROM sign_ins WHERE expires_at <= now()")
    secret = secrets.token_urlsafe(32)
    await execute(
        conn,
        "INSERT INTO sign_ins (digest, token_digest, expires_at) VALUES (:digest, :token, now() + :life)",
        digest=digest(secret),
        token=digest(token),
        life=life,
    )
    return secret


async def token_digest(conn: Connection, secret: str) -> str | None:
    statement = "SELECT token_digest FROM sign_ins WHERE digest = :digest AND expires_at > now()"
    row = await fetch_optional(conn, statement, digest=digest(secret))
    return row.token_digest if row else None


async def end(conn: Connection, secret: str) -> None:
    await execute(conn, "DELETE FROM sign_ins WHERE digest = :digest", digest=digest(secret))
