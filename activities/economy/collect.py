"""Follows open submissions at the Message Batches API and stores their results."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from activities.economy.submit import close, send_seconds, settle_failure
from activities.packs.settle import settle
from cotton.engine.states import ACTOR, AccountState, Reason
from cotton_model.exchange import CONTROL, Failure, Fault
from cotton_model.message_batches import Item
from cotton_model.tasks import task_for
from cotton_services.pauses import pause_account, pause_batch
from cotton_services.recall import recall
from db.connection import Connection, Database
from db.engine import accounts, batches, calls, submissions
from db.engine.batches import Batch
from db.engine.calls import UNKNOWN, Call
from db.engine.submissions import Submission

if TYPE_CHECKING:
    from cotton_model.claude import Claude

log = logging.getLogger(__name__)

# How far the database's clock may be ahead of the provider's.
_CLOCK_SKEW = timedelta(hours=1)
_UNREAD = "the results of --economy cannot be read"
_NO_RESULT = Failure(Fault.TRANSPORT, "the message batch has no result for the call", maybe_billed=True)


@dataclass(frozen=True)
class Collector:
    database: Database
    claude: "Claude"
    account: str
    batch: Batch

    @property
    def _timeout(self) -> float:
        return self.batch.settings.timing.call_timeout

    async def collect(self) -> bool:
        """Takes in the oldest submission that is over, if there is one."""
        await recall(self.database, self.claude, self.batch.id)
        async with self.database.begin() as conn:
            awaited = await submissions.awaited(conn, self.batch.id)
        for submission in awaited:
            look = self._follow if submission.provider_id else self._look_for
            over = await look(submission)
            if isinstance(over, Failure):
                return await self._unreadable(submission, over)
            if over:
                return True
        if self.batch.reason is Reason.OUTAGE and (self.batch.error or "").startswith(_UNREAD):
            async with self.database.begin() as conn:
                await batches.note_reply(conn, self.batch.id)
        return False

    async def _follow(self, submission: Submission) -> bool | Failure:
        assert submission.provider_id
        held = await self.claude.look_up(submission.provider_id, self._timeout)
        if isinstance(held, Failure):
            return held
        if not held.ended:
            return False
        items = await self.claude.results(held, self._timeout)
        if isinstance(items, Failure):
            return items
        await self._store(submission, items)
        return True

    async def _look_for(self, submission: Submission) -> bool | Failure:
        """Finds a submission whose creation went unanswered, or makes sure that the provider never got it.

        A message batch has no label, and shows its custom_ids only once it has ended. So nothing is sent
        again while any unknown one of the same size is running.
        """
        listed = await self.claude.created_since(submission.created_at - _CLOCK_SKEW, self._timeout)
        if isinstance(listed, Failure):
            return listed
        async with self.database.begin() as conn:
            known = await submissions.identified(conn, [held.id for held in listed])
        alike = [held for held in listed if held.requests == submission.requests and held.id not in known]
        for held in (held for held in alike if held.ended):
            items = await self.claude.results(held, self._timeout)
            if isinstance(items, Failure):
                return items
            if any(custom_id.startswith(submission.nonce) for custom_id in items):
                async with self.database.begin() as conn:
                    await submissions.identify(conn, submission.id, held.id)
                await self._store(submission, items)
                return True
        timing = self.batch.settings.timing
        may_yet_arrive = submission.age_seconds < send_seconds(timing) + 2 * timing.lease
        if may_yet_arrive or not all(held.ended for held in alike):
            return False
        async with self.database.begin() as conn:
            # Another key may not see what the first one sent.
            outcome = Fault.TRANSPORT.value if submission.account == self.account else UNKNOWN
            await close(conn, submission, outcome, "The provider does not have the submission.")
        return True

    async def _store(self, submission: Submission, items: Mapping[str, Item]) -> None:
        """One transaction a call, so that a repeat carries on where a crash left off."""
        async with self.database.begin() as conn:
            call_ids = await submissions.open_calls(conn, submission.id)
        for call_id in call_ids:
            item = items.get(submission.custom_id(call_id))
            if item and item.unanswered:
                continue
            async with self.database.begin() as conn:
                call = await calls.get(conn, call_id)
                task = task_for(call.step).name
                private = await self._private(conn, call)
                answer = item.outcome(task, len(call.run_ids), private) if item else _NO_RESULT
                if isinstance(answer, Failure):
                    await settle_failure(conn, call, answer)
                else:
                    await settle(conn, call_id, answer)
        async with self.database.begin() as conn:
            await close(conn, submission, "unanswered")
        log.info("results", extra={"batch": submission.batch_id, "calls": len(call_ids)})

    async def _private(self, conn: Connection, call: Call) -> list[str] | None:
        """What an error could quote. The request is gone, so that is known only of one with no lines."""
        if call.prompt_version != CONTROL:
            return None
        batch = await batches.get(conn, call.batch_id)
        locales = filter(None, [*batch.locales, batch.settings.pivot])
        guides = [await batches.guide(conn, batch.id, locale) for locale in locales]
        return [*self.claude.secrets, *(f"{guide.style}\n{guide.cast}\n{guide.synopsis}" for guide in guides)]

    async def _unreadable(self, submission: Submission, failure: Failure) -> bool:
        """Gives a submission up only if waiting cannot help. Whether it was billed then stays unknown."""
        log.warning("submission not read", extra={"batch": submission.batch_id, "error": failure.message})
        gone = failure.fault is Fault.CONFIG and submission.provider_id is not None
        refused = failure.fault in (Fault.AUTH, Fault.QUOTA)
        async with self.database.begin() as conn:
            if gone or (refused and self.batch.ended):
                await close(conn, submission, UNKNOWN, failure.message)
                return True
            if (
                refused
                and (await accounts.get(conn, self.account, lock=True)).state is not AccountState.PAUSED
            ):
                await pause_account(conn, self.account, Reason(failure.fault.value), failure.message)
            error = f"{_UNREAD}: {failure.message}"
            if failure.fault in (Fault.CONFIG, Fault.REJECTED):
                await pause_batch(conn, self.batch.id, Reason.CONFIG, error, actor=ACTOR)
            elif failure.fault is Fault.TRANSPORT and self.batch.reason is None:
                await batches.note_failure(conn, self.batch.id, self.batch.failed_runs)
                await batches.hold_for_outage(conn, self.batch.id, error, 0)
        return False
