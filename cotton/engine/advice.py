"""What to tell a person about a batch or line that is not moving."""

from cotton.engine.states import BatchKind, BatchState, Reason

# The Temporal UI reads advice as Markdown, and curls any quotation mark outside a code span.
BUDGET_EXAMPLE = '`{"budget_usd": 25}`'

_ADVICE = {
    Reason.QUOTA: (
        "The account is out of credit or past a spending limit",
        "Add credit, raise the limit or replace the key, then",
    ),
    Reason.AUTH: ("The provider did not accept the key", "Set a working ANTHROPIC_API_KEY, then"),
    Reason.CONFIG: (
        "The provider turns down every request",
        "For a wrong model name, run `cotton translate` with the right one. Otherwise mend the cause, then",
    ),
    Reason.ATTEMPTS_EXHAUSTED: ("Three attempts gave no result", "Mend the cause, then"),
    Reason.PAUSED: ("Someone paused the batch", "To go on,"),
    Reason.ERROR: (
        "Cotton ran into an error that trying again does not cure",
        "Finished work is kept. Mend the cause or upgrade Cotton, then",
    ),
}


def awaited(batch_id: int, workflow_id: str, advice: str) -> str:
    """The cause of a `waiting` pause: the other batch, and what that one needs."""
    return f"That is batch {batch_id}, with the workflow `{workflow_id}`. Its advice: {advice}"


def advise(state: str, reason: str | None, error: str | None) -> str:
    """What happened and how to go on; empty if all is well."""
    detail = f" ({error.rstrip('.')})" if error else ""
    if state == BatchState.CANCELLED:
        return (
            "The batch was cancelled. Finished work is kept; the same command or request takes up the rest."
        )
    if reason == Reason.OUTAGE:
        return f"The provider is not answering{detail}. The batch holds, and carries on when it does."
    if reason == Reason.BUDGET:
        return (
            "The next call does not fit in the budget. Run `cotton resume --budget USD` or send the signal "
            f"`set_budget` with the new total, such as {BUDGET_EXAMPLE}."
        )
    if reason == Reason.WAITING:
        return f"The remaining lines belong to another batch, which is paused. {error or ''}".strip()
    if reason is None or reason not in _ADVICE:
        return ""
    what, remedy = _ADVICE[Reason(reason)]
    return f"{what}{detail}. {remedy} run `cotton resume` or send the signal `resume`, with no input."


def advise_on(kind: BatchKind, state: str, reason: str | None, error: str | None) -> str:
    """The same for a batch of any kind."""
    return advise(state, reason, error).replace("`cotton translate`", f"`cotton {kind}`")
