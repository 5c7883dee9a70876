"""The order in which a worker claims and settles calls. Each of those locks the account."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from db.connection import Connection, Database, spare_pool

# Every connection plans a statement anew, so calls keep to a few.
_CONNECTIONS = 3
# One has the lock and one is next, so another project's call never stands behind more.
_FOR_A_PROJECT = 2


class Ledger:
    """Those that wait here hold no connection."""

    def __init__(self, database: Database) -> None:
        self._database = spare_pool(database, _CONNECTIONS)
        self._connections = asyncio.Semaphore(_CONNECTIONS)
        self._projects: dict[int, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(_FOR_A_PROJECT))

    @asynccontextmanager
    async def transaction(self, project_id: int) -> AsyncIterator[Connection]:
        async with self._projects[project_id], self._connections, self._database.begin() as conn:
            yield conn

    async def close(self) -> None:
        await self._database.dispose()
