"""Words, in scripts with and without spaces."""

import re
import unicodedata
from functools import lru_cache

from cotton.errors import InputError
from cotton.locales import closest

# Thai, Lao, Myanmar, Khmer, kana and Han have no spaces, and Hangul joins particles to a word.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003134f"
)
# `\w` leaves out combining marks, which are part of a word.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
LETTER = rf"(?:[^\W_{UNSPACED}]|[{_MARKS}])"
# A word, a character of an unspaced script or a punctuation mark. Spaces, hyphens and _ only separate.
UNIT = re.compile(rf"\\n|(?:[^\W_{UNSPACED}]++|[{_MARKS}])++|[^\s_-][\u3099\u309a\uff9e\uff9f]?")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_PLURAL = re.compile(r"(?<=[a-z]{2})(?:ies|ie|y)$|(?<=[a-z]{2}[^s])s$")
_SIBILANT = re.compile(r"(?<=ss|ch|sh|.x|.z|.o)e$")
_CYRILLIC_ENDING = re.compile(
    r"(?<=[а-я]{3})(?:[ая]ми|[ое]го|[ое]му|[аяое][мхйв]|[ыи][йехм]|ая|ую|ое|[аяуюыиеоь])$"
)


def fold(text: str) -> str:
    """Without differences of case, width or apostrophe."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("i\u0307", "i")


@lru_cache(maxsize=200_000)
def stem(unit: str) -> str:
    """One spelling for a source word and its plural or, in Cyrillic, its cases."""
    word = _PLURAL.sub(lambda ending: "" if ending[0] == "s" else "y", fold(unit))
    return _CYRILLIC_ENDING.sub("", _SIBILANT.sub("", word))


def is_unspaced(text: str) -> bool:
    return bool(_UNSPACED.search(text))


def source_among(locales: list[str], source_locale: str, name: str) -> str:
    """Which of a glossary's locales is the script's."""
    same_language = (locale for locale in locales if locale.split("-")[0] == source_locale.split("-")[0])
    if source := closest(source_locale, locales) or next(same_language, None):
        return source
    problem = f"the glossary has no terms in the source locale {source_locale}, only in {', '.join(locales)}"
    raise InputError(problem, "Add them, or correct --from.", file=name)
