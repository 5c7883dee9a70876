"""The order in which a worker claims and settles calls. Each of those locks the account."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from db.connection import Connection, Database

LEDGER_CONNECTIONS = 3
# One has the lock and one is next, so another project's call never stands behind more.
_FOR_A_PROJECT = 2


class Ledger:
    """Those that wait here hold no connection."""

    def __init__(self) -> None:
        self._connections = asyncio.Semaphore(LEDGER_CONNECTIONS)
        self._projects: dict[int, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(_FOR_A_PROJECT))

    @asynccontextmanager
    async def transaction(self, database: Database, project_id: int) -> AsyncIterator[Connection]:
        async with self._projects[project_id], self._connections, database.begin() as conn:
            yield conn
