"""Which segments a patch leaves so wholly alone that their lines need not be read.

An export notes the segments that it leaves at rest. Such a segment is quiet for as long as nothing changes in
it, in its lines, in the exports, or in what its lines are made from (cotton_services.baselines).
"""

from collections.abc import Collection, Iterator, Mapping, Sequence

from cotton.checkout import keeping, plain_json
from cotton.checkout.scripts import follows_scripts
from cotton.checkout.sources import Source
from cotton.checkout.workspace import Workspace, document_of
from cotton.engine.states import Origin
from cotton.entries import values_of
from cotton.formats.legend import DocumentWithLegend
from cotton.formats.quotes import grouped
from cotton.guidance.cast import Cast
from cotton.registration import fingerprints
from cotton.registration.plan import Plan
from cotton.script.lines import FileReason, ScriptLine, ScriptSegment

# Following a reworded line through an export goes by its neighbours, so those are read too.
_NEIGHBOURS = 2


def mark(
    sources: Sequence[Source],
    segments: Sequence[ScriptSegment],
    resting: Mapping[int, str],
    unchanged: Collection[str],
    cast: Cast,
) -> set[str]:
    """Sets `quiet` on the stored segments, and returns the files that need not be written again.

    `resting` has a line's inputs for each segment that is at rest in the database. The files `unchanged` are
    as they were exported from.
    """
    stored = grouped((one for one in segments if not one.removed), lambda one: one.file)
    changed_texts: set[str] = set()
    for source in sources:
        own = stored.get(source.path, [])
        if allows(source):
            _mark_same(source, own, resting, cast, source.path in unchanged)
        same = {one.entry.key for one in own if one.quiet}
        changed_texts.update(entry.text for entry in source.entries if entry.key not in same)
    changed_texts.update(one.entry.text for one in segments if not (one.quiet or one.removed))
    untouched = set()
    for source in sources:
        own = stored.get(source.path, [])
        # Lines with one source are told apart together, and may be twins.
        loud = {one.entry.key for one in own if one.entry.text in changed_texts}
        loud |= {entry.key for entry in source.entries if entry.text in changed_texts}
        if own and not loud and source.path in unchanged:
            untouched.add(source.path)
            continue
        before, now = [one.entry.key for one in own], [entry.key for entry in source.entries]
        reordered = [key for key in before if key not in loud] != [key for key in now if key not in loud]
        loud |= {*_around(before, loud), *_around(now, loud)}
        for one in own:
            one.quiet &= not (reordered or one.entry.key in loud)
        # A record without rows would make the export look like people's work.
        if first := next((one for one in own if one.quiet), None):
            first.quiet = False
    return untouched


def keys(segments: Sequence[ScriptSegment]) -> dict[str, set[str]]:
    """The keys of the quiet segments, by file."""
    by_file = grouped((one for one in segments if one.quiet), lambda one: one.file)
    return {file: {one.entry.key for one in some} for file, some in by_file.items()}


def allows(source: Source) -> bool:
    """Not if the source holds translations, or if an entry's export depends on more than the entry."""
    document = source.document
    return document is not None and not (
        document.locales
        or follows_scripts(source)
        or document.reads_scripts
        or document.brings_folder
        or document.format in plain_json.FORMATS
        or isinstance(document, DocumentWithLegend)
    )


def _mark_same(
    source: Source, segments: Sequence[ScriptSegment], resting: Mapping[int, str], cast: Cast, unchanged: bool
) -> None:
    entries = {entry.key: cast.naming(entry) for entry in source.entries}
    for one in segments:
        entry = entries.get(one.entry.key)
        one.quiet = (
            entry is not None
            and one.id in resting
            and values_of(entry) == values_of(one.entry)
            # What a reader derived is stored like what the file states, and only the latter is an input.
            and (unchanged or resting[one.id].startswith(fingerprints.of_entry(entry)))
        )


def _around(order: Sequence[str], loud: Collection[str]) -> Iterator[str]:
    for at, key in enumerate(order):
        if key in loud:
            yield from order[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]


def at_rest(plan: Plan, source: Source) -> list[ScriptSegment]:
    """Of a source that has just been exported in all its locales."""
    segments = plan.segments[source.path]
    if source.path in plan.untouched:
        return segments
    held = {locale: one for (path, locale), one in plan.existing_translations.items() if path == source.path}
    strays = (
        orphan
        for orphanage in plan.orphanages.values()
        for orphan in orphanage.left_out
        if orphan.file == source.path and orphan not in orphanage.leaving
    )
    elsewhere = any(one.in_source == "destination" or one.found.get("source") for one in held.values())
    if elsewhere or held.keys() != set(source.locales) or any(strays) or not allows(source):
        return []
    return [
        one
        for one in segments
        if one.quiet or all(_rests(one, line) for locale, line in one.lines.items() if locale in held)
    ]


def _rests(segment: ScriptSegment, line: ScriptLine) -> bool:
    """Shipped and not due. A copy of the source is not at rest, since it counts as a gap in the export."""
    return (
        line.done
        and not line.stale
        and line.origin != Origin.PSEUDO
        and line.reason not in (FileReason.FUZZY, FileReason.CONFLICT)
        and (segment.skip or line.text != segment.entry.text)
    )


def holds_obsolete(source: Source, workspace: Workspace) -> bool:
    """Whether its exports have translations that a new line in any file may take."""
    document = document_of(source)
    paths = {locale: workspace.destination(source, locale) for locale in source.locales}
    return document.keeps_obsolete and any(
        keeping.obsolete(document, locale, workspace.content(path), path) for locale, path in paths.items()
    )
