"""Keeps script text and keys out of logs and histories."""

import json
import logging
import traceback
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psycopg
import sqlalchemy as sa
from temporalio import activity
from temporalio.exceptions import ApplicationError, FailureError
from temporalio.service import RPCError, RPCStatusCode
from temporalio.worker import ActivityInboundInterceptor, ExecuteActivityInput, Interceptor

from cotton.payloads import UNEXPECTED

_STANDARD = {*logging.makeLogRecord({}).__dict__, "message", "color_message"}
_PASSING = (
    psycopg.OperationalError,
    psycopg.InterfaceError,
    # A standby answers during a failover.
    psycopg.errors.ReadOnlySqlTransaction,
    psycopg.errors.IdleInTransactionSessionTimeout,
    sa.exc.TimeoutError,
    TimeoutError,
    ConnectionError,
)
# The class of Postgres errors, such as a key too long for its index, that psycopg counts as operational.
_PAST_A_LIMIT = "54"
_OURS = tuple(str(Path(__file__).parents[2] / name) for name in ("activities", "cotton_services", "db"))


def describe(error: BaseException) -> str:
    """An error's type and place. Its message may quote a row or a request."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if frame.filename.startswith(_OURS)]
    places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in [*ours, *frames[-1:]])
    cause = type(getattr(error, "orig", None) or error).__name__
    return f"{cause} at {places}"


def _may_pass(error: Exception) -> bool:
    """Whether a server is away or busy, as opposed to the code being wrong."""
    if isinstance(error, RPCError):
        return error.status is not RPCStatusCode.INVALID_ARGUMENT
    cause = getattr(error, "orig", None) or error
    return isinstance(cause, _PASSING) and not str(getattr(cause, "sqlstate", "")).startswith(_PAST_A_LIMIT)


class _Redacting(ActivityInboundInterceptor):
    def __init__(self, next: ActivityInboundInterceptor, tries: int) -> None:
        super().__init__(next)
        self._tries = tries

    async def execute_activity(self, input: ExecuteActivityInput) -> Any:
        try:
            return await super().execute_activity(input)
        except FailureError:
            raise
        except Exception as error:
            info = activity.info()
            if _may_pass(error):
                redacted = ApplicationError(describe(error), type=type(error).__name__)
            else:
                cause = f"`{info.activity_type}` raised {describe(error)}"
                redacted = ApplicationError(cause, type=UNEXPECTED, non_retryable=info.attempt >= self._tries)
        # Raised out here, it does not carry the original along as its context.
        raise redacted


class RedactErrors(Interceptor):
    """An unexpected error ends its activity after `tries`, which are for one that only lost a race."""

    def __init__(self, tries: int = 3) -> None:
        self._tries = tries

    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:
        return _Redacting(next, self._tries)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        line |= {key: value for key, value in record.__dict__.items() if key not in _STANDARD}
        if record.exc_info and (error := record.exc_info[1]):
            line["error"] = error.message if isinstance(error, FailureError) else describe(error)
        return json.dumps(line, default=str)


def log_json_lines() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    # The same facts are fields of the line.
    activity.logger.activity_info_on_message = False
    for name in ("activities", "cotton_services", "worker"):
        logging.getLogger(name).setLevel(logging.INFO)
