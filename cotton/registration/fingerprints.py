"""Works out a line's inputs. A script repeats its speakers and terms, so each combination is done once."""

from collections.abc import Mapping
from functools import cache

from cotton.checkout.sources import Guidance, Source
from cotton.checks.findings import Subject
from cotton.digests import digest
from cotton.entries import Entry
from cotton.fonts.font import Font
from cotton.formats.quotes import context_of, identity
from cotton.guidance.brief import Guide
from cotton.guidance.cast import Cast, CastEntry
from cotton.guidance.glossary import Glossary
from cotton.script.inputs import NOTHING
from cotton.script.lines import ScriptLine, ScriptSegment


def of_entry(entry: Entry) -> str:
    """The parts that all of a segment's lines share. A key, scene, position or derived value is no input."""
    entry = entry.as_stated()
    return f"{identity(entry)}.{of_note(entry, context_of(entry))}"


def of_note(entry: Entry, context: str) -> str:
    entry = entry.as_stated()
    told = (entry.note, entry.speaker, entry.listener, entry.max_length, entry.max_lines)
    if context:
        return digest(*told, context)
    return digest(*told) if any(told) else NOTHING


class Fingerprints:
    def __init__(self, guidance: Guidance, fonts: Mapping[str, Font] | None = None) -> None:
        self._fonts = fonts or {}
        self._styles, self._synopsis = guidance.styles, guidance.synopsis
        self._cast = Cast(guidance.cast)
        self.glossary = Glossary(guidance.terms)
        self.rules = cache(self.glossary.rules)
        self._of_terms = cache(self._digest_terms)
        self._of_cast = cache(self._digest_cast)

    def of_line(self, shared: str, segment: ScriptSegment, locale: str, pivot: str) -> str:
        entry = segment.entry.as_stated()
        cast = self._of_cast(entry.speaker, entry.listener, locale)
        return f"{shared}.{self._of_terms(segment.terms, locale)}.{cast}.{pivot}"

    def guide(self, locale: str) -> Guide:
        style = self._styles.get(locale) or self._styles.get(locale.split("-")[0], "")
        return Guide(style, self._cast.sheet(locale), self._synopsis.game)

    def subject(self, source: Source, segment: ScriptSegment, line: ScriptLine) -> Subject:
        entry = segment.entry
        return Subject(
            source=entry.text,
            translation=line.text or "",
            source_locale=source.source_locale,
            locale=line.locale,
            markup=source.markup_of(entry.key),
            patterns=source.patterns,
            terms=self.rules(segment.terms, line.locale),
            max_length=entry.max_length,
            max_lines=entry.max_lines,
            plural=entry.plural,
            sibling=entry.sibling,
            waived=tuple(line.waivers or ()),
            box=source.options.box(self._fonts, line.locale, entry.max_width, entry.max_lines),
        )

    def _digest_terms(self, headwords: tuple[str, ...], locale: str) -> str:
        rules = sorted(
            (rule.term, str(rule.kind), tuple(rule.translations), rule.note)
            for rule in self.rules(headwords, locale)
        )
        return digest(*rules) if rules else NOTHING

    def _digest_cast(self, speaker: str, listener: str, locale: str) -> str:
        entries = sorted(map(_spell_cast, self._cast.used_by(speaker, listener, locale)))
        return digest(*entries) if entries else NOTHING


def _spell_cast(entry: CastEntry) -> str:
    """Stored digests were made from exactly this spelling, whatever the class and its fields are called."""
    return (
        f"CastEntry(speaker={entry.speaker!r}, gender={entry.gender!r}, voice={entry.voice!r}, "
        f"listener={entry.listener!r}, locale={entry.locale!r}, address={entry.address!r}, "
        f"note={entry.note!r})"
    )
