"""Turns a pack's question into a request: a cached prefix, the lines, and room for the answer."""

import hashlib
import json
from functools import cache
from importlib.resources import files
from typing import Any

from cotton.engine.efforts import efforts_of
from cotton.engine.settings import Effort
from cotton.markup import describe
from cotton_model.exchange import MOST_OUTPUT_TOKENS, Prompt, Request, Task
from cotton_model.question import question
from cotton_model.replies import SCHEMAS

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
# A passing item of a reply, apart from its translation.
_ITEM_BYTES: dict[Task, int] = {"translate": 29, "judge": 145}


def build_request(prompt: Prompt) -> Request:
    system, lines = _system(prompt), _compact(question(prompt))
    config: dict[str, Any] = {"format": {"type": "json_schema", "schema": SCHEMAS[prompt.task]}}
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
        prompt_version=_brief(prompt.task)[0],
        prefix=hashlib.sha256(prefix).hexdigest()[:16],
        lines=len(prompt.lines),
        max_input_tokens=len(prefix) + asked + _FRAMING_TOKENS,
        max_output_tokens=room,
        expected_tokens=(asked + expected_reply_bytes(prompt)) // BYTES_PER_TOKEN,
    )


def expected_reply_bytes(prompt: Prompt) -> int:
    """The size of a reply in which every line passes, if translations are as long as their sources."""
    return _ITEM_BYTES[prompt.task] * len(prompt.lines) + (
        _source_bytes(prompt) if prompt.task == "translate" else 0
    )


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


@cache
def _brief(task: Task) -> tuple[str, str]:
    """The version and the text of a task's instructions."""
    heading, text = files(__package__).joinpath("briefs", f"{task}.md").read_text("utf-8").split("\n", 1)
    return f"{task}-{heading.removeprefix('version:').strip()}", text.strip()


def _system(prompt: Prompt) -> str:
    sections = {
        "Markup": describe(prompt.markup),
        "Text that matches these patterns is markup too, and stays as it is": "\n".join(prompt.patterns),
        "The game's style guide": prompt.guide.style.strip(),
        "The cast": "\n".join(map(_compact, prompt.guide.cast)),
    }
    parts = [f"{title}:\n{text}" for title, text in sections.items() if text]
    return "\n\n".join([_brief(prompt.task)[1], *parts])


def _source_bytes(prompt: Prompt) -> int:
    return sum(len((line.pivot or line.entry.text).encode()) for line in prompt.lines)


def _output_room(prompt: Prompt) -> int:
    """Room for a long answer and no more, since all of it is reserved. A cut reply gets more next time."""
    lines, source = len(prompt.lines), _source_bytes(prompt)
    # Some scripts take about a token for each byte of English. A judge may find two faults in every line.
    answer = 24 * lines + source * 5 // 4 if prompt.task == "translate" else 200 * lines + source // 4
    return min((_THINKING_ROOM[prompt.effort] + answer) << prompt.bad_replies, MOST_OUTPUT_TOKENS)
