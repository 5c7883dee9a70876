"""What a file says of each line's source, and telling apart the lines whose sources are identical."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from cotton.digests import digest
from cotton.entries import Entry

K = TypeVar("K")
G = TypeVar("G")
Old = TypeVar("Old")
New = TypeVar("New")

# Unreal's msgctxt is a namespace and a key; other tools put a line's id there.
_GENERATED = re.compile(r"([^\s,]*),\S+|\S*\d\S*")


class Quote(NamedTuple):
    # Equal for identical sources, and empty if the file does not tell.
    identity: str = ""
    source: str = ""
    context: str = ""
    speaker: str = ""
    scene: str = ""
    note: str = ""
    # The asset and property that Unreal gathered the text from.
    location: str = ""
    # The identities of the neighbours, where a file's order is the script's.
    before: str = ""
    after: str = ""


def identity(entry: Entry) -> str:
    return digest(entry.text, entry.plural, entry.sibling)


def context_of(entry: Entry) -> str:
    """The context, without the part that is only a key and that an engine may generate anew."""
    keyed = entry.key.startswith(f"{entry.context}|") and _GENERATED.fullmatch(entry.context)
    return (keyed[1] or "") if keyed else entry.context


def quote(entries: Sequence[Entry], markup: str | None) -> dict[str, Quote]:
    # A translated file cannot show what was derived from the files beside its source.
    entries = [one.as_stated() for one in entries]
    quotes = {
        one.key: Quote(identity(one), one.text, context_of(one), one.speaker, one.scene, one.note)
        for one in entries
    }
    # Unreal sorts a file by its keys, so new keys shuffle it.
    shuffled = "unreal" in (markup or "") or any(context_of(one) != one.context for one in entries)
    return quotes if shuffled else in_order(quotes)


def in_order(quotes: Mapping[K, Quote]) -> dict[K, Quote]:
    row = ["", *(one.identity for one in quotes.values()), ""]
    return {
        key: one._replace(
            before=before if before != one.identity else "", after=after if after != one.identity else ""
        )
        for (key, one), before, after in zip(quotes.items(), row, row[2:], strict=False)
    }


def grouped(keys: Iterable[K], by: Callable[[K], G]) -> dict[G, list[K]]:
    groups: dict[G, list[K]] = {}
    for key in keys:
        groups.setdefault(by(key), []).append(key)
    return groups


# From the surest sign to the weakest.
_SIGNS = (
    ("location",),
    ("context", "speaker", "scene", "note", "before", "after"),
    ("context", "speaker", "scene", "note"),
    ("context",),
    ("speaker", "scene"),
    ("before", "after"),
    ("before",),
    ("after",),
)


def tell_apart(
    old: Mapping[Old, Quote], new: Mapping[New, Quote], translation: Callable[[Old], Hashable]
) -> dict[New, Old]:
    """Pairs lines that all have one source. A line that could get either of two translations gets none."""
    pairs: dict[New, Old] = {}
    left_old, left_new = dict(old), dict(new)

    def take(olds: Sequence[Old], news: Sequence[New]) -> None:
        if len(news) <= len(olds) and len(set(map(translation, olds))) == 1:
            for before, now in zip(olds, news, strict=False):
                pairs[now] = before
                del left_old[before], left_new[now]

    for sign in _SIGNS:
        candidates = _by_sign(left_old, sign)
        for shown, news in _by_sign(left_new, sign).items():
            if any(shown):
                take(candidates.get(shown, ()), news)
    if len(old) == len(new) or len(set(map(translation, old))) == 1:
        take(list(left_old), list(left_new))
    return pairs


def _by_sign(quotes: Mapping[K, Quote], sign: Sequence[str]) -> dict[tuple[str, ...], list[K]]:
    return grouped(quotes, lambda key: tuple(getattr(quotes[key], name) for name in sign))


def without_guesses(
    pairs: Mapping[New, Old],
    old: Mapping[Old, str],
    new: Mapping[New, str],
    persons_text: Callable[[Old], Hashable],
    quotes: tuple[Callable[[Old], Quote], Callable[[New], Quote]],
) -> dict[New, Old]:
    """Revises pairs that were made by order alone, where people translated one source in several ways.

    `old` and `new` have the identities of the lines that did not keep both key and text.
    """
    revised = dict(pairs)
    continued = {before: now for now, before in pairs.items()}
    olds = grouped((k for k in old if k not in continued or new.get(continued[k]) == old[k]), old.__getitem__)
    news = grouped((k for k in new if k not in pairs or old.get(pairs[k]) == new[k]), new.__getitem__)
    for source in olds.keys() & news.keys():
        texts = set(map(persons_text, olds[source]))
        if len(olds[source]) + len(news[source]) == 2 or not any(texts):
            continue
        candidates = {key: quotes[0](key) for key in olds[source]}
        sure = tell_apart(candidates, {key: quotes[1](key) for key in news[source]}, persons_text)
        if len(texts) > 1 or len(sure) == min(len(candidates), len(news[source])):
            for key in news[source]:
                revised.pop(key, None)
            revised |= sure
    return revised
