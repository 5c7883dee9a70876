"""Checks a whole translated file against its source."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, partial

from cotton.checkout.sources import Source
from cotton.checks.across import check_across, translated
from cotton.checks.address import address_of
from cotton.checks.case import error, warning
from cotton.checks.findings import Finding, Subject
from cotton.checks.line import check_line
from cotton.checks.plurals import whole_number_categories
from cotton.engine.pseudo import looks_pseudo
from cotton.entries import Entry, Existing
from cotton.fonts.font import Font
from cotton.guidance.cast import Cast
from cotton.guidance.glossary import Glossary


@dataclass(frozen=True, slots=True)
class TranslatedFile:
    """One locale's texts. The file may be the source itself."""

    name: str
    data: bytes
    locale: str
    texts: Mapping[str, Existing]


@dataclass(frozen=True, slots=True)
class Located:
    key: str
    row: int
    finding: Finding


class FileChecker:
    def __init__(self, source: Source, glossary: Glossary, fonts: Mapping[str, Font] | None = None) -> None:
        self._source, self._glossary, self._fonts = source, glossary, fonts or {}
        self._headwords: dict[str, tuple[str, ...]] = {}

    def entries(self, file: TranslatedFile) -> list[Entry]:
        """Those that the file translates. A game does not show a fuzzy text, so that is no translation."""
        return [
            entry
            for entry in self._source.entries
            if entry.key in file.texts
            and not file.texts[entry.key].fuzzy
            and entry.key not in self._source.skipped
        ]

    def subject(self, entry: Entry, file: TranslatedFile) -> Subject:
        if entry.text not in self._headwords:
            self._headwords[entry.text] = self._glossary.find(entry.text)
        text = file.texts[entry.key].text
        return Subject(
            entry.text,
            text,
            self._source.source_locale,
            file.locale,
            self._source.markup_of(entry.key),
            self._source.patterns,
            self._glossary.rules(self._headwords[entry.text], file.locale),
            entry.max_length,
            entry.max_lines,
            entry.plural,
            entry.sibling,
            looks_pseudo(text),
            box=self._source.options.box(self._fonts, file.locale, entry.max_width, entry.max_lines),
        )

    def check(self, file: TranslatedFile, cast: Cast | None = None) -> list[Located]:
        entries = self.entries(file)
        found = [(entry, finding) for entry in entries for finding in check_line(self.subject(entry, file))]
        cast = cast or Cast(())
        address = cache(partial(address_of, cast))
        lines = [
            translated(cast.naming(e), e.text, file.texts[e.key].text, file.locale, address) for e in entries
        ]
        found += [(entries[index], finding) for index, finding in check_across(lines)]
        found += self._plural_forms(entries, file)
        located = (Located(entry.key, file.texts[entry.key].row, finding) for entry, finding in found)
        whole = (*self._unknown_keys(file), *self._short_arrays(file))
        return sorted([*located, *whole], key=lambda item: item.row)

    def _is_skipped(self, key: str) -> bool:
        return any(fnmatchcase(key, pattern) for pattern in self._source.options.skip)

    def _unknown_keys(self, file: TranslatedFile) -> Iterator[Located]:
        known = {entry.key for entry in self._source.entries}
        message = "The source has no text with this key, so this one is not checked. Correct or remove it."
        for key, old in file.texts.items():
            if key not in known and not old.fuzzy and not self._is_skipped(key):
                yield Located(key, old.row, warning("unknown_key", message, (0, 0)))

    def _short_arrays(self, file: TranslatedFile) -> Iterator[Located]:
        document = self._source.document
        for key, row, length, needed in document.short_arrays(file.data, file.name) if document else ():
            if not self._is_skipped(key):
                message = f"The array has {length} of the source's {needed} items. Add the rest."
                yield Located(key, row, error("short_array", message, (0, 0)))

    def _plural_forms(self, entries: list[Entry], file: TranslatedFile) -> Iterator[tuple[Entry, Finding]]:
        """A message that is translated at all needs every form, or the game shows nothing or stops."""
        messages: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            if entry.plural:
                messages[_message(entry)].append(entry)
        if not messages:
            return
        document = self._source.document
        declared = document.declared_forms(file.locale, file.data, file.name) if document else None
        # A table's own rule, or i18next's older keys, may do with fewer forms than CLDR has.
        unused = {
            (_message(entry), entry.plural)
            for entry in self._source.entries
            if not self._source.applies(entry, file.locale, file.data)
        }
        for message, forms in messages.items():
            usual = whole_number_categories(file.locale, "_ordinal_" in message)
            needed = declared or [name for name in usual if (message, name) not in unused]
            present = {entry.plural for entry in forms}
            if declared == ():
                yield forms[0], error("plurals", "The header has no usable Plural-Forms. Set it.", (0, 0))
            elif missing := [name for name in needed if name not in present]:
                yield forms[0], error("plurals", f"The plural lacks {', '.join(missing)}. Add it.", (0, 0))
            elif declared and len(declared) < len(usual):
                advice = f"In {file.locale} a plural has the forms {', '.join(usual)}. Correct Plural-Forms."
                yield forms[0], warning("plurals", advice, (0, 0))


def _message(entry: Entry) -> str:
    """The key without its category."""
    before, _, after = entry.key.rpartition(entry.plural)
    return before + after
