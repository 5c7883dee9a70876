"""Having the checks across lines see a batch's lines before the batch comes to rest."""

from decimal import Decimal
from functools import partial

from cachetools import LRUCache

from activities.runtime.cycles import MOST_REMEMBERED
from activities.runtime.grouping import Company
from cotton.engine.states import BatchState
from cotton.engine.window import Window
from cotton_services.across import compare_batch, compare_ended
from db.connection import Connection, Database
from db.engine import window
from db.engine.batches import Batch

# In a burst of small batches, how long the first to end waits for others of its project.
BURST_SECONDS = 0.4


class Uncompared(Exception):
    """A batch has come to rest with lines that the checks across lines have not seen."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch


class Comparisons:
    """Comparing takes the project's lock, which comes before the batch's, so it is done between cycles."""

    def __init__(self, database: Database) -> None:
        self._database = database
        # What each resting batch had spent when its lines were compared, so that a poll does not do it again.
        self._spent: LRUCache[int, Decimal] = LRUCache(MOST_REMEMBERED)
        # The project of each small batch that is only waiting for its lines to end.
        self._ending: LRUCache[int, int] = LRUCache(MOST_REMEMBERED)
        self._companies: dict[int, Company[int, Decimal]] = {}

    def expect_end(self, batch: Batch) -> None:
        if not batch.settings.pseudo:
            self._ending[batch.id] = batch.project_id

    async def compare_if_ended(self, batch_id: int) -> None:
        """Before a cycle. Requests of one project are mostly about the same lines, so they share the work."""
        if (project_id := self._ending.pop(batch_id, None)) is None:
            return
        if project_id not in self._companies:
            ask = partial(compare_ended, self._database, project_id)
            self._companies[project_id] = Company(ask, 0, BURST_SECONDS)
        spent = await self._companies[project_id].join(batch_id) or {}
        if batch_id in spent:
            self._spent[batch_id] = spent[batch_id]

    async def require(self, conn: Connection, batch: Batch, seen: Window) -> None:
        """Before the batch is finished, since a command that follows it ends then."""
        if batch.settings.pseudo or self._spent.get(batch.id) == batch.spent_usd:
            return
        if seen.at_rest if batch.state is BatchState.RUNNING else await window.is_quiet(conn, batch.id):
            # A rollback would cost the connection its prepared statements.
            await conn.commit()
            raise Uncompared(batch)

    async def compare(self, batch: Batch) -> None:
        await compare_batch(self._database, batch)
        self._spent[batch.id] = batch.spent_usd

    def forget(self, batch_id: int) -> None:
        self._spent.pop(batch_id, None)
