"""What the model is told about a line, whoever asks for it: a registration or a reviewer's send-back."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from cotton.guidance.brief import Brief, Guide, Pair
from cotton.guidance.memory import Memory
from cotton.registration.fingerprints import Fingerprints
from cotton.script.lines import FileReason, ScriptLine


class Briefing:
    def __init__(self, fingerprints: Fingerprints, pivot: str | None) -> None:
        self._fingerprints, self._pivot = fingerprints, pivot
        self._of_terms = cache(self._with_terms)

    def guides(self, locales: Iterable[str]) -> dict[str, Guide]:
        """The pivot has one too, since it may have to be made first."""
        return {locale: self._fingerprints.guide(locale) for locale in (*locales, self._pivot) if locale}

    def brief(self, headwords: tuple[str, ...], line: ScriptLine) -> Brief:
        brief = self._of_terms(headwords, line.locale)
        if line.text and line.real and (line.stale or line.reason == FileReason.FUZZY):
            return replace(brief, earlier=Pair(line.made_from_source or "", line.text))
        return brief

    def _with_terms(self, headwords: tuple[str, ...], locale: str) -> Brief:
        rules = self._fingerprints.rules
        return Brief(rules(headwords, locale), rules(headwords, self._pivot) if self._pivot else ())


def recall(brief: Brief, source: str, line: ScriptLine, memory: Memory) -> Brief:
    """Adds the approved lines that are like this one."""
    pairs = tuple(pair for pair in memory.recall(source, line.locale) if pair.translation != line.text)
    return replace(brief, memory=pairs) if pairs else brief
