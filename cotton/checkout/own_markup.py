"""Learns a game's own markup from all the sources that one command reads."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from weakref import WeakKeyDictionary

from cotton.checkout.existing import Files
from cotton.checkout.record import label
from cotton.checkout.sources import Source
from cotton.engine.states import Origin
from cotton.entries import Existing
from cotton.errors import InputError
from cotton.formats.document import Document
from cotton.markup import profile
from cotton.markup.learning import Shape, is_styled, learn, patterns_line, unexplained

# A source's translations: locales, each with its texts by key.
Translated = Callable[[Source], Iterable[tuple[str, Mapping[str, Existing]]]]
# A source text, a locale and the translation.
_Pair = tuple[str, str, str]
# With fewer, added styling is a slip and not the translators' habit.
_RESTYLED_LINES = 5
# A command compares its files once before its batch and once after.
_UNEXPLAINED: WeakKeyDictionary[Document, dict[Hashable, Mapping[str, str]]] = WeakKeyDictionary()


def with_own_markup(sources: Sequence[Source], translated: Translated) -> list[Source]:
    """The sources, each with what was learned of it. Translations are read only where they may tell."""
    prose = list(map(_unexplained, sources))
    pairs = [cache(partial(_pairs, source, translated)) for source in sources]

    @cache
    def evidence() -> Mapping[str, set[tuple[str, str]]]:
        found = defaultdict(set)
        for texts, read in zip(prose, pairs, strict=True):
            for text, locale, translation in read() if texts else ():
                if text in texts:
                    found[text].add((locale, translation))
        return found

    pooled = {text: masked for texts in prose for text, masked in texts.items()}
    shapes = learn(pooled, lambda text: evidence().get(text, ()))
    return [
        replace(
            source,
            markup=_with_restyling(source, read),
            learned=tuple(one for one in shapes if any(map(one.is_in, texts.values()))),
        )
        for source, texts, read in zip(sources, prose, pairs, strict=True)
    ]


def _unexplained(source: Source) -> Mapping[str, str]:
    known = _UNEXPLAINED.setdefault(source.document, {}) if source.document else {}
    reading = source.markup, source.options.patterns, tuple(_texts(source))
    if reading not in known:
        known[reading] = unexplained(reading[-1], profile(source.markup, source.options.patterns))
    return known[reading]


def _pairs(source: Source, translated: Translated) -> list[_Pair]:
    """A line that nobody has translated yet tells nothing, since it keeps its prose too."""
    return [
        (entry.text, locale, old.text)
        for locale, held in translated(source)
        for entry in source.entries
        if (old := held.get(entry.key)) and not old.fuzzy and old.text != entry.text
    ]


def _with_restyling(source: Source, pairs: Callable[[], list[_Pair]]) -> str:
    if "restyle" in source.markup or not any(map(is_styled, _texts(source))):
        return source.markup
    added = {(text, locale) for text, locale, other in pairs() if is_styled(other) and not is_styled(text)}
    return f"{source.markup}+restyle" if len(added) >= _RESTYLED_LINES else source.markup


def peoples_translations(files: Files) -> Translated:
    """What the game's files hold, without what Cotton's model wrote there, which is no evidence."""

    def translated(source: Source) -> Iterator[tuple[str, Mapping[str, Existing]]]:
        for locale in source.locales:
            try:
                held = files.existing_translations(source, locale)
            except InputError:
                # Whoever needs the file's texts reports it.
                continue
            machines = {
                key for key, rows in held.rows.items() if rows[0].origin in (Origin.MACHINE, Origin.PSEUDO)
            }
            for texts in held.found.values():
                yield locale, {key: old for key, old in texts.items() if label(key) not in machines}

    return translated


def shapes_of(sources: Iterable[Source]) -> list[Shape]:
    return list(dict.fromkeys(shape for source in sources for shape in source.learned))


def offered_patterns(sources: Sequence[Source]) -> str:
    """The line for cotton.toml that adds what was learned to its patterns. Empty if nothing was."""
    learned = [shape.pattern for shape in shapes_of(sources)]
    own = [pattern for source in sources for pattern in source.options.patterns]
    return patterns_line([*own, *learned]) if learned else ""


def _texts(source: Source) -> Iterator[str]:
    return (entry.text for entry in source.entries if entry.key not in source.skipped)
