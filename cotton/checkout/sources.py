"""A source file, read and checked, and the guidance that goes with a project's script."""

import fnmatch
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from cotton import formats, markup
from cotton.checkout.config import FileOptions
from cotton.checks import check_source_script
from cotton.entries import Entry, strings_of
from cotton.errors import InputError
from cotton.formats.document import Document
from cotton.formats.limits import MAX_TEXT
from cotton.guidance.cast import CastEntry
from cotton.guidance.synopsis import Synopsis
from cotton.guidance.terms import Term
from cotton.locales import closest, normalize
from cotton.markup.learning import Shape
from cotton.markup.profiles import as_learned
from cotton.text import is_storable

DEFAULT_SOURCE_LOCALE = "en-US"


@dataclass(frozen=True, slots=True)
class Guidance:
    terms: tuple[Term, ...] = ()
    cast: tuple[CastEntry, ...] = ()
    styles: Mapping[str, str] = field(default_factory=dict)
    synopsis: Synopsis = field(default_factory=Synopsis)
    # As the checkout's files last held it, while edits in the review app make it differ from that.
    filed: "Guidance | None" = None


@dataclass(frozen=True, slots=True)
class Source:
    path: str
    source_locale: str
    markup: str
    options: FileOptions
    entries: Sequence[Entry]
    # The target locales that are asked for.
    locales: tuple[str, ...]
    skipped: frozenset[str] = frozenset()
    # A service's entries have no file.
    document: Document | None = None
    content: bytes | None = None
    # The game's own markup, once `own_markup` has looked for it.
    learned: tuple[Shape, ...] = ()

    @property
    def patterns(self) -> tuple[str, ...]:
        """The user's and the learned ones, as a profile takes them."""
        return (*self.options.patterns, *(as_learned(shape.pattern) for shape in self.learned))

    def markup_of(self, key: str) -> str:
        own = self.document and self.document.entry_markup.get(key)
        return f"{self.markup}+{own}" if own else self.markup

    def applies(self, entry: Entry, locale: str, base: bytes | None) -> bool:
        return not entry.plural or self.document is None or self.document.applies(entry, locale, base)


def read_source(
    data: bytes, path: str, options: FileOptions, locales: Iterable[str], *, stored: bool = False
) -> Source:
    """A file that a project has `stored` opens even if it is game data."""
    document = formats.read(data, path, options.read_options)
    if not stored:
        require_string_table(document)
    source_locale = options.source_locale or document.source_locale or DEFAULT_SOURCE_LOCALE
    return _source(path, source_locale, document.entries, locales, options, document, data)


def require_string_table(document: Document) -> None:
    if document.game_data:
        problem = f"this is {document.game_data}, and no string table"
        remedy = "Leave it out, or name the keys that hold text, as in --text-fields '*.description'."
        raise InputError(problem, remedy, file=document.name)


def bare_source(
    path: str,
    source_locale: str,
    entries: Sequence[Entry],
    locales: Iterable[str],
    options: FileOptions | None = None,
) -> Source:
    """Entries that come without a file. Registering them removes nothing."""
    return _source(path, normalize(source_locale), entries, locales, options or FileOptions())


def _source(
    path: str,
    source_locale: str,
    entries: Sequence[Entry],
    locales: Iterable[str],
    options: FileOptions,
    document: Document | None = None,
    content: bytes | None = None,
) -> Source:
    targets = tuple(dict.fromkeys(map(normalize, locales)))
    if same := closest(source_locale, targets):
        remedy = "Leave it out of the target locales, or name the source's language with --from."
        raise InputError(f"{same} is the source locale", remedy, file=path)
    _check_entries(entries, path)
    skip = re.compile("|".join(map(fnmatch.translate, options.skip)) or "(?!)")
    skipped = frozenset(entry.key for entry in entries if skip.match(entry.key))
    texts = [entry.text for entry in entries if entry.key not in skipped]
    check_source_script(texts, source_locale, path)
    profile = options.markup or markup.infer(texts, document.markup if document else None)
    markup.profile(profile, options.patterns)
    return Source(path, source_locale, profile, options, entries, targets, skipped, document, content)


def _check_entries(entries: Sequence[Entry], path: str) -> None:
    keys: set[str] = set()
    for entry in entries:
        if entry.key in keys:
            problem = f"the key {entry.key[:60]!r} is used twice", "Give each line a key of its own."
        elif len(entry.text) > MAX_TEXT:
            problem = f"the text is longer than {MAX_TEXT:,} characters", "Split it into several lines."
        elif not is_storable("".join(strings_of(entry))):
            problem = "the entry holds a NUL character", "Remove it."
        else:
            keys.add(entry.key)
            continue
        place = f"row {entry.row}" if entry.row else f"key {entry.key[:60]!r}"
        raise InputError(*problem, file=path, place=place)
