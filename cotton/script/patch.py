"""Pairing the segments of a script with those of its previous version."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rapidfuzz import fuzz

Kind = Literal["added", "changed", "moved", "removed"]
KINDS: tuple[Kind, ...] = ("added", "changed", "moved", "removed")

# How alike, out of 100, two texts must be to count as one reworded: nearby, and in the very same place.
ALIKE, ALIKE_IN_PLACE = 85, 60
_NEARBY = 30


class Item(NamedTuple):
    file: str
    key: str
    text: str
    # The CLDR category of a plural form, since several forms share one text.
    form: str = ""


@dataclass(frozen=True, slots=True)
class Change:
    kind: Kind
    file: str
    key: str
    source: str
    old_file: str | None = None
    old_key: str | None = None
    old_source: str | None = None


@dataclass(slots=True)
class Patch:
    changes: list[Change] = field(default_factory=list)
    unchanged: int = 0

    def of(self, kind: Kind) -> list[Change]:
        return [change for change in self.changes if change.kind == kind]

    def counts(self) -> dict[str, int]:
        return {str(kind): len(self.of(kind)) for kind in KINDS} | {"unchanged": self.unchanged}

    def revise(self, recorded: Mapping[tuple[str, str], Change | None]) -> None:
        """Corrects what looked added, by file and key, to an empty database. None means unchanged."""
        changes = [
            recorded.get((one.file, one.key), one) if one.kind == "added" else one for one in self.changes
        ]
        self.changes = [change for change in changes if change]
        self.unchanged += len(changes) - len(self.changes)


def describe(old: Item | None, new: Item) -> Change | None:
    if old == new:
        return None
    if old is None:
        return Change("added", new.file, new.key, new.text)
    kind: Kind = "moved" if old.text == new.text else "changed"
    return Change(kind, new.file, new.key, new.text, old.file, old.key, old.text)


# From the surest sign that two items are one segment to the weakest. Text comes before the key,
# because inserting a line into a script with numbered keys shifts every key after it.
_SIGNS: tuple[Callable[[Item], Hashable], ...] = (
    lambda item: item,
    lambda item: (item.key, item.text),
    lambda item: (item.file, item.text, item.form),
    lambda item: (item.file, item.key),
    lambda item: (item.text, item.form),
)


def pair(old: Sequence[Item], new: Sequence[Item]) -> dict[int, int]:
    """For each new item that continues an old one by key or text, the old one's index."""
    if old == new:
        return {index: index for index in range(len(new))}
    pairs: dict[int, int] = {}
    for sign in _SIGNS:
        taken = set(pairs.values())
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, item in enumerate(old):
            if index not in taken:
                waiting[sign(item)].append(index)
        for index, item in enumerate(new):
            if index not in pairs and (queue := waiting.get(sign(item))):
                pairs[index] = queue.popleft()
    return pairs


def pair_reworded(
    old: Sequence[Item], new: Sequence[Item], pairs: dict[int, int], files: Collection[str]
) -> dict[int, int]:
    """Adds to `pairs` the items of files whose keys change with their text, by similarity and position."""
    free = set(range(len(old))) - set(pairs.values())
    likely = sorted(_likely_pairs(old, new, pairs, files, free)) if free and files else []
    pairs = dict(pairs)
    for _, _, index, before in likely:
        if index not in pairs and before in free:
            pairs[index] = before
            free.remove(before)
    return pairs


def _likely_pairs(
    old: Sequence[Item], new: Sequence[Item], pairs: dict[int, int], files: Collection[str], free: set[int]
) -> Iterator[tuple[float, int, int, int]]:
    expected = -1
    for index, item in enumerate(new):
        expected = pairs.get(index, expected + 1)
        if index in pairs or item.file not in files:
            continue
        nearby = range(expected - _NEARBY, expected + _NEARBY + 1)
        for before in free if len(free) <= len(nearby) else free.intersection(nearby):
            needed = ALIKE_IN_PLACE if before == expected else ALIKE
            if old[before].form == item.form and (
                score := fuzz.ratio(old[before].text, item.text, score_cutoff=needed)
            ):
                yield -score, abs(before - expected), index, before
