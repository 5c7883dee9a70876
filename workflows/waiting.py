"""Waiting and retrying that all workflows share."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import TypedDict

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError

from activities.packs.call import SETTLE_SECONDS
from cotton.engine.settings import Timing
from cotton.payloads import UNEXPECTED
from cotton_model.exchange import MOST_OUTPUT_TOKENS, timeout_for


class _Options(TypedDict):
    start_to_close_timeout: timedelta
    retry_policy: RetryPolicy


# Work on Postgres is repeated for as long as Postgres is away.
UNTIL_DONE = RetryPolicy(timedelta(seconds=0.5), maximum_interval=timedelta(seconds=10))
LOCAL = _Options(start_to_close_timeout=timedelta(minutes=2), retry_policy=UNTIL_DONE)
DISPATCH = workflow.ActivityConfig(
    start_to_close_timeout=timedelta(minutes=10),
    heartbeat_timeout=timedelta(seconds=8),
    retry_policy=UNTIL_DONE,
)


def for_call(queue: str | None, timing: Timing, tries: int) -> workflow.ActivityConfig:
    """The options of an activity that calls the model."""
    longest = timeout_for(MOST_OUTPUT_TOKENS, timing) + 2 * SETTLE_SECONDS
    return workflow.ActivityConfig(
        task_queue=queue,
        schedule_to_start_timeout=timedelta(seconds=timing.lease),
        start_to_close_timeout=timedelta(seconds=longest),
        heartbeat_timeout=timedelta(seconds=timing.lease),
        retry_policy=RetryPolicy(timedelta(seconds=timing.retry), maximum_attempts=tries),
    )


def unexpected(error: BaseException) -> str | None:
    """The cause, if an activity failed in a way that trying again does not cure."""
    cause = error.cause if isinstance(error, ActivityError) else error
    return cause.message if isinstance(cause, ApplicationError) and cause.type == UNEXPECTED else None


async def sleep_unless(condition: Callable[[], bool], seconds: float) -> None:
    with suppress(TimeoutError):
        await workflow.wait_condition(condition, timeout=seconds)
