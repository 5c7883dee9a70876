"""One exchange with the Message Batches API."""

from temporalio import activity

from activities.economy.collect import Collector
from activities.economy.submit import submit
from activities.runtime.context import Activities, beating
from db.engine import batches


class Economy(Activities):
    @activity.defn
    async def exchange(self, batch_id: int) -> bool:
        """Sends one submission or takes in one, and says whether it did, so that a turn stays short."""
        database, account, claude = self.context.database, self.context.account, self.context.claude
        assert account and claude, "only a worker with a key polls a model queue"
        async with database.begin() as conn:
            batch = await batches.get(conn, batch_id)
        collector = Collector(database, claude, account, batch)

        async def work() -> bool:
            return await submit(database, claude, account, batch_id) or await collector.collect()

        return await beating(work(), batch.settings.timing.lease / 4)
