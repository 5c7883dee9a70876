"""A script as a draft reads it: one run of lines, with what people have translated."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from cotton import markup
from cotton.checkout.own_markup import Translated
from cotton.checkout.sources import DEFAULT_SOURCE_LOCALE, Source
from cotton.entries import Entry
from cotton.errors import InputError
from cotton.guidance.glossary.words import UNIT, fold, stem
from cotton.markup.line import MASK

T = TypeVar("T")

_MASKS = re.compile(f"{MASK}+")


@dataclass(frozen=True, slots=True)
class MaskedEntry:
    file: str
    entry: Entry
    # The text with one MASK for each stretch of markup.
    prose: str
    # People's, by locale, and masked likewise.
    translations: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Script:
    source_locale: str
    # The target locales.
    locales: tuple[str, ...]
    lines: Sequence[MaskedEntry]

    @property
    def language(self) -> str:
        return self.source_locale.split("-")[0]


def script_of(sources: Sequence[Source], translated: Translated = lambda _: ()) -> Script:
    """`bare_source` makes a source of entries that have no file."""
    sources = [source for source in sources if source.entries]
    locale = sources[0].source_locale if sources else DEFAULT_SOURCE_LOCALE
    for source in sources:
        if source.source_locale.split("-")[0] != locale.split("-")[0]:
            problem = f"it is in {source.source_locale}, and {sources[0].path} is in {locale}"
            raise InputError(problem, "Name the files of one language, or pass --from.", file=source.path)
    locales = dict.fromkeys(one for source in sources for one in source.locales)
    return Script(locale, tuple(locales), [line for one in sources for line in _lines(one, translated)])


def _lines(source: Source, translated: Translated) -> Iterable[MaskedEntry]:
    held = list(translated(source))
    for entry in source.entries:
        # The forms of a plural are one line.
        if entry.key in source.skipped or entry.plural not in ("", "other"):
            continue
        profile = markup.profile(source.markup_of(entry.key), source.patterns)
        translations = {
            locale: _prose(found.text, profile)
            for locale, texts in held
            if (found := texts.get(entry.key)) and found.text.strip() and not found.fuzzy
        }
        yield MaskedEntry(source.path, entry, _prose(entry.text, profile), translations)


def _prose(text: str, profile: markup.Profile) -> str:
    return _MASKS.sub(MASK, markup.MarkedText(text, profile).prose)


def term_key(term: str) -> str:
    """The same for all spellings that a glossary takes for one term."""
    return " ".join(map(stem, UNIT.findall(term)))


def name_key(name: str) -> str:
    return " ".join(fold(name).split())


def spread(items: Sequence[T], count: int) -> list[T]:
    """At most `count`, evenly spaced from the first to the last."""
    if len(items) <= count:
        return list(items)
    return [items[index * (len(items) - 1) // max(count - 1, 1)] for index in range(count)]


def excerpt(text: str, size: int, around: str = "") -> str:
    """About `size` bytes of the text on one row, with `around` in them."""
    text = " ".join(text.split())
    length = len(text) * size // max(len(text.encode()), 1)
    if len(text) <= length:
        return text
    start = max(min(text.lower().find(around.lower()) - length // 3, len(text) - length), 0)
    return "…" * (start > 0) + text[start : start + length].strip() + "…" * (start + length < len(text))
