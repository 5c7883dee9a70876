"""Which registered segment each entry of the given files continues, and which segments are removed."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count
from operator import attrgetter

from cotton.checkout import plain_json
from cotton.checkout.sources import Guidance, Source
from cotton.entries import Entry, values_of
from cotton.formats.legend import DocumentWithLegend, renumbered
from cotton.formats.quotes import Quote, grouped, identity, quote, without_guesses
from cotton.guidance.cast import Cast
from cotton.registration.plan import Known, Request
from cotton.script.lines import ScriptSegment
from cotton.script.patch import Change, Item, Patch, describe, pair, pair_reworded

# Beside its text, what decides with which others the checks across lines compare a line.
_GROUPING = attrgetter("context", "plural", "speaker", "listener", "scene")


@dataclass(slots=True)
class Matched:
    segments: dict[str, list[ScriptSegment]]
    removed: list[ScriptSegment] = field(default_factory=list)
    patch: Patch = field(default_factory=Patch)


def match(request: Request, known: Known) -> Matched:
    """Updates the known segments to the entries that continue them, and makes the others."""
    live = [segment for segment in known.segments if not segment.removed]
    guidance = request.guidance or (known.project.guidance if known.project else Guidance())
    cast = Cast(guidance.cast)
    entries = [(source, cast.naming(entry)) for source in request.sources for entry in source.entries]
    new = [_item(source.path, entry) for source, entry in entries]
    live, pairs = _pair(request, live, new)
    revivable = _by_key([segment for segment in known.segments if segment.removed])
    matched = Matched({source.path: [] for source in request.sources})
    short_ids, ends = set(known.short_ids), dict(known.ends)
    for index, (source, entry) in enumerate(entries):
        segment = live[pairs[index]] if index in pairs else None
        if change := describe(_item(segment.file, segment.entry) if segment else None, new[index]):
            matched.patch.changes.append(change)
        else:
            matched.patch.unchanged += 1
        position = len(matched.segments[source.path])
        if source.document is None:
            position = segment.position if segment else ends.get(source.path, 0)
            ends[source.path] = max(ends.get(source.path, 0), position + 1)
        segment = segment or _revive(revivable, source.path, entry)
        segment = segment or ScriptSegment(
            source.path, entry, position, short_id=_short_id(request, new[index], short_ids), changed=True
        )
        _update(segment, source, entry, position)
        matched.segments[source.path].append(segment)
    continued = set(pairs.values())
    for segment in (segment for index, segment in enumerate(live) if index not in continued):
        segment.removed = segment.changed = True
        matched.removed.append(segment)
        matched.patch.changes.append(Change("removed", segment.file, segment.entry.key, segment.entry.text))
    return matched


def _pair(
    request: Request, live: list[ScriptSegment], new: list[Item]
) -> tuple[list[ScriptSegment], dict[int, int]]:
    """Returns the segments that are judged by this request, and each entry's index among them."""
    if any(source.document is None for source in request.sources):
        indexes = {(segment.file, segment.entry.key): index for index, segment in enumerate(live)}
        return live, {index: indexes[item[:2]] for index, item in enumerate(new) if item[:2] in indexes}
    old = [_item(segment.file, segment.entry) for segment in live]
    pairs = pair(old, new)
    # A file that was not given counts only if a folder that was given held it, or most of it has turned up.
    given = {source.path for source in request.sources}
    sizes, found = Counter(item.file for item in old), Counter(old[index].file for index in pairs.values())
    others = {
        file
        for file in sizes.keys() - given
        if found[file] * 2 < sizes[file] and not request.files.covers(file)
    }
    if others:
        return _pair(request, [segment for segment in live if segment.file not in others], new)
    reworded = {
        source.path for source in request.sources if source.document and source.document.keyed_by_text
    }
    # A row that was once a line of its own is no earlier wording of its whole message.
    old = [
        one._replace(text="") if one.file in reworded and plain_json.is_row(one.key) else one for one in old
    ]
    return live, _without_guesses(request, live, pair_reworded(old, new, pairs, reworded))


