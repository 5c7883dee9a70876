"""What the Message Batches API reports. A garbled or incomplete answer is a failure."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import AwareDatetime, BaseModel, ValidationError

from cotton_model.exchange import Failure, Fault, Reply, Task
from cotton_model.failures import read_error
from cotton_model.replies import read_message

_GARBLED = Failure(
    Fault.TRANSPORT, "the server's account of a message batch is unreadable", maybe_billed=True
)
# An item's error has a type and no status.
_STATUS = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}


class MessageBatch(BaseModel):
    id: str
    processing_status: str
    request_counts: dict[str, int]
    created_at: AwareDatetime
    results_url: str | None = None

    @property
    def requests(self) -> int:
        return sum(self.request_counts.values())

    @property
    def ended(self) -> bool:
        return self.processing_status == "ended"


class Page(BaseModel):
    data: list[MessageBatch]
    has_more: bool


class _Result(BaseModel):
    type: str
    message: Any = None
    error: dict[str, Any] = {}


class Item(BaseModel):
    custom_id: str
    result: _Result

    @property
    def unanswered(self) -> bool:
        """It was neither tried nor billed."""
        return self.result.type in ("expired", "canceled")

    def outcome(self, task: Task, lines: int, private: Sequence[str] | None = None) -> Reply | Failure:
        """An error's wording is withheld unless `private` has all that it must not quote."""
        kind = self.result.type
        if kind == "succeeded":
            return read_message(self.result.message, task, lines)
        error = self.result.error.get("error")
        status = _STATUS.get(str(error.get("type")), 500) if isinstance(error, dict) else 500
        failure = read_error(status, self.result.error, {}, private)
        return replace(failure, maybe_billed=kind != "errored")


def read_batch(body: Any) -> MessageBatch | Failure:
    try:
        return MessageBatch.model_validate(body)
    except ValidationError:
        return _GARBLED


def read_page(body: Any) -> Page | Failure:
    try:
        return Page.model_validate(body)
    except ValidationError:
        return _GARBLED


def read_results(body: bytes, batch: MessageBatch) -> dict[str, Item] | Failure:
    try:
        items = [Item.model_validate(json.loads(row)) for row in body.splitlines() if row]
    except ValueError:
        return _GARBLED
    return {item.custom_id: item for item in items} if len(items) == batch.requests else _GARBLED
