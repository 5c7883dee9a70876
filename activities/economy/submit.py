"""Reserves waiting calls in Postgres, and only then hands them to the Message Batches API."""

import logging
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from activities.packs.claim import Planned, plan_call, ready_members, reserve
from activities.packs.settle import settle
from cotton.engine.settings import Timing
from cotton.engine.states import ACTOR, AccountState, LineState, Reason, Step
from cotton.engine.throttle import backoff
from cotton.engine.turn import Ended, next_step
from cotton_model.exchange import Failure, Fault, Request
from cotton_services.pauses import hold_window, out_of_budget, pause_batch
from cotton_services.retries import repack_retries
from db.connection import Connection, Database
from db.engine import accounts, batches, calls, runs, submissions, window
from db.engine.accounts import Account
from db.engine.batches import Batch
from db.engine.packs import Member
from db.engine.submissions import Submission

if TYPE_CHECKING:
    from cotton_model.claude import Claude

log = logging.getLogger(__name__)

# A submission is planned under the account's lock and read back in one go, so it is kept small.
MAX_CALLS = 200
MAX_OPEN = 100
# Enough errors in a row for a pack of 20 to be split until the line at fault stands alone.
MAX_FAILURES = 8
_SEND_SECONDS = 60


def send_seconds(timing: Timing) -> float:
    return min(timing.call_timeout, _SEND_SECONDS)


async def submit(database: Database, claude: "Claude", fingerprint: str, batch_id: int) -> bool:
    """True if the provider took a submission."""
    async with database.begin() as conn:
        account = await accounts.get(conn, fingerprint, lock=True)
        batch = await batches.get(conn, batch_id, lock=True)
        if not await _may_submit(conn, batch, account):
            return False
        reserved = await _reserve_calls(conn, batch, fingerprint)
    if reserved is None:
        return False

    submission, requests = reserved
    items = {submission.custom_id(call_id): request for call_id, request in requests.items()}
    answer = await claude.submit(items, send_seconds(batch.settings.timing))
    outcome = answer.fault.value if isinstance(answer, Failure) else "taken"
    log.info("submission", extra={"batch": batch_id, "calls": len(items), "outcome": outcome})
    async with database.begin() as conn:
        if isinstance(answer, Failure):
            await _not_taken(conn, submission, answer)
            return False
        await submissions.identify(conn, submission.id, answer)
        if batch.reason is Reason.OUTAGE:
            await batches.note_reply(conn, batch_id)
    return True


async def _may_submit(conn: Connection, batch: Batch, account: Account) -> bool:
    if not batch.submitting or batch.account != account.fingerprint:
        return False
    if account.state is AccountState.PAUSED:
        await hold_window(conn, batch, account, actor=ACTOR)
        return False
    if max(account.throttle.not_before, batch.not_before or account.now) > account.now:
        return False
    awaited = await submissions.awaited(conn, batch.id)
    if account.state is AccountState.PROBING:
        # A probe goes alone.
        return all(submission.created_at < account.state_since for submission in awaited)
    return len(awaited) < MAX_OPEN


async def _reserve_calls(
    conn: Connection, batch: Batch, account: str
) -> tuple[Submission, dict[int, Request]] | None:
    """A new submission and its requests by call, if any call is due."""
    submission_id = None
    requests: dict[int, Request] = {}
    # Each is reserved before the next is planned, so that other locales see a pivot coming.
    async for planned in _plans(conn, batch):
        submission_id = submission_id or await submissions.create(conn, batch.id, account)
        requests[await reserve(conn, batch, account, planned, submission_id)] = planned.request
        if len(requests) == MAX_CALLS:
            break
    return (await submissions.seal(conn, submission_id, len(requests)), requests) if submission_id else None


