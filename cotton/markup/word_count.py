"""How many words a text has, as translators bill them."""

import regex

from cotton.markup.line import MASK, MarkedText
from cotton.markup.scanner import Profile

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]\p{{M}}*|[^\W_{_UNSPACED}][^\s{MASK}—…{_UNSPACED}]*")


def count_words(text: str, profile: Profile) -> int:
    """Markup is no word. In a script without spaces, each character counts as one."""
    return len(_WORD.findall(MarkedText(text, profile).prose))
