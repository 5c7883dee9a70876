"""What a draft need not propose: what people have written, and what earlier drafts have put to them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from cotton.drafting.script import name_key, term_key
from cotton.guidance.cast import CastEntry
from cotton.guidance.glossary.matching import locale_chain
from cotton.guidance.synopsis import Synopsis, fold_heading, names_of
from cotton.guidance.terms import Term

TERM, SPEAKER, SCENE = "term", "speaker", "scene"
# It was put to a person. If their files lack it now, they have turned it down.
LISTED = "listed"
# The model took it for an ordinary word.
ORDINARY = "ordinary"


class Mark(NamedTuple):
    """One thing that a draft has done."""

    part: str
    # A `term_key`, a `name_key` or a folded heading. The game's own synopsis has the empty one.
    key: str
    # LISTED, ORDINARY, or a locale for which the model has answered.
    what: str


@dataclass(frozen=True)
class Known:
    terms: Sequence[Term] = ()
    cast: Sequence[CastEntry] = ()
    synopses: Sequence[Synopsis] = ()
    marks: frozenset[Mark] = frozenset()
    # Part and key of the rows that say nothing yet, and of all rows in a list of candidates.
    waiting: frozenset[tuple[str, str]] = frozenset()
    # What a list of candidates has been given as translations, by key and locale. A draft carries them over.
    filled_in: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def has(self, part: str, key: str) -> bool:
        return key in (self._rules if part == TERM else self._speakers)

    def is_new(self, part: str, key: str) -> bool:
        return not (self.has(part, key) or (part, key) in self.waiting) and self.is_unlisted(part, key)

    def is_unlisted(self, part: str, key: str) -> bool:
        return (part, key) not in self._marks

    def translation(self, key: str, locale: str) -> str:
        for rule in self._in_locale(key, locale):
            if rule.kind == "keep" or (rule.kind == "required" and rule.translations):
                return rule.translations[0] if rule.translations else rule.term
        return ""

    def open_for_term(self, key: str, locales: Iterable[str]) -> tuple[str, ...]:
        return tuple(one for one in self._unanswered(TERM, key, locales) if not self.translation(key, one))

    def open_for_speaker(self, key: str, locales: Iterable[str]) -> tuple[str, ...]:
        """Someone whom people have described themselves is left to them."""
        if self.has(SPEAKER, key) and not self._marks.get((SPEAKER, key), set()) - {LISTED}:
            return ()
        addressed = {entry.locale for entry in self._speakers.get(key, ()) if entry.address}
        unanswered = self._unanswered(SPEAKER, key, locales)
        return tuple(one for one in unanswered if not addressed.intersection(locale_chain(one, addressed)))

    def was_described(self, key: str) -> bool:
        return self.has(SPEAKER, key) or bool(self._marks.get((SPEAKER, key), set()) - {LISTED})

    def lacks_game(self) -> bool:
        return not (any(one.game for one in self.synopses) or self._marks.get((SCENE, "")))

    def lacks_scene(self, file: str, scene: str) -> bool:
        names = names_of(file, scene)
        # What is said of a whole file does not describe a scene that was added to it.
        exact = names[:-2] if scene else names
        return not (
            any(one.has(name) for one in self.synopses for name in exact)
            or self._marks.get((SCENE, names[0]))
        )

    def _unanswered(self, part: str, key: str, locales: Iterable[str]) -> list[str]:
        marks = self._marks.get((part, key), set())
        # An old list of candidates may still have a row that was deleted from the draft made of it.
        is_there = self.has(part, key) or ((part, key) in self.waiting and marks <= {LISTED})
        if (ORDINARY in marks and not self.has(part, key)) or (LISTED in marks and not is_there):
            return []
        return [locale for locale in locales if locale not in marks]

    def _in_locale(self, key: str, locale: str) -> list[Term]:
        rules = self._rules.get(key, [])
        chain = locale_chain(locale, (rule.locale for rule in rules))
        return [rule for name in chain for rule in rules if rule.locale == name]

    @cached_property
    def _rules(self) -> dict[str, list[Term]]:
        rules = defaultdict(list)
        for rule in self.terms:
            for spelling in (rule.term, *rule.variants):
                rules[term_key(spelling)].append(rule)
        return dict(rules)

    @cached_property
    def _speakers(self) -> dict[str, list[CastEntry]]:
        entries = defaultdict(list)
        for entry in self.cast:
            entries[name_key(entry.speaker)].append(entry)
        return dict(entries)

    @cached_property
    def _marks(self) -> dict[tuple[str, str], set[str]]:
        marks = defaultdict(set)
        for part, key, what in self.marks:
            marks[part, key].add(what)
        return dict(marks)


def scene_mark(heading: str) -> Mark:
    return Mark(SCENE, fold_heading(heading), LISTED)
