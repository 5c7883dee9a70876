"""What the model can be asked to do. Each task is a module, with its brief beside it."""

from typing import Any

from cotton.engine.states import Step
from cotton_model.tasks.base import ModelTask
from cotton_model.tasks.draft import DRAFT_CAST, DRAFT_SYNOPSIS, DRAFT_TERMS
from cotton_model.tasks.judge import JUDGE
from cotton_model.tasks.translate import TRANSLATE

_ALL: tuple[ModelTask[Any], ...] = (TRANSLATE, JUDGE, DRAFT_TERMS, DRAFT_CAST, DRAFT_SYNOPSIS)
TASKS = {task.name: task for task in _ALL}


def task_for(step: Step) -> ModelTask[Any]:
    """The task of a call for lines at this step. A pivot is a translation like any other."""
    return JUDGE if step is Step.JUDGE else TRANSLATE
