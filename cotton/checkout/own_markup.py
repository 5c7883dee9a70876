"""Learns a game's own markup from all the sources that one command reads."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from cotton.checkout.existing import Files
from cotton.checkout.record import label
from cotton.checkout.sources import Source
from cotton.engine.states import Origin
from cotton.entries import Existing
from cotton.markup import profile
from cotton.markup.learning import Shape, learn, patterns_line, unexplained

# A source's translations: locales, each with its texts by key.
Translated = Callable[[Source], Iterable[tuple[str, Mapping[str, Existing]]]]


def with_own_markup(sources: Sequence[Source], translated: Translated) -> list[Source]:
    """The sources, each with the shapes that it has. Translations are read only if a shape recurs."""
    prose = [unexplained(_texts(one), profile(one.markup, one.options.patterns)) for one in sources]

    @cache
    def evidence() -> Mapping[str, set[tuple[str, str]]]:
        found = defaultdict(set)
        for source, texts in zip(sources, prose, strict=True):
            entries = [entry for entry in source.entries if entry.text in texts]
            for locale, held in translated(source) if entries else ():
                for entry in entries:
                    # A line that nobody has translated yet keeps its prose too.
                    if (old := held.get(entry.key)) and not old.fuzzy and old.text != entry.text:
                        found[entry.text].add((locale, old.text))
        return found

    pooled = {text: masked for texts in prose for text, masked in texts.items()}
    shapes = learn(pooled, lambda text: evidence().get(text, ()))
    return [
        replace(source, learned=tuple(one for one in shapes if any(map(one.is_in, texts.values()))))
        for source, texts in zip(sources, prose, strict=True)
    ]


def peoples_translations(files: Files) -> Translated:
    """What the game's files hold, without what Cotton's model wrote there, which is no evidence."""

    def translated(source: Source) -> Iterator[tuple[str, Mapping[str, Existing]]]:
        for locale in source.locales:
            held = files.existing_translations(source, locale)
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
