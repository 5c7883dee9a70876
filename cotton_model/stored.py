"""A prompt as JSON, for questions that are stored before they are asked."""

from collections.abc import Iterable
from dataclasses import replace

from pydantic import TypeAdapter

from cotton_model.exchange import Prompt, PromptLine

_PROMPT = TypeAdapter(Prompt)
_LINE = TypeAdapter(PromptLine)


def frame_json(prompt: Prompt) -> object:
    """All of the prompt but its lines."""
    return _PROMPT.dump_python(replace(prompt, lines=()), mode="json", exclude_defaults=True)


def line_json(line: PromptLine) -> object:
    return _LINE.dump_python(line, mode="json", exclude_defaults=True)


def prompt_from(frame: object, lines: Iterable[object]) -> Prompt:
    return replace(_PROMPT.validate_python(frame), lines=tuple(map(_LINE.validate_python, lines)))
