"""Step 2: get the turn's candidate. The checks in code run as it is stored, in `packs/results.py`."""

from temporalio import activity

from activities.packs.step import PackStep
from cotton.payloads import Answer, Turn


class Generate(PackStep):
    @activity.defn
    async def generate(self, turn: Turn) -> Answer:
        return await self.answer(turn, is_stored=lambda stored: stored.generated)
