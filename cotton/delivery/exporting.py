"""What an export holds, and what the record says of it."""

from collections.abc import Iterator, Mapping, Sequence

from cotton.checkout import keeping, record
from cotton.checkout.existing import ExistingTranslations
from cotton.checkout.merge import remember
from cotton.checkout.record import FUZZY, label, text_digest
from cotton.checkout.sources import Source
from cotton.checkout.workspace import Output, Workspace, document_of
from cotton.digests import digest
from cotton.engine.pseudo import pseudo
from cotton.engine.states import LineState, Origin
from cotton.entries import Existing
from cotton.formats.legend import DocumentWithLegend
from cotton.registration.plan import Plan
from cotton.script.lines import FileReason, ScriptLine, ScriptSegment
from cotton.script.record_row import Row

Texts = dict[str, str | None]


def shipped(line: ScriptLine, approved_only: bool) -> str | None:
    """Other lines are left for the engine's own fallback."""
    if not line.done or line.origin == Origin.PSEUDO:
        return None
    held_back = approved_only and line.state != LineState.APPROVED and line.reason != FileReason.SKIPPED
    return None if held_back else line.text


def texts(
    segments: Sequence[ScriptSegment], locale: str, held: ExistingTranslations, approved_only: bool
) -> Texts:
    present = held.found.get("destination", held.found.get("source", {}))
    wanted: Texts = dict(held.passed_over)
    for segment in segments:
        key, line = segment.entry.key, segment.lines.get(locale)
        if line is None:
            continue
        wanted[key] = shipped(line, approved_only)
        if not line.awaits_person or (approved_only and key not in present):
            continue
        if key in present and text_digest(present[key]) in (line.destination, line.source):
            del wanted[key]
        else:  # The key has changed, and what the file had under the old one goes with it.
            wanted[key] = next(
                (t for t in (line.text, line.proposal) if t and digest(t) == line.destination), None
            )
    return wanted


