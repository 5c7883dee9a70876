"""The texts that a line has had. An export holds nothing else, so they tell it from a person's edit."""

from typing import NamedTuple

from cotton.script.lines import ScriptLine


class Past(NamedTuple):
    # A digest of the text.
    text: str
    # The inputs that it was made from, or empty if they are not known.
    made_from: str = ""
    # False for a text that could only leave in a review queue.
    shipped: bool = True
    # False for an earlier source text, with which some formats fill a gap.
    translation: bool = True


class Namesake(NamedTuple):
    """A line of the project, found by its segment's key."""

    file: str
    key: str
    source: str
    line: ScriptLine
