"""Whether a script that names no language can be English, as Cotton assumes."""

import re
from collections.abc import Iterable

# Only words that few other languages have.
_ENGLISH = re.compile(
    r"(?i)\b(?:the|and|you|your|of|it|is|that|this|with|for|are|have|has|not|what|but|can|they|from|be|we|my"
    r"|at|was|will|if|by|or|when|his|her|all|just|there|\w+n['’]t|\w{3,}ing)\b"
)
_WORDS_IN_A_SENTENCE = 6
_ENOUGH_SENTENCES = 20


def may_be_english(texts: Iterable[str]) -> bool:
    sentences = [text for text in texts if len(text.split()) >= _WORDS_IN_A_SENTENCE]
    english = sum(1 for text in sentences if _ENGLISH.search(text))
    return len(sentences) < _ENOUGH_SENTENCES or english * 2 >= len(sentences)
