"""What can be trusted in a reply, whatever its task."""

import json
import math
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from cotton_model.exchange import Failure, Fault, Reply, Task, Usage
from cotton_model.prompts import BYTES_PER_TOKEN
from cotton_model.tasks import TASKS

T = TypeVar("T")

SCHEMAS = {name: task.schema for name, task in TASKS.items()}
_Count = Annotated[int, Field(strict=True, ge=0, lt=2**31)]


class _CacheWrites(BaseModel):
    ephemeral_1h_input_tokens: _Count | None = None


class _Usage(BaseModel):
    input_tokens: _Count
    output_tokens: _Count
    cache_read_input_tokens: _Count | None = None
    cache_creation_input_tokens: _Count | None = None
    cache_creation: _CacheWrites | None = None


def read_message(message: Any, task: Task, lines: int, request_id: str | None = None) -> Reply | Failure:
    """What a message, as decoded from JSON, cost and which of its items are usable."""
    try:
        usage = _usage(message["usage"])
    except (ValidationError, LookupError, TypeError):
        problem = "the server answered with something other than a message"
        return Failure(Fault.TRANSPORT, problem, maybe_billed=True, request_id=request_id)
    # What the text does not account for. An estimate counts text the same way, so its error cancels out.
    thinking = usage.output_tokens - math.ceil(len(_text(message).encode(errors="replace")) / BYTES_PER_TOKEN)
    usage, stop = replace(usage, thinking_tokens=max(thinking, 0)), message.get("stop_reason")
    if stop == "refusal":
        return Reply("refused", usage, request_id=request_id)
    if stop in ("max_tokens", "model_context_window_exceeded"):
        return Reply("cut", usage, request_id=request_id)
    items = _by_index(_items(message), lines) if stop == "end_turn" else {}
    answers = _usable(items, TASKS[task].parse)
    if not answers:
        return Reply("unusable", usage, request_id=request_id)
    return TASKS[task].reply(answers, usage, request_id)


def _usage(fields: object) -> Usage:
    usage = _Usage.model_validate(fields)
    for_an_hour = (usage.cache_creation or _CacheWrites()).ephemeral_1h_input_tokens or 0
    return Usage(
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cache_write_5m_tokens=max((usage.cache_creation_input_tokens or 0) - for_an_hour, 0),
        cache_write_1h_tokens=for_an_hour,
        cache_read_tokens=usage.cache_read_input_tokens or 0,
    )


def _text(message: dict[str, Any]) -> str:
    with suppress(LookupError, TypeError):
        if isinstance(text := [one["text"] for one in message["content"] if one["type"] == "text"][-1], str):
            return text
    return ""


def _items(message: dict[str, Any]) -> list[dict[str, Any]]:
    try:
        # A local server may ignore the schema, and its model may then put the JSON in a code fence.
        answer = json.loads(_text(message).strip().removeprefix("```json").strip("`"))
        return [item for item in answer["lines"] if isinstance(item, dict)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []


def _by_index(items: list[dict[str, Any]], lines: int) -> dict[int, dict[str, Any]]:
    """The items whose id was asked for and is answered once."""
    ids = [str(item.get("id")) for item in items]
    index, answered = {str(place + 1): place for place in range(lines)}, Counter(ids)
    if "0" in answered and str(lines) not in answered:
        # Renumbered from zero: every id that looks right belongs to the next line.
        return {}
    return {
        index[id_]: item for id_, item in zip(ids, items, strict=True) if id_ in index and answered[id_] == 1
    }


def _usable(items: dict[int, dict[str, Any]], read: Callable[[object], T]) -> dict[int, T]:
    usable = {}
    for index, item in sorted(items.items()):
        with suppress(ValidationError, KeyError):
            usable[index] = read(item)
    return usable
