"""Whether a line's words take their sense, gender or form of address from the lines around them.

This only decides whether identical lines may share a translation, so a doubt keeps them apart.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cotton.entries import Entry

_WORD = re.compile(r"[^\W\d_]+")
_POINTING = frozenset(
    "it its that this these those they them their theirs he him his she her hers one ones "  # noqa: SIM905
    "mine yours ours too either neither".split()
)
# A sentence that ends in one of these leaves its verb to the line before: "I did", "We can't".
_ELLIPTIC = re.compile(
    r"(?i)\b(?:am|is|are|was|were|do|does|did|have|has|had|will|would|can|could|should|must|might|so|to|not"
    r"|\w+n['’]t)\W*$"
)
_NEGATED = re.compile(r"(?i)\b(?:no|not|never|nothing|nobody|none|cannot)\b|n['’]t\b")


class Bearing(NamedTuple):
    """What of its surroundings must be the same for another line to share this one's translation."""

    # The speaker and text of each neighbour, if the words hang on them.
    neighbours: tuple[tuple[str, str], ...] = ()
    # Whom the line seems to address.
    hearer: str = ""
    # "Yes" is another word after a negative: `Doch`, `Si`.
    contradicts: bool = False


def bearing_on(entry: Entry, before: Sequence[Entry], after: Sequence[Entry], locale: str) -> Bearing:
    """`before` and `after` are the nearest lines of its file, in script order. `locale` is the source's."""
    earlier, later = ([one for one in side if one.scene == entry.scene] for side in (before, after))
    other = next((one for one in (*earlier[-1:], *later[:1]) if one.speaker != entry.speaker), None)
    words = _WORD.findall(entry.text.casefold())
    if not words or not (other or entry.scene) or "bark" in f"{entry.key} {entry.scene}".casefold():
        return Bearing()
    english = locale.partition("-")[0] == "en"
    if english and words in (["yes"], ["no"]):
        return Bearing(contradicts=any(_NEGATED.search(one.text) for one in earlier[-1:]))
    curt = len(words) <= 2 and not entry.text.rstrip().endswith("!")
    if not english or _POINTING.intersection(words) or (other and (curt or _ELLIPTIC.search(entry.text))):
        near = (one for one in (*earlier, *later) if one.text != entry.text)
        return Bearing(tuple((one.speaker, one.text) for one in near))
    return Bearing(hearer=other.speaker if other and entry.scene and not entry.listener else "")
