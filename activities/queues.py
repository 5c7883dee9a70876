"""Every activity, by the task queue that it runs on."""

from collections.abc import Callable
from typing import Any

from activities.commit_signals import CommitSignals
from activities.dispatch import Dispatcher
from activities.economy.exchange import Economy
from activities.finalize import Finalize
from activities.generate import Generate
from activities.inquiries.ask import Asking
from activities.judge import Judge
from activities.lock_and_start import LockAndStart
from activities.pause_on_error import PauseOnError
from activities.reconcile import Sweep
from activities.register_and_summarize import RegisterAndSummarize
from activities.runtime.context import Context


class Turns(Generate, Judge):
    """Both on one object, so that their looks for stored results share a transaction."""


def on_workflow_queue(context: Context) -> list[Callable[..., Any]]:
    turns, signals, errors = Turns(context), CommitSignals(context), PauseOnError(context)
    requests = RegisterAndSummarize(context)
    return [
        # TranslateSegment
        LockAndStart(context).lock_and_start,
        turns.generate,
        turns.judge,
        Finalize(context).finalize,
        signals.resume_line,
        errors.halt_line,
        # TranslateBatch
        requests.register_request,
        Dispatcher(context).dispatch,
        requests.summarize,
        signals.command_batch,
        errors.halt_batch,
        # AskQuestions
        Asking(context).dispatch_questions,
        # ReconcileDrafts
        Sweep(context).sweep,
    ]


def on_model_queue(context: Context) -> list[Callable[..., Any]]:
    """Those that call the model. Only a worker with the account's key runs them."""
    turns = Turns(context)
    return [turns.generate, turns.judge, Economy(context).exchange, Asking(context).ask]
