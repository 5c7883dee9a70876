"""A draft as rows that a person accepts, corrects or turns down one at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cotton.checkout.guidance_rows import Part, Row, Summary
from cotton.drafting.known import SPEAKER, TERM, Known
from cotton.drafting.rows import Draft, TermRow
from cotton.drafting.script import name_key, term_key
from cotton.guidance.cast import CastEntry
from cotton.guidance.terms import Term


@dataclass(frozen=True, slots=True)
class Entries:
    """What accepting a row adds. A term has an entry, perhaps blank, for each locale that lacks one."""

    glossary: tuple[Term, ...] = ()
    cast: tuple[CastEntry, ...] = ()
    synopsis: tuple[Summary, ...] = ()

    def rows(self) -> Sequence[Row]:
        """Without the locales that were left blank. A term with no translation at all keeps its note."""
        terms = [one for one in self.glossary if one.kind != "required" or "".join(one.translations).strip()]
        noted = [Term(one.term, note=one.note, variants=one.variants) for one in self.glossary[:1]]
        return [*(terms or noted), *self.cast, *self.synopsis]


@dataclass(frozen=True, slots=True)
class Proposal:
    """`lines` counts those with the term, or by the speaker. `settled` locales have people's translations."""

    part: Part
    name: str
    entries: Entries
    lines: int = 0
    category: str = ""
    quotes: tuple[str, ...] = ()
    settled: tuple[str, ...] = ()

    @property
    def key(self) -> tuple[str, str]:
        """As `Known.waiting` has a candidate."""
        return (TERM, term_key(self.name)) if self.part == "glossary" else (SPEAKER, name_key(self.name))


def proposals(draft: Draft, locales: Sequence[str], known: Known) -> Iterator[Proposal]:
    for row in draft.terms:
        key = term_key(row.term)
        lacking = [one for one in locales if one in row.translations or not known.translation(key, one)]
        entries = Entries(glossary=tuple(_rule(row, locale) for locale in lacking))
        yield Proposal("glossary", row.term, entries, row.count, row.category, (row.example,), row.settled)
    for one in draft.cast:
        quotes = tuple(f"{evidence.of}: {evidence.text}" for evidence in one.evidence)
        yield Proposal("cast", one.entry.speaker, Entries(cast=(one.entry,)), one.lines, quotes=quotes)
    for scene, text in {"": draft.synopsis.game, **draft.synopsis.scenes}.items():
        if text:
            yield Proposal("synopsis", scene, Entries(synopsis=(Summary(scene, text),)))


def _rule(row: TermRow, locale: str) -> Term:
    text = row.translations.get(locale)
    return Term(row.term, locale, (text,) if text else (), note=row.note)