def destinations(plan: Plan, workspace: Workspace, locales: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """The paths of the exports of the locales given for each source."""
    for source in plan.request.sources:
        yield from dict.fromkeys(workspace.destination(source, locale) for locale in locales[source.path])


def real_outputs(
    plan: Plan, workspace: Workspace, locales: Mapping[str, Sequence[str]], approved_only: bool
) -> Iterator[Output]:
    """The exports of the locales given for each source. Their lines note what they were written as."""
    for source in plan.request.sources:
        if source.path in plan.untouched:
            continue
        document, segments = (
            workspace.document(source),
            [one for one in plan.segments[source.path] if one.lines],
        )
        read = [locale for path, locale in plan.existing_translations if path == source.path]
        for path in dict.fromkeys(workspace.destination(source, locale) for locale in locales[source.path]):
            held = {
                one: plan.existing_translations[source.path, one]
                for one in read
                if workspace.destination(source, one) == path
            }
            wanted = {one: texts(segments, one, held[one], approved_only) for one in held}
            for one in held.keys() - source.locales:
                _leave_copies(segments, held[one], wanted[one])
            kept = {one: _keeping(plan, source, one, wanted[one]) for one in held}
            first = next(iter(held))
            base = keeping.retire(document, held[first], kept[first], path)
            # Before the new table is read, since a document remembers only the last.
            dropped = keeping.other_columns(document, base, path, held)
            data = document.render(wanted, base)
            kept = {
                one: keeping.beside_record(document, one, held[one], kept[one], data, path) for one in held
            }
            kept |= dropped
            written = {
                one: held[one].found["destination"]
                if data == workspace.content(path)
                else document.translations(one, data, path)
                for one in held
            }
            rows = {one: _rows(segments, one, written[one]) for one in held}
            known = document.legends if isinstance(document, DocumentWithLegend) else {}
            yield Output(path, data, source, rows, kept, {one: known[one].render() for one in held if known})


def _leave_copies(segments: Sequence[ScriptSegment], held: ExistingTranslations, wanted: Texts) -> None:
    """In a column that nobody asked to translate, nothing will take the place of a copy of the source."""
    present = held.found.get("destination", held.found.get("source", {}))
    for segment in segments:
        key = segment.entry.key
        if key in present and present[key].text == segment.entry.text and wanted.get(key, "") is None:
            del wanted[key]


def _keeping(plan: Plan, source: Source, locale: str, wanted: Texts) -> keeping.Keeping:
    if locale not in plan.orphanages:
        return keeping.Keeping()
    lines = {one.entry.key: one.lines[locale] for one in plan.segments[source.path] if locale in one.lines}
    return keeping.decide(source.path, plan.orphanages[locale], lines, wanted)


def pseudo_outputs(
    plan: Plan, workspace: Workspace, locales: Mapping[str, Sequence[str]]
) -> Iterator[Output]:
    for source in plan.request.sources:
        document = document_of(source)
        by_path: dict[str, dict[str, Texts]] = {}
        for locale in locales[source.path]:
            path = workspace.destination(source, locale, pseudo=True)
            by_path.setdefault(path, {})[locale] = _pseudo_texts(plan, source, locale)
        for path, wanted in by_path.items():
            base = workspace.content(path) if document.multilingual else None
            yield Output(path, document.render(wanted, base), source)


def _pseudo_texts(plan: Plan, source: Source, locale: str) -> Texts:
    def text(segment: ScriptSegment, line: ScriptLine) -> str | None:
        if segment.skip:
            return segment.entry.text
        if line.origin == Origin.PSEUDO:
            return line.text if line.done else None
        terms = plan.fingerprints.rules(segment.terms, locale)
        return pseudo(segment.entry.text, source.markup, source.patterns, terms)

    segments = plan.segments[source.path]
    return {one.entry.key: text(one, one.lines[locale]) for one in segments if locale in one.lines}


def _rows(
    segments: Sequence[ScriptSegment], locale: str, written: Mapping[str, Existing]
) -> dict[str, list[Row]]:
    rows = {}
    for segment in segments:
        if line := segment.lines.get(locale):
            row = _row(segment, line, written.get(segment.entry.key))
            remember(line, row)
            line.filed |= line.destination != row.text
            line.destination = row.text
            rows[label(segment.entry.key)] = [row]
    return rows


def _row(segment: ScriptSegment, line: ScriptLine, written: Existing | None) -> Row:
    seen = text_digest(written)
    locked = None if segment.locked_text is None else digest(segment.locked_text)
    source = line.source if line.source != seen else None
    was, *older = _replaced(line, seen) or [()]
    if line.origin == Origin.PSEUDO or not (line.done or line.state == LineState.NEEDS_REVIEW):
        more = record.more(locked=locked, source=source, was=was, older=older)
        return Row(LineState.PENDING, "", line.inputs, seen, more)
    origin, proposal = line.origin if written and written.text == line.text else None, line.proposal
    if line.reason == FileReason.CONFLICT and written and written.text == proposal:
        origin, proposal = Origin.HUMAN, line.text if line.origin == Origin.HUMAN else None
    more = record.more(
        reason=line.reason,
        by=line.approved_by if line.state == LineState.APPROVED else None,
        waivers=line.waivers,
        inputs=line.inputs if line.stale else None,
        pivot=line.pivot_locale,
        proposal=proposal,
        proposal_from=line.proposal_from,
        locked=locked,
        source=source,
        was=was,
        older=older,
    )
    return Row(line.state, origin or "", line.made_from or line.inputs, seen, more)


def _replaced(line: ScriptLine, seen: str) -> list[tuple[str, ...]]:
    """The texts exported before, the latest first. None of them may pass for a person's new one."""
    rows: dict[str, tuple[str, ...]] = {}
    for row in (line.row, *line.row.history) if line.row else ():
        if row.origin:
            rows.setdefault(row.text.removesuffix(FUZZY), row[:-1])
    rows.pop(seen.removesuffix(FUZZY), None)
    return list(rows.values())
