"""Waiting and retrying that all workflows share."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import TypedDict

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError

from cotton.payloads import UNEXPECTED


class _Options(TypedDict):
    start_to_close_timeout: timedelta
    retry_policy: RetryPolicy


# Work on Postgres is repeated for as long as Postgres is away.
UNTIL_DONE = RetryPolicy(timedelta(seconds=0.5), maximum_interval=timedelta(seconds=10))
LOCAL = _Options(start_to_close_timeout=timedelta(minutes=2), retry_policy=UNTIL_DONE)


def unexpected(error: BaseException) -> str | None:
    """The cause, if an activity failed in a way that trying again does not cure."""
    cause = error.cause if isinstance(error, ActivityError) else error
    return cause.message if isinstance(cause, ApplicationError) and cause.type == UNEXPECTED else None


async def sleep_unless(condition: Callable[[], bool], seconds: float) -> None:
    with suppress(TimeoutError):
        await workflow.wait_condition(condition, timeout=seconds)
