"""Finds the reworded line that an orphaned translation belongs to, where no record or database knows it."""

from collections.abc import Iterable, Iterator, Mapping

from rapidfuzz import fuzz, process

from cotton.checkout.orphans import Orphan
from cotton.formats.quotes import Quote, grouped
from cotton.script.patch import ALIKE, ALIKE_IN_PLACE

# A source file and a key.
Home = tuple[str, str]


def pair_successors(orphans: Iterable[Orphan], homes: Mapping[Home, Quote]) -> dict[Home, Orphan]:
    """Within a file and a scene, the most alike first."""
    translated = [one for one in orphans if one.quote.source and one.text != one.quote.source]
    pairs: dict[Home, Orphan] = {}
    taken: set[Orphan] = set()
    for _, home, orphan in sorted(_likely(translated, homes)):
        if home not in pairs and orphan not in taken:
            pairs[home] = orphan
            taken.add(orphan)
    return pairs


def _likely(orphans: Iterable[Orphan], homes: Mapping[Home, Quote]) -> Iterator[tuple[float, Home, Orphan]]:
    scenes = grouped(homes, lambda home: (home[0], homes[home].scene))
    sources = {scene: [homes[home].source for home in own] for scene, own in scenes.items()}
    for orphan in orphans:
        old, scene = orphan.quote, (orphan.file, orphan.quote.scene)
        alike = process.extract(
            old.source, sources.get(scene, ()), scorer=fuzz.ratio, score_cutoff=ALIKE_IN_PLACE
        )
        for source, score, index in alike:
            home = scenes[scene][index]
            # An identical source that is still unpaired could have had either of two translations.
            if source != old.source and (score >= ALIKE or _is_in_place(old, homes[home])):
                yield -score, home, orphan


def _is_in_place(old: Quote, new: Quote) -> bool:
    beside = (old.before and old.before == new.before) or (old.after and old.after == new.after)
    return old.speaker == new.speaker and bool(beside)
