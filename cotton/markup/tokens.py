"""A line taken apart: its markup, and the choices in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal[
    "placeholder",  # replaced by a value
    "open",
    "close",
    "code",  # a tag or command that stands alone
    "doubtful",  # may be markup or prose, such as [sighs]
    "optional",  # a locale may add or drop it, such as a Korean particle
    "context",  # a hint in the source that a translation leaves out
    "break",
    "escape",  # stands for one character, which is its name
    "syntax",  # the frame of a plural or select
    "stray",  # a special character: harmless in plain text, a fault in a line that uses its family
    "broken",  # its name says what is wrong
]
Form = Literal["plural", "ordinal", "select"]


class Token(NamedTuple):
    """A stretch of markup. Two tokens with one kind and name mean the same, however they are spelt."""

    kind: Kind
    start: int
    end: int
    name: str = ""
    family: str = ""


@dataclass(frozen=True, slots=True)
class Span:
    """A whole line or one branch of a select. Whatever its items leave uncovered is prose."""

    start: int
    end: int
    items: "tuple[Token | Select, ...]"
    label: str = ""

    def selects(self) -> "Iterator[Select]":
        for item in self.items:
            if isinstance(item, Select):
                yield item
                for branch in item.branches:
                    yield from branch.selects()

    def tokens(self) -> Iterator[Token]:
        for item in self.items:
            if isinstance(item, Select):
                yield from item.tokens()
            else:
                yield item


@dataclass(frozen=True, slots=True)
class Select:
    """A choice between texts. `variable` is the name of the placeholder that it chooses on."""

    start: int
    end: int
    family: str
    form: Form
    variable: str
    branches: tuple[Span, ...]

    def tokens(self) -> Iterator[Token]:
        at = self.start
        for branch in self.branches:
            yield Token("syntax", at, branch.start, self.variable, self.family)
            yield from branch.tokens()
            at = branch.end
        yield Token("syntax", at, self.end, self.variable, self.family)