async def _plans(conn: Connection, batch: Batch) -> AsyncIterator[Planned]:
    """The calls that are due, for as long as the budget has room."""
    warm = await submissions.prefixes_tried(conn, batch.id)
    async for members in _waiting(conn, batch):
        while members:
            planned = await plan_call(conn, batch, members)
            if planned is None:
                if not batch.reserved_usd:
                    await out_of_budget(conn, batch.id)
                return
            # A prefix's first call goes a round ahead, to fill the cache. A hotfix is spared the wait.
            if not (warm.get(planned.request.prefix, True) or batch.urgent):
                break
            warm.setdefault(planned.request.prefix, False)
            yield planned
            batch = replace(batch, reserved_usd=batch.reserved_usd + planned.worst_usd)
            members = [member for member in members if member.run_id not in planned.run_ids]


async def _waiting(conn: Connection, batch: Batch) -> AsyncIterator[list[Member]]:
    """Groups of runs that may share a call. Earlier packs come first, so that lines finish as money lasts."""
    await repack_retries(conn, batch)
    waiting = await submissions.waiting_steps(conn, batch.id, MAX_CALLS)
    # Runs whose pivot turns out to be there move on to their own locale at once.
    onward = [(pack, Step.GENERATE) for pack, step in waiting if step is Step.PIVOT]
    for pack, step in dict.fromkeys(waiting + onward):
        members = await ready_members(conn, batch, pack, step)
        # An outage is no line's fault.
        blamed = batch.reason is not Reason.OUTAGE
        spent = [member for member in members if blamed and member.progress.failures >= MAX_FAILURES]
        await _give_up(conn, spent)
        yield [member for member in members if member not in spent]


async def _give_up(conn: Connection, members: Sequence[Member]) -> None:
    """The sweep's rule: a person reviews the candidate, or else resumes the line."""
    reason = Reason.ATTEMPTS_EXHAUSTED
    parked = {m.run_id: replace(m.progress, failures=0) for m in members if m.candidate is None}
    ended = {m.run_id: next_step(m.progress, Ended(reason)) for m in members}
    await runs.advance(conn, ended | parked)
    await runs.move(conn, list(parked), LineState.NEEDS_CREDENTIAL, reason, actor=ACTOR)


async def _not_taken(conn: Connection, submission: Submission, failure: Failure) -> None:
    """No line is blamed for a whole submission's fault. One that may exist stays, to be looked for."""
    await accounts.get(conn, submission.account, lock=True)
    batch = await batches.get(conn, submission.batch_id, lock=True)
    if failure.fault is Fault.TRANSPORT:
        await batches.note_failure(conn, batch.id, batch.failed_runs)
        await batches.hold_for_outage(
            conn, batch.id, failure.message, backoff(batch.failures, batch.settings.timing)
        )
    elif failure.fault in (Fault.CONFIG, Fault.REJECTED):
        error = f"the Message Batches API, which --economy needs, answered {failure.message}"
        await pause_batch(conn, batch.id, Reason.CONFIG, error, actor=ACTOR)
    else:
        first, *_ = await submissions.open_calls(conn, submission.id)
        await settle_failure(conn, await calls.get(conn, first), failure)
    if not failure.maybe_billed:
        await close(conn, submission, failure.fault.value, failure.message)


async def settle_failure(conn: Connection, call: calls.Call, failure: Failure) -> None:
    account = await accounts.get(conn, call.account, lock=True)
    await batches.get(conn, call.batch_id, lock=True)
    if failure.fault in (Fault.QUOTA, Fault.AUTH) and account.state is not AccountState.PAUSED:
        # Only lines in the window are parked, and the pause should show on some.
        await window.admit_runs(conn, call.run_ids)
    await settle(conn, call.id, failure)


async def close(conn: Connection, submission: Submission, outcome: str, error: str | None = None) -> None:
    """Ends a submission. The calls that it still has get this outcome, and their runs go again."""
    await batches.get(conn, submission.batch_id, lock=True)
    for call_id in await submissions.open_calls(conn, submission.id):
        await calls.close(conn, await calls.get(conn, call_id, lock=True), outcome, error=error)
    await submissions.end(conn, submission.id)
