"""Which line stands where in an export that cannot say so itself.

Some engines give their lines no ids. Once a patch has changed the source, only a note made at the time
of the export tells whose translation each text is. That note is the legend.
"""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

from cotton.digests import digest
from cotton.entries import Existing, ReadOptions
from cotton.errors import InputError
from cotton.formats.document import Document

# Of each passage, so that a copy of an earlier export can still be read.
_VERSIONS = 4


class Spot(NamedTuple):
    """One place for a text, as it was exported."""

    # What can be seen of the place in any language.
    shape: str
    key: str
    source: str
    # The digest of what was written.
    written: str = ""
    translated: bool = False
    # The translation, if it was written with other line breaks.
    unwrapped: str = ""


Version = tuple[Spot, ...]


@dataclass(slots=True)
class Legend:
    # By passage, such as a page of an event, its versions with the latest last.
    passages: dict[str, list[Version]] = field(default_factory=dict)

    @classmethod
    def parse(cls, data: bytes, name: str) -> "Legend":
        legend = cls()
        for number, line in enumerate(data.splitlines(), 1):
            try:
                if line.strip():
                    passage, spots = json.loads(line)
                    legend.add(passage, tuple(Spot(*spot) for spot in spots))
            except (ValueError, TypeError):
                remedy = "Restore it from version control. After a merge, keep the lines of both sides."
                raise InputError("the legend is damaged", remedy, file=name, place=f"line {number}") from None
        return legend

    def render(self) -> bytes:
        lines = (
            json.dumps([passage, version], ensure_ascii=False, separators=(",", ":")) + "\n"
            for passage, versions in self.passages.items()
            for version in versions
        )
        return "".join(lines).encode()

    def add(self, passage: str, version: Version) -> None:
        earlier = [one for one in self.passages.get(passage, ()) if one != version]
        self.passages[passage] = [*earlier, version][-_VERSIONS:]

    def sources(self) -> dict[str, str]:
        return {spot.key: spot.source for all_ in self.passages.values() for one in all_ for spot in one}

    def identify(self, passage: str, found: Sequence[tuple[str, str]], source: Version) -> dict[int, Spot]:
        """Whose place each shape and text of a translated passage is in. Doubtful ones are left out."""
        shapes, digests = [shape for shape, _ in found], [digest(text) for _, text in found]
        versions = [source, *self.passages.get(passage, ())]
        latest = versions[-1]

        def known_texts(version: Version) -> int:
            return sum(spot.written == one for spot, one in zip(version, digests, strict=True))

        if alike := [version for version in versions if _shapes(version) == shapes]:
            best = max(reversed(alike), key=known_texts)
            # An added line can give the latest export the shape of another version, by chance.
            shared = {spot.written for spot in latest}.intersection(digests)
            if best is latest or known_texts(best) >= len(shared):
                return dict(enumerate(best))
        # Somebody has added or removed a line. What is unchanged shows where the others belong.
        spots = dict[int, Spot]()
        matcher = SequenceMatcher(None, [spot.written for spot in latest], digests)
        for _, old_start, old_end, start, end in matcher.get_opcodes():
            if _shapes(latest[old_start:old_end]) == shapes[start:end]:
                spots.update(enumerate(latest[old_start:old_end], start))
        return spots


class DocumentWithLegend(Document):
    """Rendering adds to a locale's legend, and reading consults it. A checkout keeps it beside the record."""

    def __init__(self, name: str, options: ReadOptions) -> None:
        super().__init__(name, options)
        self.legends: dict[str, Legend] = {}

    def left_behind(self, data: bytes, name: str, legend: Legend) -> Mapping[str, Existing]:
        """The translations in the export of another source of this format, which is gone."""
        return {}


def renumbered(old: Iterable[str], new: Iterable[str]) -> set[str]:
    """The keys, old and new, that may have passed to another line because one with their text came or went.

    Only a number, as in `key#2`, tells a passage's equal texts apart.
    """
    old, new = list(old), list(new)
    before, now = (Counter(key.partition("#")[0] for key in keys) for keys in (old, new))
    changed = {stem for stem in before.keys() & now.keys() if before[stem] != now[stem]}
    return {key for key in (*old, *new) if key.partition("#")[0] in changed}


def _shapes(version: Iterable[Spot]) -> list[str]:
    return [spot.shape for spot in version]
