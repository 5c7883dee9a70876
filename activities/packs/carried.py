"""What a call carried, runs or an inquiry's questions, and what its answer does to them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal

from activities.packs.results import Results
from cotton.engine.policy import Progress, split_cost
from cotton.engine.states import Reason
from cotton.engine.turn import Miss, after_control, after_miss, after_rejection
from cotton_model.exchange import CONTROL, Reply
from cotton_services.retries import repack_retries
from db.connection import Connection
from db.engine import calls, packs, questions, runs
from db.engine.batches import Batch
from db.engine.calls import UNKNOWN, Call
from db.engine.packs import Member

# Every line bears some of a call's overhead, however short it is.
LINE_OVERHEAD = 40


@dataclass(frozen=True)
class Carried(ABC):
    conn: Connection
    batch: Batch
    # As it was before it was closed.
    call: Call

    @abstractmethod
    async def take_reply(self, reply: Reply) -> None: ...

    @abstractmethod
    async def take_rejection(self) -> None: ...

    @abstractmethod
    async def take_transport_failure(self) -> None: ...

    @abstractmethod
    async def rejoin_packs(self) -> None:
        """Undoes the batch's splits, since the fault lay in no line."""


def shares_of(call: Call, usd: Decimal) -> list[Decimal]:
    return split_cost(usd, [LINE_OVERHEAD + length for length in call.lengths]) if call.lengths else []


def carried_by(conn: Connection, batch: Batch, call: Call) -> Carried:
    return (_Questions if call.question_ids else _Runs)(conn, batch, call)


class _Runs(Carried):
    async def take_reply(self, reply: Reply) -> None:
        conn, call = self.conn, self.call
        if call.prompt_version == CONTROL:
            await self._each(Results.take_control)
            return
        results, members = Results(self.batch.settings, len(call.run_ids)), await self._members()
        if call.outcome == UNKNOWN:
            # What a late reply lacks is left to the call that has taken its place.
            answered = {*reply.translations, *reply.reports}
            retaken = await calls.claimed_runs(conn, call.run_ids)
            members = {at: one for at, one in members.items() if at in answered or one.run_id not in retaken}
        results.take_reply(members, reply)
        await results.write(conn, self.batch, call.id)
        if not self.batch.settings.economy:
            await repack_retries(conn, self.batch)

    async def take_rejection(self) -> None:
        await self._each(Results.take_rejection)

    async def take_transport_failure(self) -> None:
        await self._each(lambda results, member: results.take_miss(member, "transport"))

    async def rejoin_packs(self) -> None:
        await runs.rejoin_packs(self.conn, self.batch.id)

    async def _each(self, take: Callable[[Results, Member], None]) -> None:
        results = Results(self.batch.settings, len(self.call.run_ids))
        for member in (await self._members()).values():
            take(results, member)
        await results.write(self.conn, self.batch, self.call.id)

    async def _members(self) -> dict[int, Member]:
        """By index in the request, the runs that still wait for this call's answer."""
        call = self.call
        found = {member.run_id: member for member in await packs.lock_members(self.conn, call.run_ids)}
        return {
            index: found[run_id]
            for index, (run_id, turn) in enumerate(zip(call.run_ids, call.turns, strict=True))
            if run_id in found
            and (found[run_id].progress.step, found[run_id].progress.turn) == (call.step, turn)
        }


class _Questions(Carried):
    async def take_reply(self, reply: Reply) -> None:
        if self.call.prompt_version == CONTROL:
            await self._each(lambda was, size: after_control(was, size) if was.doubted else was)
            return
        ids = self.call.question_ids
        still_open = await questions.open_among(self.conn, ids)
        given = {**reply.translations, **reply.reports, **reply.answers}
        await questions.answer(
            self.conn, {ids[at]: one for at, one in given.items() if ids[at] in still_open}
        )
        miss: Miss = "unusable" if reply.stop == "complete" else reply.stop
        await self._each(lambda was, size: after_miss(was, miss, size))

    async def take_rejection(self) -> None:
        await self._each(after_rejection)

    async def take_transport_failure(self) -> None:
        def after(was: Progress, size: int) -> Progress:
            now = after_miss(was, "transport", size)
            # An outage is no fault of the question's.
            return replace(now, failures=was.failures) if self.batch.reason is Reason.OUTAGE else now

        await self._each(after)

    async def rejoin_packs(self) -> None:
        await questions.start_afresh(self.conn, self.batch.id)

    async def _each(self, after: Callable[[Progress, int], Progress]) -> None:
        """Moves the questions that have no answer, and that no later call has taken."""
        ids = self.call.question_ids
        found = await questions.open_among(self.conn, ids)
        ours = [question for question in found.values() if question.call_id == self.call.id]
        await questions.advance(self.conn, {one.id: after(one.progress, len(ids)) for one in ours})
