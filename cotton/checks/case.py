"""A subject with its texts tokenized, as every check gets it."""

from dataclasses import dataclass
from typing import Literal

from cotton.checks.findings import Finding, Subject
from cotton.markup import Profile, Token, parse, profile
from cotton.markup.line import MarkedText
from cotton.markup.tokens import Select

Side = Literal["translation", "source"]
Place = Token | Select | tuple[int, int]


@dataclass(slots=True)
class Case:
    subject: Subject
    profile: Profile
    source: MarkedText
    translation: MarkedText
    # The other source form of a plural message.
    sibling: MarkedText | None

    @classmethod
    def of(cls, subject: Subject) -> "Case":
        syntax = profile(subject.markup, subject.patterns)
        sibling = parse(subject.sibling, syntax) if subject.sibling else None
        return cls(
            subject, syntax, parse(subject.source, syntax), parse(subject.translation, syntax), sibling
        )

    @property
    def source_tokens(self) -> tuple[Token, ...]:
        """Those of either source form."""
        return self.source.tokens + self.sibling.tokens if self.sibling else self.source.tokens

    @property
    def whole(self) -> tuple[int, int]:
        return 0, len(self.translation.text)


def error(check: str, message: str, place: Place, side: Side = "translation") -> Finding:
    return Finding(check, "error", message, *_span(place), side)


def warning(check: str, message: str, place: Place, side: Side = "translation") -> Finding:
    return Finding(check, "warning", message, *_span(place), side)


def quote(text: str, place: Place | None = None) -> str:
    """A short, visible excerpt for a message."""
    excerpt = text[slice(*_span(place))] if place else text
    return "`" + (excerpt if len(excerpt) <= 60 else excerpt[:59] + "…").replace("\n", "↵") + "`"


def _span(place: Place) -> tuple[int, int]:
    return (place.start, place.end) if isinstance(place, Token | Select) else place
