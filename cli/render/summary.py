"""A summary in words."""

from cli.render.output import counted, say, usd
from cotton.engine.advice import advise
from cotton.engine.states import BatchState, LineState
from cotton_services.summary import Summary


def describe(result: Summary) -> None:
    states = ", ".join(f"{number:,} {state}" for state, number in result.counts.items() if number)
    pseudo = f" ({result.pseudo:,} pseudo-localized)" if result.pseudo else ""
    say(f"{result.project}: {result.state}. {counted(result.total, 'line')}: {states or 'none'}{pseudo}.")
    budget = f" of a budget of {usd(result.budget_usd)}" if result.budget_usd is not None else ""
    uncertain = f", and up to {usd(result.uncertain_usd)} for calls whose outcome is unknown"
    say(f"Cost: {usd(result.cost_usd)}{budget}{uncertain if result.uncertain_usd else ''}.")


def next_steps(result: Summary) -> list[str]:
    review, pending = result.counts[LineState.NEEDS_REVIEW], result.counts[LineState.PENDING]
    steps = {
        advise(result.state, result.reason, result.error): True,
        "The batch is running: `cotton status` shows how far it is, and `cotton export` writes its files.": (
            result.state is BatchState.RUNNING
        ),
        f"{counted(pending, 'line')} not translated yet: `cotton translate`.": (
            pending and result.state is BatchState.FINISHED
        ),
        f"{counted(review, 'line')} to review before export: `cotton lines --state needs_review`.": review,
        f"{counted(result.flagged, 'translated line')} flagged for a major fault, and exported all the same: "
        "`cotton lines --flagged`.": result.flagged,
        f"{counted(result.stale, 'line')} stale: `cotton lines --stale`.": result.stale,
        f"{counted(result.rerecord, 'segment')} to record again: `cotton lines --rerecord`.": result.rerecord,
        "Pseudo-localized text only tests the layout. To translate, set ANTHROPIC_API_KEY and leave out "
        "`--model pseudo`.": result.pseudo,
    }
    return [step for step, applies in steps.items() if step and applies]
