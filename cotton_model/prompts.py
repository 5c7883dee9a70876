"""Turns a pack's question into a request: a cached prefix, the lines, and room for the answer."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cotton.engine.efforts import efforts_of
from cotton.engine.settings import Effort
from cotton.markup import describe
from cotton.markup.profiles import split_patterns
from cotton_model.exchange import MOST_OUTPUT_TOKENS, Prompt, Request
from cotton_model.question import question
from cotton_model.tasks import TASKS

BYTES_PER_TOKEN = 4
# A token is at least a byte. This covers what the provider adds around the text and the schema.
_FRAMING_TOKENS = 1_000
# Thinking counts toward max_tokens.
_THINKING_ROOM: dict[Effort, int] = {
    "low": 1_536,
    "medium": 4_096,
    "high": 8_192,
    "xhigh": 16_384,
    "max": 32_768,
}


def build_request(prompt: Prompt) -> Request:
    task = TASKS[prompt.task].as_asked(prompt)
    system, lines = _system(prompt), _compact(question(prompt))
    config: dict[str, Any] = {"format": {"type": "json_schema", "schema": task.schema}}
    if efforts_of(prompt.model):
        config["effort"] = prompt.effort
    # A message batch may take longer over its requests than the short cache lives.
    caching = {"type": "ephemeral", "ttl": "1h" if prompt.economy else "5m"}
    prefix = f"{prompt.model}\n{_compact(config)}\n{system}".encode()
    asked, room = len(lines.encode()), _output_room(prompt)
    return Request(
        task=prompt.task,
        params={
            "model": prompt.model,
            "max_tokens": room,
            "system": [{"type": "text", "text": system, "cache_control": caching}],
            "messages": [{"role": "user", "content": [{"type": "text", "text": lines}]}],
            "output_config": config,
        },
        prompt_version=task.version,
        prefix=hashlib.sha256(prefix).hexdigest()[:16],
        lines=len(prompt.lines),
        max_input_tokens=len(prefix) + asked + _FRAMING_TOKENS,
        max_output_tokens=room,
        expected_tokens=(asked + expected_reply_bytes(prompt)) // BYTES_PER_TOKEN,
        thinking_room=min(_THINKING_ROOM[prompt.effort], room),
    )


def uncached(request: Request) -> Request:
    """The same question, whose input cannot meet the price of a cache write."""
    system = [{"type": "text", "text": block["text"]} for block in request.params["system"]]
    return replace(request, params={**request.params, "system": system}, cached=False)


def expected_reply_bytes(prompt: Prompt) -> int:
    return TASKS[prompt.task].expected_bytes(prompt)


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _system(prompt: Prompt) -> str:
    own, learned = split_patterns(prompt.patterns)
    sections = {
        "Markup": describe(prompt.markup),
        "Text that matches these patterns is markup too, and stays as it is": "\n".join(own),
        "Text that matches these patterns looks like the game's own markup. Keep it unless it is plainly "
        "prose": "\n".join(learned),
        "The game's synopsis": prompt.guide.synopsis.strip(),
        "The game's style guide": prompt.guide.style.strip(),
        "The cast": _cast(prompt.guide.cast),
    }
    parts = [f"{title}:\n{text}" for title, text in sections.items() if text]
    return "\n\n".join([TASKS[prompt.task].as_asked(prompt).brief, *parts])


def _cast(rows: Sequence[Mapping[str, str]]) -> str:
    """A table, so that a large cast does not repeat the names of its columns."""
    used = Counter(column for row in rows for column in row)
    columns = sorted(used, key=lambda column: (column != "speaker", -used[column], column))
    table = [[row.get(column, "") for column in columns[: 1 + max(map(columns.index, row))]] for row in rows]
    return "\n".join(map(_compact, [columns, *table])) if rows else ""


def _output_room(prompt: Prompt) -> int:
    """Room for a long answer and no more, since all of it is reserved. A cut reply gets more next time."""
    answer = TASKS[prompt.task].allowance(prompt)
    return min((_THINKING_ROOM[prompt.effort] + answer) << prompt.bad_replies, MOST_OUTPUT_TOKENS)
