"""What people and services hand a workflow may be anything. It is checked before it is passed on."""

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError
from temporalio import workflow
from temporalio.exceptions import ApplicationError

from cotton.contracts import BudgetChange
from cotton.payloads import INVALID
from cotton.temporal import Unreadable


def one_object(arguments: Sequence[Any], shape: str) -> dict[str, Any]:
    """A workflow's input. Anything but one JSON object fails the workflow."""
    match arguments:
        case [dict() as given]:
            return given
        case [Unreadable(), *_]:
            problem = f"The input has a validation error: it is not valid JSON. {shape}"
            raise ApplicationError(problem, type=ValidationError.__name__)
    raise ApplicationError(f"The input must be one JSON object. {shape}", type=INVALID)


def given(arguments: Sequence[Any]) -> list[Any]:
    """The Temporal UI may send null or {} for "no input"."""
    return [argument for argument in arguments if argument not in (None, {}, "")]


def heard(arguments: Sequence[Any]) -> bool:
    """False only on replay, for a signal that the SDK dropped when the history was written."""
    return Unreadable() not in arguments or workflow.patched("unreadable-signals")


def budget_in(arguments: Sequence[Any]) -> dict[str, Any] | None:
    """A signal's new total as plain JSON, or None if its input is anything else."""
    try:
        [change] = given(arguments)
        return BudgetChange.model_validate(change).model_dump(mode="json")
    except ValueError:
        return None
