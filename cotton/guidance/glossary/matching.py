"""Finds a glossary's terms in source text, in time that does not grow with the glossary."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cotton.guidance.glossary.words import UNIT, fold, stem
from cotton.guidance.terms import Term
from cotton.locales import closest, scripts


class Use(NamedTuple):
    start: int
    end: int
    term: str


@dataclass(slots=True)
class _Node:
    following: dict[str, "_Node"] = field(default_factory=dict)
    # The spellings that end here, each with its headword.
    spellings: list[tuple[str, str]] = field(default_factory=list)

    def headwords(self, units: list[str]) -> list[str]:
        """Where `Rune` and `Runes` are both terms, the one written wins. `US` is never `us`."""
        written = " ".join(units)
        fitting = [
            (spelling, headword)
            for spelling, headword in self.spellings
            if not (spelling.isupper() and len(spelling) <= 4) or written.startswith(spelling)
        ]
        if len(fitting) > 1:
            fitting = [pair for pair in fitting if fold(pair[0]) == fold(written)] or fitting
        return [headword for _, headword in fitting]


class Glossary:
    def __init__(self, terms: Iterable[Term]) -> None:
        self._rules: dict[str, list[Term]] = defaultdict(list)
        self._chosen: dict[tuple[str, str], tuple[Term, ...]] = {}
        self._root = _Node()
        for term in terms:
            self._rules[term.term].append(term)
        for headword, rules in self._rules.items():
            for spelling in dict.fromkeys([headword, *(other for rule in rules for other in rule.variants)]):
                self._add(UNIT.findall(spelling), headword)

    def find(self, text: str) -> tuple[str, ...]:
        """The headwords that occur, in order. A longer term hides the shorter ones inside it."""
        if not self._root.following:
            return ()
        return tuple(dict.fromkeys(headword for _, _, headword in self._uses(UNIT.findall(text))))

    def spans(self, text: str) -> tuple[Use, ...]:
        """Each use as (start, end, headword)."""
        units = list(UNIT.finditer(text))
        uses = self._uses([unit[0] for unit in units])
        return tuple(Use(units[first].start(), units[last - 1].end(), term) for first, last, term in uses)

    def rules(self, headwords: Iterable[str], locale: str) -> tuple[Term, ...]:
        """The locale's rules for these headwords, and the words it bans everywhere."""
        return tuple(dict.fromkeys(rule for word in (*headwords, "") for rule in self._for(word, locale)))

    def _add(self, units: list[str], headword: str) -> None:
        node = self._root
        for unit in units:
            node = node.following.get(stem(unit)) or node.following.setdefault(stem(unit), _Node())
        if units:
            node.spellings.append((" ".join(units), headword))

    def _uses(self, units: list[str], longest: int | None = None) -> Iterator[tuple[int, int, str]]:
        stems = list(map(stem, units))
        starts, covered = self._root.following, 0
        for first in [index for index, unit in enumerate(stems) if unit in starts]:
            if first < covered:
                continue
            node, headwords = self._root, []
            for last in range(first, min(len(stems), first + (longest or len(stems)))):
                if stems[last] not in node.following:
                    break
                node = node.following[stems[last]]
                if node.spellings and (found := node.headwords(units[first : last + 1])):
                    headwords, covered = found, last + 1
            yield from ((first, covered, headword) for headword in headwords)

    def _for(self, headword: str, locale: str) -> tuple[Term, ...]:
        if (headword, locale) not in self._chosen:
            rules = _in_locale(self._rules.get(headword, []), locale)
            units = UNIT.findall(headword)
            if not rules and len(units) > 1:
                # `Fire Rune` has no rule here, so it must not hide the rule for `Rune`.
                inner = (
                    word for _, _, word in self._uses(units, len(units) - 1) if len(word) < len(headword)
                )
                rules = [rule for word in inner for rule in self._for(word, locale)]
            self._chosen[headword, locale] = tuple(rules)
        return self._chosen[headword, locale]


def _in_locale(rules: list[Term], locale: str) -> list[Term]:
    """The nearest locale says how to translate a term. Bans add up."""
    chain = locale_chain(locale, {rule.locale for rule in rules})
    nearest = next(
        (name for name in chain if any(r.locale == name and r.kind != "forbidden" for r in rules)), None
    )
    wanted = [rule for rule in rules if rule.locale == nearest and rule.kind != "forbidden"]
    return wanted + [rule for rule in rules if rule.kind == "forbidden" and rule.locale in chain]


def locale_chain(locale: str, available: Iterable[str]) -> list[str]:
    """The locales whose rules hold for `locale`, nearest first: de-AT, de, then "" for every locale."""
    named = sorted(name for name in set(available) if name)
    parts = locale.split("-")
    wider = ("-".join(parts[:length]) for length in range(len(parts), 0, -1))
    found = (closest(name, named) for name in wider if scripts(name) == scripts(locale))
    return [*dict.fromkeys(name for name in found if name), ""]
