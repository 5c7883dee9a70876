"""What has become of a line that was sent back, in words for its reviewer."""

from typing import Literal

from cotton.engine.states import BatchState, LineState, Reason, Step
from db.connection import Connection, Row
from db.engine import workers
from db.reports import sent_back
from db.views import View

Status = Literal["working", "held", "done", "failed"]

_CAUSES = {
    Reason.MAX_TURNS: "no try passed the checks and the judge",
    Reason.COST_CEILING: "the line's budget ran out",
    Reason.REFUSED: "the model declined the line",
    Reason.REJECTED: "the provider rejected the request",
    Reason.PIVOT_FAILED: "the pivot could not be translated",
    Reason.BAD_REPLY: "the model's replies could not be read",
    Reason.ATTEMPTS_EXHAUSTED: "three attempts gave no result",
    Reason.QUOTA: "the account is out of credit",
    Reason.AUTH: "the provider did not accept the key",
    Reason.OUTAGE: "the provider is not answering",
    Reason.CONFIG: "the provider turns down every request",
    Reason.BUDGET: "the batch's budget is used up",
    Reason.PAUSED: "someone paused the batch",
    Reason.CANCELLED: "the batch was cancelled",
}


class Progress(View):
    """`working` and `held` will change; `done` and `failed` will not."""

    status: Status
    detail: str
    batch_id: int


async def progress(conn: Connection, line_id: int) -> Progress | None:
    run = await sent_back.latest_run(conn, line_id)
    if run is None:
        return None
    status, detail = _ended(run) if run.closed else _under_way(run)
    if status == "working" and await workers.background_account(conn) is None:
        status, detail = "held", "On hold: no worker with an API key is running."
    return Progress(status=status, detail=detail, batch_id=run.batch_id)


def _cause(reason: str | None) -> str:
    causes: dict[str, str] = {str(known): cause for known, cause in _CAUSES.items()}
    return causes.get(reason or "", "Cotton ran into an error")


def _under_way(run: Row) -> tuple[Status, str]:
    reason = run.batch_reason or run.reason
    if reason == Reason.OUTAGE:
        return "held", f"On hold: {_cause(reason)}. It carries on by itself."
    if run.batch_state == BatchState.PAUSED or run.state == LineState.NEEDS_CREDENTIAL:
        return "held", f"On hold: {_cause(reason)}. An operator can resume batch {run.batch_id}."
    if run.state == LineState.PENDING:
        return "working", "Waiting for its turn with the model."
    doing = "Being judged" if run.step in (Step.JUDGE, Step.FINALIZE) else "Being translated again"
    return "working", f"{doing}{f', try {run.turn}' if run.turn > 1 else ''}."


def _ended(run: Row) -> tuple[Status, str]:
    result = "proposal" if run.proposal else "new translation"
    if run.state == LineState.TRANSLATED:
        return "done", f"The {result} has arrived."
    if run.state == LineState.NEEDS_REVIEW and run.has_text:
        return "failed", f"The {result} is only the best try: {_cause(run.reason)}."
    if run.state == LineState.NEEDS_REVIEW or run.reason in _CAUSES:
        return "failed", f"No {result} came: {_cause(run.reason)}."
    return "failed", f"No {result} came: the line changed meanwhile."
