"""Find and replace across a locale: a preview with the checks, then one change with one undo."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cotton.checks.findings import Finding
from cotton.engine.reviewing import Action
from cotton.engine.states import LineState, Origin
from cotton.engine.verdict import errors
from cotton.errors import InputError
from cotton.formats.limits import MAX_TEXT
from cotton.markup import profile
from cotton.markup.replacing import Substitution
from cotton.script.lines import FileReason
from cotton_services.bulk import Outcome, changing, require_as_seen
from cotton_services.decisions import ChecksFailed, Seen
from cotton_services.line_checks import check_text
from cotton_services.recording import Vetted, store_approvals
from cotton_services.sampling import require_locale
from db.connection import Connection, Database, Row
from db.engine import pivots
from db.reports import reading
from db.script import bulk, decisions
from db.script.decisions import Deed
from db.views import View

MAX_LINES = 5_000
_WAITING = (LineState.PENDING, LineState.DRAFT, LineState.NEEDS_CREDENTIAL)


class Replaced(View):
    """`findings` are those of the new `text`. A line with a `refusal` cannot be changed."""

    line: reading.Line
    text: str
    findings: list[Finding]
    refusal: str | None


@dataclass(frozen=True, slots=True)
class _Planned:
    line: Row
    text: str
    findings: list[Finding]
    refusal: InputError | None


async def preview(
    conn: Connection, project_id: int, locale: str, change: Substitution, *, source: str, approve: bool
) -> list[Replaced]:
    """The lines that would change, in script order. `source` is a phrase that their source must hold."""
    await require_locale(conn, project_id, locale)
    rows = await bulk.holding(conn, project_id, locale, change.find, source)
    ids = [row.id for row in rows if change.occurs_in(row.text)]
    planned: list[_Planned] = []
    # Markup and whole words rule out some more, so the limit is known only as the lines are read.
    for start in range(0, len(ids), MAX_LINES):
        lines = await decisions.load_lines(conn, ids[start : start + MAX_LINES])
        texts = await asyncio.to_thread(_changed_texts, lines, change)
        if len(planned) + len(texts) > MAX_LINES or (len(texts) == MAX_LINES and len(ids) > MAX_LINES):
            raise InputError(
                f"The phrase is in {len(ids):,} lines, and at most {MAX_LINES:,} can be changed at once",
                "Search for a longer phrase, or name a word that the source must hold.",
            )
        planned += await asyncio.to_thread(_plan, texts, approve)
    shown = await reading.get_lines(conn, [one.line.id for one in planned])
    return [
        Replaced(line=line, text=one.text, findings=one.findings, refusal=one.refusal and str(one.refusal))
        for line, one in zip(shown, planned, strict=True)
    ]


async def replace(
    database: Database,
    project_id: int,
    seen: Mapping[int, Seen],
    change: Substitution,
    *,
    actor: str,
    approve: bool,
) -> Outcome:
    """Changes the lines that are still as the preview showed them. Without `approve`, their states stay."""
    refused: dict[int, InputError] = {}
    summary = f"Replaced “{change.find}” with “{change.replace}”"
    async with changing(database, project_id, list(seen)) as (conn, lines):
        for line in lines:
            try:
                require_as_seen(line, seen[line.id])
            except InputError as error:
                refused[line.id] = error
        fresh = [line for line in lines if line.id not in refused]
        planned = await asyncio.to_thread(lambda: _plan(_changed_texts(fresh, change), approve))
        refused |= {one.line.id: one.refusal for one in planned if one.refusal}
        absent = InputError("The line does not hold the phrase", "There is nothing to replace.")
        refused |= dict.fromkeys({line.id for line in fresh} - {one.line.id for one in planned}, absent)
        passed = [one for one in planned if not one.refusal]
        if not passed:
            return Outcome(None, {}, refused)
        if approve:
            texts = [Vetted(one.line, one.text, Origin.HUMAN, one.findings, {}) for one in passed]
            rows = await store_approvals(conn, texts, actor, summary)
        else:
            rows = await _store(conn, passed, actor, summary)
        decided = {row.line_id: row.id for row in rows}
        change_id = await bulk.create(
            conn, project_id, "replacement", list(decided.values()), actor=actor, summary=summary
        )
    return Outcome(change_id, decided, refused)


def _changed_texts(lines: Sequence[Row], change: Substitution) -> list[tuple[Row, str]]:
    real = [line for line in lines if line.text is not None and line.origin != Origin.PSEUDO]
    texts = [(line, change.apply(line.text, profile(line.markup, tuple(line.patterns)))) for line in real]
    return [(line, text) for line, text in texts if text != line.text]


def _plan(texts: Sequence[tuple[Row, str]], approve: bool) -> list[_Planned]:
    planned = []
    for line, text in texts:
        if len(text) > MAX_TEXT:
            too_long = InputError(f"The text would pass {MAX_TEXT:,} characters", "Use a shorter phrase.")
            planned.append(_Planned(line, line.text, [], too_long))
        else:
            findings = check_text(line, text)
            planned.append(_Planned(line, text, findings, _refusal(line, findings, approve)))
    return planned


def _refusal(line: Row, findings: Sequence[Finding], approve: bool) -> InputError | None:
    if line.reason == FileReason.CONFLICT:
        return InputError("The line is in conflict with a file", "Choose one of its two texts first.")
    if line.state in _WAITING:
        return InputError("The line is waiting for a new translation", "Replace in it once that has come.")
    faults = errors(findings)
    # A line that is held back for a fault may still have another word put right.
    if faults and line.state == LineState.NEEDS_REVIEW and not approve:
        known = {(one.check, one.message) for one in check_text(line, line.text)}
        if all((one.check, one.message) in known for one in faults):
            return None
    return ChecksFailed(findings) if faults else None


async def _store(conn: Connection, passed: Sequence[_Planned], actor: str, comment: str) -> list[Row]:
    await bulk.set_texts(conn, [(one.line.id, one.text, one.findings) for one in passed], actor)
    done = [one for one in passed if one.line.state != LineState.NEEDS_REVIEW]
    await pivots.text_changed(conn, [(one.line.segment_id, one.line.locale, one.text) for one in done])
    deeds = [Deed(one.line, Action.REPLACE, {}) for one in passed]
    return await decisions.record_all(conn, deeds, actor=actor, comment=comment)
