"""Which of a project's files an upload is probably the next version of."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from cotton.entries import Entry

_SAMPLE = 200
# What people and browsers add to a name: script_v2, script (1), script - Copy, script 2026-12-01.
_VERSION = re.compile(r"(?:[ _.-]+(?:v?\d+|copy|final|new|latest)|v\d+| ?\(\d+\))+$")


@dataclass(frozen=True, slots=True)
class Overlap:
    """Of an upload's sample, how many keys and texts the project's file has too."""

    file: str
    keys: int
    texts: int
    # All of that file's segments.
    size: int


@dataclass(frozen=True, slots=True)
class Resemblance:
    file: str
    # The share of the upload's texts that the file has, from 0 to 1.
    shared: float
    # Whether the names agree too, so that it is the choice to start from.
    likely: bool


def sample(entries: Sequence[Entry]) -> Sequence[Entry]:
    return entries[:: len(entries) // _SAMPLE + 1]


def resembled(name: str, entries: Sequence[Entry], overlaps: Iterable[Overlap]) -> Resemblance | None:
    """Keys alone say little, since many files number their lines, and so does a name such as script_2."""
    sampled = sample(entries)
    texts = len({entry.text for entry in sampled}) or 1
    ranked = []
    for one in overlaps:
        # Measured against the smaller of the two, so that a file that has grown is still known.
        scale = max(1, len(entries) / one.size) if one.size else 0
        by_text, by_key = one.texts / texts * scale, one.keys / (len(sampled) or 1) * scale
        namesake = _name(name) == _name(one.file)
        akin = _stem(name) == _stem(one.file)
        if by_text >= 0.5 or namesake or (akin and by_key >= 0.5):
            likely = (akin and by_text >= 0.5) or (namesake and "/" not in name)
            ranked.append(((likely, min(by_text, 1), akin), Resemblance(one.file, one.texts / texts, likely)))
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _stem(path: str) -> str:
    """A download also has its locale in its name: script.de.csv."""
    return _VERSION.sub("", PurePosixPath(path).stem.casefold()).partition(".")[0]


def _name(path: str) -> str:
    """A browser saves a second download as "script (1).csv"."""
    return re.sub(r" ?\(\d+\)(?=\.[^.]+$)", "", PurePosixPath(path).name.casefold())
