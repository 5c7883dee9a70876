"""A glossary's entries."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["required", "forbidden", "keep"]


@dataclass(frozen=True, slots=True)
class Term:
    """One rule. An empty locale means every locale; a forbidden term's translations are the banned words."""

    term: str
    locale: str = ""
    translations: tuple[str, ...] = ()
    kind: Kind = "required"
    note: str = ""
    # Other spellings of the term in the source.
    variants: tuple[str, ...] = ()
