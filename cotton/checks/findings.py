"""What a check in code is given, and what it reports."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from cotton.fonts.box import Box
from cotton.guidance.terms import Term


@dataclass(frozen=True, slots=True)
class Subject:
    """A translation with all that the checks need to know about its line."""

    source: str
    translation: str
    source_locale: str
    locale: str
    markup: str
    patterns: tuple[str, ...] = ()
    terms: tuple[Term, ...] = ()
    max_length: int | None = None
    max_lines: int | None = None
    plural: str = ""
    sibling: str = ""
    pseudo: bool = False
    # The keys of the line's waivers.
    waived: tuple[str, ...] = ()
    # None if the line's file says nothing of how it is drawn.
    box: Box | None = None


class Translated(NamedTuple):
    """A line. Equal sources may differ in `context`: a msgctxt, a plural category or a speaker."""

    key: str
    source: str
    translation: str
    locale: str
    context: str = ""
    speaker: str = ""
    listener: str = ""
    # Lines with no listener are compared within it.
    scene: str = ""
    # How the cast sheet has the speaker address the listener.
    address: str = ""


@dataclass(frozen=True, slots=True)
class Finding:
    """A fault. The span is in the translation, or in the source where something is missing."""

    check: str
    severity: Literal["error", "warning"]
    message: str
    start: int = 0
    end: int = 0
    side: Literal["translation", "source"] = "translation"
