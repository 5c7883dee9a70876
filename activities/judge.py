"""Step 3: get the verdict on the turn's candidate. One that failed a check in code has it already."""

from temporalio import activity

from activities.packs.step import PackStep
from cotton.payloads import Answer, Turn


class Judge(PackStep):
    @activity.defn
    async def judge(self, turn: Turn) -> Answer:
        return await self.answer(turn, is_stored=lambda stored: stored.passed is not None)
