"""Translation memory: approved lines whose source is like a new one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from rapidfuzz import fuzz, process

from cotton.guidance.brief import Pair

_ALIKE = 70
_OFFERED = 2
# These bound the work for a line, however large the memory is.
_CLUES, _PER_CLUE, _COMPARED = 4, 50, 20
# A word, or two characters of a script that is written without spaces.
_CLUE = re.compile(r"(?=([\u0e00-\u0eff\u3040-\u9fff]{2}))|([^\W\u0e00-\u0eff\u3040-\u9fff]+)")


def _clues(text: str) -> set[str]:
    return {pair or word for pair, word in _CLUE.findall(text.casefold())}


class Memory:
    def __init__(self, approved: Iterable[tuple[str, str, str]]) -> None:
        """Takes source, locale and translation."""
        self._translations: dict[str, dict[str, str]] = defaultdict(dict)
        for source, locale, text in approved:
            self._translations[source].setdefault(locale, text)
        self._locales = {locale for texts in self._translations.values() for locale in texts}
        self._sources: dict[str, list[str]] = defaultdict(list)
        for source in self._translations:
            for clue in _clues(source):
                self._sources[clue].append(source)
        self._similar = cache(self._find_similar)

    def recall(self, source: str, locale: str) -> tuple[Pair, ...]:
        if locale not in self._locales:
            return ()
        found = ((other, self._translations[other].get(locale)) for other in self._similar(source))
        return tuple(Pair(other, text) for other, text in found if text)[:_OFFERED]

    def _find_similar(self, source: str) -> list[str]:
        known = [clue for clue in _clues(source) if clue in self._sources]
        rarest = sorted(known, key=lambda clue: (len(self._sources[clue]), clue))[:_CLUES]
        votes = Counter(other for clue in rarest for other in self._sources[clue][:_PER_CLUE])
        likely = [other for other, _ in votes.most_common(_COMPARED)]
        best = process.extract(source, likely, scorer=fuzz.ratio, score_cutoff=_ALIKE, limit=None)
        return [other for other, _, _ in best]
