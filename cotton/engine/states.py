"""The names of states and reasons. They are stored and printed, so they never change."""

from enum import StrEnum


class LineState(StrEnum):
    PENDING = "pending"
    DRAFT = "draft"
    TRANSLATED = "translated"
    NEEDS_REVIEW = "needs_review"
    NEEDS_CREDENTIAL = "needs_credential"
    APPROVED = "approved"


class Origin(StrEnum):
    MACHINE = "machine"
    HUMAN = "human"
    PSEUDO = "pseudo"


class BatchState(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class BatchKind(StrEnum):
    """The command that makes such a batch. All but `translate` are inquiries, which change no line."""

    TRANSLATE = "translate"
    AUDIT = "audit"
    DRAFT = "draft"


class AccountState(StrEnum):
    OPEN = "open"
    PAUSED = "paused"
    PROBING = "probing"


class Step(StrEnum):
    """What a run needs next."""

    PIVOT = "pivot"
    GENERATE = "generate"
    JUDGE = "judge"
    FINALIZE = "finalize"


class Reason(StrEnum):
    """Why a workflow left a line or a batch in its state."""

    MAX_TURNS = "max_turns"
    COST_CEILING = "cost_ceiling"
    REFUSED = "refused"
    REJECTED = "rejected"
    PIVOT_FAILED = "pivot_failed"
    BAD_REPLY = "bad_reply"
    ATTEMPTS_EXHAUSTED = "attempts_exhausted"
    QUOTA = "quota"
    AUTH = "auth"
    OUTAGE = "outage"
    CONFIG = "config"
    BUDGET = "budget"
    PAUSED = "paused"
    CANCELLED = "cancelled"
    WAITING = "waiting"
    ERROR = "error"
    FLAGGED = "flagged"


ACTOR = "workflow"