def _without_guesses(
    request: Request, live: Sequence[ScriptSegment], pairs: dict[int, int]
) -> dict[int, int]:
    """Of several segments with one text, none may get what a person wrote for another."""
    entries = [(source, entry) for source in request.sources for entry in source.entries]
    by_file = grouped(live, lambda segment: segment.file)
    unsure = {
        (source.path, key)
        for source in request.sources
        if isinstance(source.document, DocumentWithLegend)
        for key in renumbered(
            (one.entry.key for one in by_file.get(source.path, ())), (one.key for one in source.entries)
        )
    }
    settled = {
        index: before
        for index, before in pairs.items()
        if (live[before].entry.key, live[before].entry.text)
        == (entries[index][1].key, entries[index][1].text)
        and (live[before].file, live[before].entry.key) not in unsure
    }
    if len(settled) in (len(live), len(entries)):
        return pairs
    dialects = {one.path: one.document.markup for one in request.sources if one.document}
    sources = {source.path: source for source in request.sources}

    @cache
    def registered(file: str) -> dict[str, Quote]:
        ordered = sorted((one for one in live if one.file == file), key=lambda one: one.position)
        return quote([one.entry for one in ordered], dialects.get(file))

    @cache
    def given(file: str) -> dict[str, Quote]:
        # With what was derived, as the stored segments have it.
        return quote([replace(one, stated=()) for one in sources[file].entries], dialects.get(file))

    def persons_texts(before: int) -> tuple[tuple[str, str | None], ...]:
        if (place := (live[before].file, live[before].entry.key)) in unsure:
            # The export may hold an edit that has not been read yet.
            return (place,)
        lines = live[before].lines.values()
        return tuple(sorted((line.locale, line.text) for line in lines if line.protected))

    taken = set(settled.values())
    return without_guesses(
        pairs,
        {before: identity(one.entry) for before, one in enumerate(live) if before not in taken},
        {index: identity(entry) for index, (_, entry) in enumerate(entries) if index not in settled},
        persons_texts,
        (
            lambda before: registered(live[before].file)[live[before].entry.key],
            lambda index: given(entries[index][0].path)[entries[index][1].key],
        ),
    )


def _item(file: str, entry: Entry) -> Item:
    return Item(file, entry.key, entry.text, entry.plural)


def _by_key(segments: Sequence[ScriptSegment]) -> dict[str, list[ScriptSegment]]:
    grouped: dict[str, list[ScriptSegment]] = {}
    for segment in segments:
        grouped.setdefault(segment.entry.key, []).append(segment)
    return grouped


def _revive(removed: dict[str, list[ScriptSegment]], path: str, entry: Entry) -> ScriptSegment | None:
    """A segment that comes back gets its history back."""
    candidates = removed.get(entry.key, [])
    same_text = (segment for segment in candidates if segment.entry.text == entry.text)
    same_file = (segment for segment in candidates if segment.file == path)
    if segment := next(same_text, None) or next(same_file, None):
        candidates.remove(segment)
    return segment


def _update(segment: ScriptSegment, source: Source, entry: Entry, position: int) -> None:
    skip = entry.key in source.skipped
    if not segment.changed:
        before = segment.file, segment.position, segment.skip, segment.removed, values_of(segment.entry)
        segment.changed = before != (source.path, position, skip, False, values_of(entry))
    if segment.changed and segment.lines:
        unsourced = any(line.real and line.made_from_source is None for line in segment.lines.values())
        was, now = (
            (segment.file, segment.skip, _GROUPING(segment.entry)),
            (source.path, skip, _GROUPING(entry)),
        )
        segment.regrouped = was != now or (unsourced and entry.text != segment.entry.text)
    segment.moved = (segment.file, segment.entry.key) != (source.path, entry.key)
    if segment.entry.key != entry.key:
        segment.old_key = segment.entry.key
    segment.file, segment.entry, segment.position = source.path, entry, position
    segment.skip, segment.removed = skip, False


def _short_id(request: Request, item: Item, taken: set[str]) -> str:
    """The same on every machine, unless a segment that moved away already has it."""
    for attempt in count():
        name = "\n".join((request.project, item.file, item.key, str(attempt)))
        short_id = base64.b32encode(hashlib.blake2b(name.encode()).digest()[:10]).decode()[:12].lower()
        if short_id not in taken:
            break
    taken.add(short_id)
    return short_id
