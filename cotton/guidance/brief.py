"""What the model is told about a line and its locale, as a run stores it."""

from dataclasses import dataclass

from cotton.guidance.terms import Term


@dataclass(frozen=True, slots=True)
class Pair:
    source: str
    translation: str


@dataclass(frozen=True, slots=True)
class Brief:
    """A run's snapshot of its guidance. Generator and judge both read it."""

    terms: tuple[Term, ...] = ()
    pivot_terms: tuple[Term, ...] = ()
    # The line before its source changed, so that the new wording stays close.
    earlier: Pair | None = None
    memory: tuple[Pair, ...] = ()
    # A reviewer's send-back: the text they turned down, and why.
    sent_back: str = ""
    comment: str = ""
    # The approved text of a line just like this one. It is the first candidate, and costs only its judgment.
    twin: str = ""


@dataclass(frozen=True, slots=True)
class Guide:
    """What holds for every line of a locale."""

    style: str = ""
    cast: tuple[dict[str, str], ...] = ()
    # What the game is about.
    synopsis: str = ""
