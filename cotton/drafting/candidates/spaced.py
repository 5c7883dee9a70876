"""Possible terms in languages that put spaces between words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from cotton.drafting.candidates.leads import Lead, common_words
from cotton.guidance.glossary.words import LETTER, stem
from cotton.markup.line import MASK

_WORD = rf"(?:{LETTER}+|[가-힣]+)(?:['’-]{LETTER}+)*"
# Words with only spaces between them.
_PHRASE = re.compile(rf"{_WORD}(?: {_WORD})*")
_BEFORE_A_SENTENCE = re.compile(rf"(?:^|[.!?:…—–\n\"“„«‘(\[*•-])[\s{MASK}'¿¡]*$")
_CLITIC = re.compile(r"['’](?:s|ll|d|re|ve|m)$|^(?:[ldjnsc]|qu)['’](?=\w{3})", re.IGNORECASE)
_KOREAN_PARTICLE = re.compile("(?<=[가-힣]{2})(?:에게서?|에서|으로|부터|까지|[은는이가을를의에와과도로])$")
_KOREAN_VERB = re.compile("(?:니다|[세어아해]요|니까|하[는여면고기지]|되[는어면지])$")
# Inside a name, as in Order of the Tide.
_LINKS = frozenset({"of", "the", "de", "du", "la", "del", "di", "da", "von", "van", "der"})
_DETERMINERS = frozenset({"the", "a", "an", "your", "my", "our", "his", "their", "its", "each", "every"})
# Every noun has a capital in these, so a capital marks no name.
_CAPITAL_NOUNS = ("de", "lb")
_LONGEST_PHRASE, _LONGEST_NAME = 3, 5

Key = tuple[str, ...]


class _Phrase(NamedTuple):
    words: list[str]
    # Whether its first word has a capital anyway.
    opens: bool
    # Whether capitals mean anything in its line. In a heading or a shout they do not.
    cased: bool


def leads(texts: Sequence[str], language: str) -> Iterator[Lead]:
    lines = [list(_phrases(text, language)) for text in texts]
    nouns = _noun_shares(lines) if language == "en" else {}
    # The English list has such words as fire, mine and ring.
    common = frozenset(word for word in common_words(language) if nouns.get(stem(word), 0) < 0.25)
    if language not in _CAPITAL_NOUNS:
        yield from _names(lines, common)
    yield from _recurring(lines, common, nouns)


def _phrases(text: str, language: str) -> Iterator[_Phrase]:
    cased = any(word.islower() and len(word) > 1 and word not in _LINKS for word in text.split())
    for match in _PHRASE.finditer(text):
        opens = bool(_BEFORE_A_SENTENCE.search(text, max(match.start() - 6, 0), match.start()))
        words: list[str] = []
        for written in match[0].split(" "):
            words.append(_bare(written, language))
            if words[-1] != written and written.startswith(words[-1]):
                yield _Phrase(words, opens, cased)
                words, opens = [], False
        if words:
            yield _Phrase(words, opens, cased)


@lru_cache(maxsize=200_000)
def _bare(word: str, language: str) -> str:
    return (_KOREAN_PARTICLE if language == "ko" else _CLITIC).sub("", word)


def _noun_shares(lines: list[list[_Phrase]]) -> dict[str, float]:
    """For English stems, the share of uses that end a phrase such as `the old mill`."""
    common, uses, as_noun = common_words("en"), Counter[str](), Counter[str]()
    for words in ([word.lower() for word in phrase.words] for line in lines for phrase in line):
        uses.update(map(stem, words))
        for at, word in enumerate(words[1:], 1):
            led = words[at - 1] in _DETERMINERS or (
                at > 1 and words[at - 2] in _DETERMINERS and word not in common
            )
            if led and (at + 1 == len(words) or words[at + 1] in common):
                as_noun[stem(word)] += 1
    return {word: count / (uses[word] + 1) for word, count in as_noun.items()}


def _names(lines: list[list[_Phrase]], common: frozenset[str]) -> Iterator[Lead]:
    """Runs of capitalised words that the script seldom writes in lower case."""
    phrases = [phrase for line in lines for phrase in line]
    lower = Counter(stem(word) for phrase in phrases for word in phrase.words if word.islower())
    seen, certain = Counter[Key](), Counter[Key]()
    spellings: defaultdict[Key, Counter[str]] = defaultdict(Counter)
    for phrase in phrases:
        for start, run in _capitalised(phrase.words):
            opens = phrase.opens and start == 0
            # `Ask Maren` and `The Drowned Bell` start with a capital that is the sentence's.
            if opens and (run[0].lower() in common or lower[stem(run[0])]):
                run, opens = _without_links(run[1:]), False
            elif run[0].lower() in _DETERMINERS:
                run = _without_links(run[1:])
            if run and len(run) <= _LONGEST_NAME and len(run[0]) > 1:
                key = tuple(map(stem, run))
                seen[key] += 1
                certain[key] += phrase.cased and not opens
                spellings[key][" ".join(run)] += 1
    for key, count in seen.items():
        name, in_lower_case = _plainest(spellings[key]), min(lower[word] for word in key)
        if len(key) == 1 and (in_lower_case > 2 * certain[key] or _is_no_name(name, common)):
            continue
        if certain[key]:
            yield Lead(name, "name", (5 if count > 1 else 1.5) + 1.5 * math.log2(count))
        elif count > 1 and not in_lower_case:
            yield Lead(name, "recurring", 1.5 + math.log2(count))


def _is_no_name(word: str, common: frozenset[str]) -> bool:
    return word.lower() in common and (word.isupper() or len(word) < 4)


def _capitalised(words: list[str]) -> Iterator[tuple[int, list[str]]]:
    start = None
    for at, word in enumerate([*words, ""]):
        if word[:1].isupper() and word != "I":
            start = at if start is None else start
        elif start is not None and not (word in _LINKS and (word != "the" or words[at - 1] in _LINKS)):
            yield start, _without_links(words[start:at])
            start = None


def _without_links(run: list[str]) -> list[str]:
    own = [at for at, word in enumerate(run) if word not in _LINKS]
    return run[own[0] : own[-1] + 1] if own else []


def _recurring(lines: list[list[_Phrase]], common: frozenset[str], nouns: dict[str, float]) -> Iterator[Lead]:
    counts = Counter[Key]()
    spellings: defaultdict[Key, Counter[str]] = defaultdict(Counter)
    for line in lines:
        found = {tuple(map(stem, run)): run for phrase in line for run in _runs(phrase.words, common)}
        counts.update(found.keys())
        for key, run in found.items():
            if counts[key] > 1 or len(key) == 1:
                spellings[key][" ".join(run)] += 1
    for key, written in spellings.items():
        if counts[key] < 2:
            continue
        # A verb or an adjective is seldom a term. Only in English is there a way to tell.
        weight = 0.6 + min(2 * nouns.get(key[-1], 0), 0.6) if nouns else 1
        if len(key) > 1:
            # Two frequent words meet by chance.
            weight *= min(0.5 + 2 * counts[key] / min(counts[word,] for word in key), 1.1)
        yield Lead(_plainest(written), "recurring", weight * min(1 + math.log2(counts[key]), 6))


def _runs(words: list[str], common: frozenset[str]) -> Iterator[list[str]]:
    start = 0
    for end, word in enumerate(words, 1):
        if not _has_meaning(word) or word.lower().replace("’", "'") in common:
            start = end
        for first in range(max(start, end - _LONGEST_PHRASE), end):
            yield words[first:end]


@lru_cache(maxsize=200_000)
def _has_meaning(word: str) -> bool:
    return len(word.encode()) > 2 and len(word) > 1 and word[0].isalpha() and not _KOREAN_VERB.search(word)


def _plainest(spellings: Counter[str]) -> str:
    """The singular, in lower case if the script ever writes it so."""
    return min(spellings, key=lambda one: (len(one), not one.islower(), one.isupper(), -spellings[one], one))
