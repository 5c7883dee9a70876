"""Writing a plan to the database: its files, segments and lines."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain

from cotton.engine.states import LineState
from cotton.registration.plan import Plan
from cotton.registration.removals import refuse_emptying
from cotton.script.lines import ScriptLine, ScriptSegment
from cotton_services.across import compare
from db.connection import Connection, as_json
from db.engine import pivots, runs
from db.script import baselines, decisions, fonts, projects, segments, translations, withdrawals


async def save_plan(conn: Connection, planned: Plan) -> None:
    refuse_emptying(planned)
    request = planned.request
    project_id = planned.project_id = await projects.ensure(conn, request.project)
    if request.guidance:
        await projects.save_guidance(conn, project_id, request.guidance)
    if request.checkout:
        await projects.save_checkout(conn, project_id, request.checkout)
    await fonts.save(conn, project_id, request.fonts)
    planned.file_ids = {one.path: await projects.save_file(conn, project_id, one) for one in request.sources}
    live = live_segments(planned)
    await segments.save(conn, live, planned.removed, planned.file_ids)
    await _label_segments(conn, planned)
    await _save_lines(
        conn, planned, [(one, line) for one in (*live, *planned.removed) for line in one.lines.values()]
    )
    await withdrawals.follow_registration(conn, project_id, planned.file_ids, planned.locales)
    patched = any(one.document for one in request.sources) and any(segment.changed for segment in live)
    if any(segment.quiet for segment in live):
        # The others kept their order, and those that changed lead to their former fellows.
        patched = any(segment.regrouped for segment in live)
    await compare(conn, project_id, _changed_texts(planned, live), patched=patched)


def _changed_texts(planned: Plan, live: Sequence[ScriptSegment]) -> dict[str, list[int]]:
    """By locale, the lines that the checks across lines would now see differently."""
    changed = defaultdict(list)
    for some, gone in ((live, False), (planned.removed, True)):
        for segment in some:
            for line in segment.lines.values():
                if line.rewritten or (line.real and (gone or segment.changed or line.earlier_inputs)):
                    changed[line.locale].append(line.id)
    return changed


async def _label_segments(conn: Connection, planned: Plan) -> None:
    """A file speaks for all its segments, and a request only for those that it sends."""
    whole = [planned.file_ids[source.path] for source in planned.request.sources if source.document]
    if whole:
        await segments.unlabel(conn, whole)
    for source in planned.request.sources:
        if source.document is None:
            ids = [segment.id for segment in planned.segments[source.path]]
            await segments.label(conn, ids, source.source_locale, source.markup)
        elif marked := source.document.entry_markup:
            own = (one for one in planned.segments[source.path] if one.entry.key in marked)
            await segments.set_markup(conn, {one.id: source.markup_of(one.entry.key) for one in own})


async def _save_lines(
    conn: Connection, planned: Plan, lines: Sequence[tuple[ScriptSegment, ScriptLine]]
) -> None:
    @cache
    def terms(headwords: tuple[str, ...], locale: str) -> str:
        return as_json(planned.fingerprints.rules(headwords, locale))

    actor = planned.request.actor
    refreshed = [(one, line) for one, line in lines if line.id and line.earlier_inputs]
    rewritten = [(one, line) for one, line in lines if line.rewritten]
    for reason, outdated in (
        ("removed", [line for segment in planned.removed for line in segment.lines.values()]),
        ("edited", [line for _, line in rewritten if line.id]),
        ("stale", [line for _, line in refreshed]),
    ):
        if outdated:
            await runs.supersede(conn, [line.id for line in outdated], reason=reason, actor=actor)
    await _record_decisions(conn, [line for _, line in rewritten if line.id], actor)
    await translations.insert(conn, planned.project_id, [pair for pair in lines if not pair[1].id], terms)
    await translations.refresh(conn, refreshed, terms)
    await translations.rewrite(conn, rewritten, actor)
    filed = [line for _, line in lines if line.filed]
    if filed and not any(one.quiet for one in live_segments(planned)):
        await baselines.forget(conn, planned.project_id)
    await translations.save_last_seen(conn, filed)
    approved = [(one, line) for one, line in rewritten if line.decisions and line.state == LineState.APPROVED]
    if approved:
        await pivots.text_changed(conn, [(one.id, line.locale, line.text or "") for one, line in approved])


async def _record_decisions(conn: Connection, lines: Sequence[ScriptLine], actor: str) -> None:
    for kind in ("import", "file_edit", "conflict"):
        changes = [
            (line.id, text or "", state)
            for line in lines
            for action, text, state in line.decisions
            if action == kind
        ]
        if changes:
            await decisions.record_changes(conn, kind, changes, actor=actor)


def live_segments(planned: Plan) -> list[ScriptSegment]:
    return list(chain.from_iterable(planned.segments.values()))
