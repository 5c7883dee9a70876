"""The two ends of `TranslateBatch`: store a service's request, and make the batch's result."""

from functools import cached_property, partial
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json
from temporalio import activity
from temporalio.exceptions import ApplicationError

from activities.runtime.context import Activities
from activities.runtime.lanes import ALONE, Lanes
from activities.runtime.logs import describe
from cotton.contracts import MAX_PAYLOAD_BYTES, BatchRequest, BatchResult, LineResult
from cotton.errors import InputError
from cotton.payloads import INVALID
from cotton_services import summary
from cotton_services.api_keys import NoWorkerYet
from cotton_services.starting.service_job import ServiceJob
from cotton_services.starting.start import start_batch
from db.connection import UNREACHABLE, reading, snapshot
from db.engine import urgent

# Room in the result for all but its lines.
SUMMARY_BYTES = 2_000
SHAPE = (
    'Send one like {"project": "game", "source_locale": "en", "target_locales": ["de"], '
    '"segments": [{"key": "hello", "text": "Hello."}]}.'
)


def _parse(payload: Any) -> BatchRequest:
    try:
        return BatchRequest.model_validate(payload)
    except ValidationError as error:
        problems = [f"{'.'.join(map(str, e['loc'])) or 'the input'}: {e['msg']}" for e in error.errors()[:5]]
        raise InputError("; ".join(problems), SHAPE) from None


class RegisterAndSummarize(Activities):
    @cached_property
    def _lanes(self) -> Lanes:
        return Lanes(self._busy, self.context.wake)

    async def _busy(self, project: str) -> int:
        try:
            async with reading(self.context.database) as conn:
                return await urgent.busy(conn, project)
        except UNREACHABLE:
            return ALONE

    @activity.defn
    async def register_request(self, payload: Any) -> int:
        """The batch's id, or 0 if the request is to ask again once it is woken."""
        try:
            request, workflow_id = _parse(payload), activity.info().workflow_id or ""
            register = partial(self._register, request)
            return await self._lanes.enter(request.project, workflow_id, register) or 0
        except NoWorkerYet as waiting:
            # Trying again here would keep this worker from ever stopping.
            if activity.is_worker_shutdown():
                return 0
            raise ApplicationError(str(waiting)) from None
        except InputError as error:
            raise ApplicationError(str(error), type=INVALID, non_retryable=True) from None
        except UNREACHABLE:
            raise
        except Exception as error:
            # It would fail the same way for ever, with the service waiting.
            problem = f"The request could not be stored ({describe(error)})."
            raise ApplicationError(problem, type=INVALID, non_retryable=True) from None

    async def _register(self, request: BatchRequest) -> int:
        info, database = activity.info(), self.context.database
        job = await ServiceJob.of(
            database, request, workflow_id=info.workflow_id, run_id=info.workflow_run_id
        )
        return (await start_batch(database, job)).batch.id

    @activity.defn
    async def summarize(self, batch_id: int, with_lines: bool) -> BatchResult:
        async with snapshot(self.context.database) as conn:
            totals = await summary.of_batch(conn, batch_id)
            listed = await summary.translations(conn, batch_id) if with_lines else []
            # A rollback would cost the connection its prepared statements.
            await conn.commit()
        lines: list[LineResult] = []
        room = MAX_PAYLOAD_BYTES - SUMMARY_BYTES
        for line in (LineResult.model_validate(line.model_dump()) for line in listed):
            room -= len(to_json(line)) + 1
            if room < 0:
                break
            lines.append(line)
        return BatchResult.model_validate({**totals.model_dump(), "lines": lines, "truncated": room < 0})
