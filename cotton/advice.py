"""What to tell a person about a batch or line that is not moving."""

from cotton.states import BatchState, Reason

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
    Reason.WAITING: ("The remaining lines belong to another batch, which is paused", "For that batch,"),
}


def advise(state: str, reason: str | None, error: str | None) -> str:
    """What happened and how to go on; empty if all is well."""
    detail = f" ({error.rstrip('.')})" if error else ""
    if state == BatchState.CANCELLED:
        return "The batch was cancelled. Finished work is kept; `cotton translate` takes up the rest."
    if reason == Reason.OUTAGE:
        return f"The provider is not answering{detail}. The batch holds, and carries on when it does."
    if reason == Reason.BUDGET:
        return (
            "The next call does not fit in the budget. Run `cotton resume --budget USD` or send the signal "
            '`set_budget` with {"budget_usd": USD}, where USD is the new total.'
        )
    if reason is None or reason not in _ADVICE:
        return ""
    what, remedy = _ADVICE[Reason(reason)]
    return f"{what}{detail}. {remedy} run `cotton resume` or send the signal `resume`, with no input."
