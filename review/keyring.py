"""The tokens and sign-ins that a server accepts."""

from cotton.engine.access import SIGN_IN_LIFE
from cotton.engine.reviewing import Grant
from db import sign_ins, tokens
from db.connection import Connection, Database


class Keyring:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lent: dict[str, Grant] = {}

    def lend(self, grant: Grant) -> str:
        """A token that ends with this process, however it ends: a printed link stays in logs."""
        token = tokens.mint()
        self._lent[tokens.digest(token)] = grant
        return token

    async def grant_of(self, token: str) -> Grant | None:
        if grant := self._lent.get(tokens.digest(token)):
            return grant
        async with self._database.begin() as conn:
            return await tokens.use(conn, tokens.digest(token))

    async def sign_in(self, token: str, replacing: str = "") -> str | None:
        """The secret for a browser's cookie, if the token is good. The browser's former sign-in ends."""
        async with self._database.begin() as conn:
            if await self._use(conn, tokens.digest(token)) is None:
                return None
            await sign_ins.end(conn, replacing)
            return await sign_ins.begin(conn, token, SIGN_IN_LIFE)

    async def grant_of_sign_in(self, secret: str) -> Grant | None:
        """The token is looked up every time, so a sign-in never outlasts it."""
        async with self._database.begin() as conn:
            digest = await sign_ins.token_digest(conn, secret)
            return await self._use(conn, digest) if digest else None

    async def sign_out(self, secret: str) -> None:
        async with self._database.begin() as conn:
            await sign_ins.end(conn, secret)

    async def _use(self, conn: Connection, digest: str) -> Grant | None:
        return self._lent.get(digest) or await tokens.use(conn, digest)
