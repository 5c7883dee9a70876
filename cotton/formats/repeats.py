"""Keys that a file has more than once."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

# A key, its text, and its row or line.
Occurrence = tuple[str, str, int]


@dataclass(frozen=True, slots=True)
class Repeat:
    key: str
    rows: tuple[int, ...]
    # Whether the engine refuses the file for it, even if the texts agree.
    fatal: bool = False

    @property
    def message(self) -> str:
        rows = ", ".join(map(str, self.rows[:10])) + ", ..." * (len(self.rows) > 10)
        if self.fatal:
            return f"The key is repeated (at {rows}), which stops the game at start-up. Keep one."
        return f"The key has different texts (at {rows}), and the game keeps only one. Rename or remove one."


def find_repeats(occurrences: Iterable[Occurrence], *, fatal: bool = False) -> list[Repeat]:
    """The keys with different texts or, if `fatal`, all that are repeated."""
    by_key: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for key, text, row in occurrences:
        by_key[key].append((text, row))
    return [
        Repeat(key, tuple(row for _, row in found), fatal)
        for key, found in by_key.items()
        if found[1:] and (fatal or len({text for text, _ in found if text.strip()}) > 1)
    ]
