"""Keeps script text and keys out of logs and histories."""

import json
import logging
import traceback
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from temporalio import activity
from temporalio.exceptions import ApplicationError, FailureError
from temporalio.worker import ActivityInboundInterceptor, ExecuteActivityInput, Interceptor

_STANDARD = {*logging.makeLogRecord({}).__dict__, "message", "color_message"}


def describe(error: BaseException) -> str:
    """An error's type and place. Its message may quote a row or a request."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if Path(frame.filename).parent.name in ("activities", "packs", "db")]
    places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in [*ours, *frames[-1:]])
    cause = type(getattr(error, "orig", None) or error).__name__
    return f"{cause} at {places}"


class _Redacting(ActivityInboundInterceptor):
    async def execute_activity(self, input: ExecuteActivityInput) -> Any:
        try:
            return await super().execute_activity(input)
        except FailureError:
            raise
        except Exception as error:
            redacted = ApplicationError(describe(error), type=type(error).__name__)
        # Raised out here, it does not carry the original along as its context.
        raise redacted


class RedactErrors(Interceptor):
    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:
        return _Redacting(next)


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
    for name in ("activities", "worker"):
        logging.getLogger(name).setLevel(logging.INFO)
