"""What a game's existing translations already call a term."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from cotton.drafting.candidates import Candidate
from cotton.drafting.candidates.leads import common_words
from cotton.drafting.candidates.ranking import as_label
from cotton.drafting.script import Script, spread, term_key
from cotton.guidance.glossary.words import LETTER, is_unspaced
from cotton.locales import scripts

# The share of a term's lines that must have the rendering, and of the rendering's that must have the term.
_AGREEMENT = 0.8
_FEWEST_LINES = 3
_SAMPLE = 30
_WORDS = re.compile(rf"(?:{LETTER}|[가-힣])+(?:-{LETTER}+)*")
# Hiragana is left out, since it is mostly particles and endings.
_CHARACTERS = re.compile("[\u3005\u3400-\u9fffァ-ヺー・·A-Za-z]{2,}")
_INSIDE_A_WORD = re.compile("[ァ-ヺー]{2}|[A-Za-z]{2}")
_LONGEST_CHARACTERS = 12


class Settled:
    """For one locale."""

    def __init__(self, script: Script, locale: str) -> None:
        self._locale, self._language = locale, locale.split("-")[0]
        pairs = {
            line.prose: line.translations[locale] for line in script.lines if locale in line.translations
        }
        # Some tools fill untranslated lines with the source. Among few copies, one is a name that was kept.
        copies = sum(source == text for source, text in pairs.items())
        self._keeps_names = copies <= 0.3 * len(pairs) and scripts(locale) == scripts(script.source_locale)
        self._all = "\n".join(text for source, text in pairs.items() if source != text).lower()

    def translation(self, candidate: Candidate) -> str:
        """Empty unless the translations agree."""
        pairs = {
            (line.prose, text): None
            for line in candidate.lines
            if (text := line.translations.get(self._locale)) and (text != line.prose or self._keeps_names)
        }
        key = term_key(candidate.term)
        labels = [(label, text) for source, text in pairs if term_key(label := as_label(source)) == key]
        # The translation of `Runes` is not that of `Rune`.
        if own := [as_label(text) for label, text in labels if label.lower() == candidate.term.lower()]:
            best, votes = Counter(own).most_common(1)[0]
            return best if votes >= _AGREEMENT * len(own) else ""
        texts = [text for source, text in pairs if source != text]
        return self._in_sentences(candidate.term, texts) if len(texts) >= _FEWEST_LINES else ""

    def _in_sentences(self, term: str, texts: Sequence[str]) -> str:
        """The phrase that the term's lines share and other lines lack."""
        sample = spread(texts, _SAMPLE)
        counts = Counter(phrase for text in sample for phrase in dict.fromkeys(self._phrases(text, term)))
        shared = [
            one for one, count in counts.items() if count >= max(_AGREEMENT * len(sample), _FEWEST_LINES)
        ]
        # A part of a phrase is in every line that the phrase is in.
        whole = [one for one in shared if not any(one in other and one != other for other in shared)]
        if len(whole) > 5:
            return ""
        fitting = [phrase for phrase in whole if self._is_particular(phrase.lower(), texts)]
        if len(fitting) != 1:
            return ""
        # One word for several is likelier a part of the translation than a compound.
        is_short = not is_unspaced(fitting[0] + term) and len(fitting[0]) < 0.7 * len(term)
        return "" if is_short and " " in term else fitting[0]

    def _phrases(self, text: str, term: str) -> Iterator[str]:
        if self._language in ("zh", "ja"):
            for run in _CHARACTERS.findall(text):
                edges = [at for at in range(len(run) + 1) if not (at and _INSIDE_A_WORD.match(run, at - 1))]
                for index, start in enumerate(edges):
                    ends = edges[index + 1 : index + 1 + _LONGEST_CHARACTERS]
                    yield from (run[start:end] for end in ends if end - start > 1)
            return
        words, common = list(_WORDS.finditer(text)), common_words(self._language)
        longest = len(term) if is_unspaced(term) else 2 * len(term.split()) - 1
        for index, first in enumerate(words):
            for last in words[index : index + longest]:
                phrase = text[first.start() : last.end()]
                if not {first[0].lower(), last[0].lower()} & common and as_label(phrase):
                    yield phrase

    def _is_particular(self, phrase: str, texts: Sequence[str]) -> bool:
        allowed = int(sum(text.lower().count(phrase) for text in texts) / _AGREEMENT)
        return not any(islice(re.finditer(re.escape(phrase), self._all), allowed, None))
