"""Which efforts a model takes."""

from typing import get_args

from cotton.engine.settings import BatchSettings, Effort
from cotton.errors import InputError

# By the start of the id. Any other model is taken to accept them all.
_FEWER: dict[str, tuple[Effort, ...]] = {
    "claude-haiku-4-5": (),
    "claude-opus-4-5": ("low", "medium", "high"),
    "claude-opus-4-6": ("low", "medium", "high", "max"),
    "claude-sonnet-4-6": ("low", "medium", "high", "max"),
}


def efforts_of(model: str) -> tuple[Effort, ...]:
    """Empty for a model that has no such setting, and so is sent none."""
    return next((efforts for name, efforts in _FEWER.items() if model.startswith(name)), get_args(Effort))


def require_efforts(settings: BatchSettings) -> None:
    for name, model, effort in [
        ("effort", settings.model, settings.effort),
        ("judge_effort", settings.judge_model, settings.judge_effort),
    ]:
        if (taken := efforts_of(model)) and effort not in taken:
            raise InputError(
                f'the model {model} rejects {name} = "{effort}"',
                f"Set {name} to one of {', '.join(taken)}, or choose another model.",
            )
