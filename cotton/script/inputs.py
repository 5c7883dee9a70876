"""Fingerprints of what a line is made from. Comparing two tells whether it is stale, and why."""

from typing import NamedTuple

NOTHING = "0" * 8


class Inputs(NamedTuple):
    """One digest for each cause of staleness, stored as fixed-width text with the pivot last."""

    source: str
    note: str = NOTHING
    glossary: str = NOTHING
    cast: str = NOTHING
    pivot: str = NOTHING

    def __str__(self) -> str:
        return ".".join(self)

    @classmethod
    def parse(cls, text: str) -> "Inputs":
        return cls(*text.split("."))


def stale_causes(made_from: str | None, inputs: str) -> list[str]:
    if made_from is None:
        return []
    pairs = zip(Inputs._fields, Inputs.parse(made_from), Inputs.parse(inputs), strict=True)
    return [cause for cause, then, now in pairs if then != now]
