"""A review queue for someone outside, and their return."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cotton.checkout import disk
from cotton.delivery.release import Problem
from cotton.engine.states import LineState
from cotton.errors import InputError
from cotton.formats.handoff import Returned, ReviewRow, write_queue
from cotton.registration.plan import Request
from cotton_services import decisions, register, sampling
from cotton_services.across import compare_lines
from cotton_services.checkout.reopen import Scope
from db.connection import Connection, Database
from db.reports import listing, reading
from db.script.decisions import record_changes
from db.script.samples import Sample


@dataclass(slots=True)
class Return:
    approved: int = 0
    edited: int = 0
    unchanged: int = 0
    not_applied: list[Problem] = field(default_factory=list)


async def export_queue(database: Database, scope: Scope, path: Path, states: Sequence[str]) -> int:
    """Writes the review queue to a new file, unless it is empty. Returns the number of its lines."""
    async with database.begin() as conn:
        request, _ = await scope.reopen(conn)
        _require_new(path)
        lines, content = await queue_file(conn, request, path.name, states)
        if lines:
            disk.write(path, content)
    return lines


async def export_sample(conn: Connection, sample: Sample, path: Path) -> int:
    """The same for the lines of a sample that wait, with a place for the reviewer's marks."""
    _require_new(path)
    lines = await reading.get_lines(conn, sample.waiting)
    if lines:
        rows = [_row(line, []) for line in lines]
        disk.write(path, write_queue(rows, path.name, lines[0].source_locale, marks=True))
    return len(lines)


def _require_new(path: Path) -> None:
    if path.exists():
        raise InputError(
            "the file exists, and may hold a reviewer's work",
            "Move it or choose another name.",
            file=str(path),
        )
    disk.check_writable(path, str(path))


async def queue_file(
    conn: Connection, request: Request, name: str, states: Sequence[str]
) -> tuple[int, bytes]:
    """The number of lines in a reopened project's queue, and the queue in the format that `name` ends in."""
    plan = await register.synchronize(conn, request)
    rows = await queue(conn, plan.project_id, list(plan.segments), plan.locales, states)
    if len({row.locale for row in rows}) > 1:
        raise InputError("a review queue is for one locale", "Pass --locale.")
    return len(rows), write_queue(rows, name, request.sources[0].source_locale) if rows else b""


async def import_return(database: Database, scope: Scope, rows: Sequence[Returned], reviewer: str) -> Return:
    """Takes in what has changed in the project's files, and then the reviewer's rows."""
    async with database.begin() as conn:
        request, _ = await scope.reopen(conn)
        plan = await register.synchronize(conn, request)
    return await apply(database, plan.project_id, rows, reviewer)


async def queue(
    conn: Connection, project_id: int, paths: Sequence[str], locales: Sequence[str], states: Sequence[str]
) -> list[ReviewRow]:
    """The lines that await a person, in script order, so that a scene reads as one."""
    found = await listing.undecided(conn, project_id, paths, locales, states)
    lines = await reading.get_lines(conn, [row.id for row in found])
    return [_row(line, row.critique or []) for line, row in zip(lines, found, strict=True)]


def _row(line: reading.Line, critique: Sequence[str]) -> ReviewRow:
    findings = [
        line.reason and f"{line.state}: {line.reason}",
        line.stale and f"Stale: the {' and '.join(line.stale_causes)} changed.",
        "source" in line.stale_causes
        and line.made_from_source
        and f"Earlier source: {line.made_from_source}",
        line.proposal and f"Proposal: {line.proposal}",
        *(finding.message for finding in line.findings),
        *critique,
    ]
    notes = [
        line.note,
        line.context,
        line.listener and f"Said to {line.listener}.",
        line.max_length and f"Maximum length {line.max_length}.",
        *(f"{term.term}: {term.kind} {' / '.join(term.translations)}".strip() for term in line.terms),
    ]
    return ReviewRow(
        *(line.id, line.file, line.key, line.locale, line.source, line.translation or ""),
        speaker=line.speaker,
        scene=line.scene,
        note="\n".join(str(note) for note in notes if note),
        findings="\n".join(dict.fromkeys(str(finding) for finding in findings if finding)),
    )


async def apply(database: Database, project_id: int, rows: Sequence[Returned], actor: str) -> Return:
    """Each row is a decision of its own, so a return can be imported again after a crash or a correction."""
    async with database.connect() as conn:
        names = [name for row in rows for name in (row.id, row.key)]
        ids = await listing.ids_named(conn, project_id, names, list({row.locale for row in rows}))
        lines: dict[tuple[str, str], list[reading.Line]] = {}
        for one in await reading.get_lines(conn, ids):
            for name in (one.id, one.key):
                lines.setdefault((name, one.locale), []).append(one)
    result = Return()
    approved = defaultdict(list)
    for row in rows:
        line = _line_of(row, lines)
        settled = (
            line
            and line.state == LineState.APPROVED
            and not line.stale
            and line.translation == row.translation
        )
        if line and not settled and (row.edited or row.approved):
            approved[line.locale].append(line.line_id)
        if row.major and not row.edited:
            detail = f"{row.place}: the fault is marked major, but the translation is unchanged; mend it"
            detail += f" ({row.comment})" if row.comment else ""
            file = line.file if line else ""
            result.not_applied.append(Problem(row.id, file, row.key, row.locale, "unmended", detail))
        elif settled or not (row.edited or row.approved or row.comment):
            if line and settled and row.edited and row.major is not None:
                await sampling.mark_if_sampled(database, line.line_id, row.major, actor=actor)
            result.unchanged += 1
        elif refusal := await _apply_row(database, row, line, actor):
            result.not_applied.append(
                Problem(row.id, line.file if line else "", row.key, row.locale, *refusal)
            )
        elif row.edited:
            result.edited += 1
        else:
            result.approved += 1
    await compare_lines(database, project_id, approved)
    return result


def _line_of(row: Returned, lines: Mapping[tuple[str, str], Sequence[reading.Line]]) -> reading.Line | None:
    """By id or else by key: in another database than the queue's, a renamed key has another id."""
    by_id, by_key = lines.get((row.id, row.locale), ()), lines.get((row.key, row.locale), ())
    for named in (by_id, by_key):
        same = [line for line in named if not (line.removed or row.source_changed(line.source))]
        if len(same) == 1:
            return same[0]
    return by_id[0] if by_id else None


async def _apply_row(
    database: Database, row: Returned, line: reading.Line | None, actor: str
) -> tuple[str, str] | None:
    """Returns why the row was not applied, if it was not."""
    if line is None or line.removed:
        return "removed", f"{row.place}: the script has no such line"
    if not (row.edited or row.approved):
        return "comment", f"{row.place}: {row.comment}"
    if row.source_changed(line.source):
        refusal = "source_changed", f"{row.place}: the source is now {line.source!r}"
    elif row.translation_changed(line.translation):
        refusal = "translation_changed", f"{row.place}: the translation is now {line.translation!r}"
    else:
        seen = decisions.Seen(line.version, line.inputs)
        try:
            await decisions.approve(
                database,
                line.line_id,
                actor=actor,
                text=row.translation,
                comment=row.comment,
                seen=seen,
                major=row.major,
                comparing=False,
            )
            return None
        except decisions.Conflict:
            return "translation_changed", f"{row.place}: the line changed during the import"
        except InputError as error:
            refusal = "check", f"{row.place}: {error.problem}"
    if row.edited:
        async with database.begin() as conn:
            await record_changes(conn, "conflict", [(line.line_id, row.translation, line.state)], actor=actor)
    return refusal
