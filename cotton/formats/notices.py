"""What was noticed in the game's files around a source, such as a script that changed after its export."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Notice:
    file: str
    place: str
    kind: str
    # What is wrong, and the remedy.
    message: str
    # Whether it stops `export --strict`.
    blocks_release: bool = True
