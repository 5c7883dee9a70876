"""What the finders of terms share."""

from functools import cache
from typing import Literal, NamedTuple

import stopwordsiso

# What drew attention to it: it is written as a name, is a line of its own, or keeps coming back.
Sign = Literal["name", "label", "recurring"]


class Lead(NamedTuple):
    """A stretch of text that may be a term. Scores of all finders are on one scale, from about 1 to 20."""

    text: str
    sign: Sign
    score: float


@cache
def common_words(language: str) -> frozenset[str]:
    """Empty for a language that has no such list."""
    return frozenset(stopwordsiso.stopwords({"nb": "no", "nn": "no", "fil": "tl"}.get(language, language)))
