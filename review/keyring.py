"""The tokens that a server accepts."""

from cotton.engine.reviewing import Grant
from db import tokens
from db.connection import Database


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
        async with self._database.connect() as conn:
            return await tokens.grant_of(conn, token)
