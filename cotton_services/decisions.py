"""A person's decisions on a line. Each is one transaction and leaves a row in the line's history."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from pydantic import TypeAdapter

from cotton.checks import CHECKS, check_line
from cotton.checks.findings import Finding
from cotton.checks.waivers import by_check, of_checks
from cotton.engine.reviewing import Action
from cotton.engine.states import LineState, Origin
from cotton.engine.verdict import errors
from cotton.errors import InputError
from cotton.formats.limits import MAX_TEXT
from cotton.guidance.terms import Term
from cotton.script.lines import FileReason
from cotton.text import is_storable
from cotton_services.across import compare_decided
from cotton_services.line_checks import check_text, granted_for, subject_of
from cotton_services.recording import Vetted, compared, store_approvals, take_back
from cotton_services.redo import open_redo
from cotton_services.sampling import mark_decision
from db.connection import Connection, Database, Row
from db.engine import runs
from db.locks import lock_project
from db.script import deciding, decisions

_TERMS = TypeAdapter(tuple[Term, ...])


class ChecksFailed(InputError):
    def __init__(self, findings: Sequence[Finding]) -> None:
        self.findings = findings
        faults = "; ".join(f"{finding.check}: {finding.message.rstrip('.')}" for finding in errors(findings))
        super().__init__(f"The text fails a check ({faults})", "Correct it, or waive the check.")


class Conflict(InputError):
    def __init__(self, submitted: str | None) -> None:
        kept = "Your text is kept in its history. " if submitted is not None else ""
        super().__init__("The line changed since you opened it", f"{kept}Look at it again, then decide.")


@dataclass(frozen=True, slots=True)
class Seen:
    """The line as the person saw it. A patch changes its inputs without changing its version."""

    version: int
    inputs: str | None = None

    def matches(self, line: Row) -> bool:
        return bool(self.version == line.version and self.inputs in (None, line.inputs))


@dataclass(frozen=True, slots=True)
class Decided:
    id: int
    action: Action
    state: LineState
    version: int
    batch_id: int | None = None
    findings: Sequence[Finding] = ()


def proposal_is_outdated(line: Row) -> bool:
    """A patch leaves a proposal in place until the next one is made."""
    return bool(line.proposal_from != line.inputs and line.reason != FileReason.CONFLICT)


async def approve(
    database: Database,
    line_id: int,
    *,
    actor: str,
    text: str | None = None,
    waive: Mapping[str, str] | None = None,
    comment: str = "",
    seen: Seen | None = None,
    major: bool | None = None,
    comparing: bool = True,
) -> Decided:
    """Approves the line's text, or the person's own. `waive` maps a check to why its findings may stay.

    `major` says whether a change mends a major fault, which a random sample counts. A caller with many
    lines turns `comparing` off, and runs the checks across lines once at the end.
    """
    async with _deciding(database, line_id, actor, seen, text, comparing) as (conn, line):
        chosen = line.text if text is None else text
        return await _approve(conn, line, chosen, actor, waive or {}, comment, major)


async def accept(
    database: Database,
    line_id: int,
    *,
    actor: str,
    waive: Mapping[str, str] | None = None,
    comment: str = "",
    seen: Seen | None = None,
    major: bool | None = None,
) -> Decided:
    """Approves the machine's proposal in place of the line's text."""
    async with _deciding(database, line_id, actor, seen) as (conn, line):
        if line.proposal is None:
            raise InputError("The line has no proposal", "Approve or edit its text instead.")
        if proposal_is_outdated(line):
            raise InputError("The proposal is for an earlier source", "Translate again, or edit the text.")
        return await _approve(conn, line, line.proposal, actor, waive or {}, comment, major)


async def reject(
    database: Database, line_id: int, *, actor: str, comment: str = "", seen: Seen | None = None
) -> Decided:
    """Drops the machine's proposal. The line's text and state stay, and so does its staleness."""
    async with _deciding(database, line_id, actor, seen) as (conn, line):
        if line.proposal is None:
            raise InputError("The line has no proposal", "There is nothing to reject.")
        if line.reason == FileReason.CONFLICT:
            raise InputError("That text is a person's, from a file", "Approve the text that should stay.")
        await decisions.drop_proposal(conn, line.id)
        return _decided(await decisions.record(conn, line, Action.REJECT, actor=actor, comment=comment))


async def waive(
    database: Database,
    line_id: int,
    waivers: Mapping[str, str],
    *,
    actor: str,
    seen: Seen | None = None,
    text: str | None = None,
) -> Decided:
    """Accepts what the checks find in the line's text, or in a draft, without approving either."""
    if not waivers:
        raise InputError("No check was named", "Give the check to waive, and a reason.")
    _require_known(waivers)
    async with _deciding(database, line_id, actor, seen) as (conn, line):
        read = line.text if text is None else text
        granted = {} if read is None else granted_for(line, read, waivers)
        if idle := sorted(waivers.keys() - by_check(granted).keys()):
            remedy = "A waiver covers a finding, so give it together with the text that fails."
            raise InputError(f"There is no finding of {', '.join(idle)} to waive", remedy)
        findings = [] if line.text is None else check_text(line, line.text, list(granted))
        await decisions.set_checked(conn, line.id, findings, granted)
        row = await decisions.record(conn, line, Action.WAIVE, actor=actor, waivers=waivers)
        return _decided(row, findings)


async def withdraw(
    database: Database,
    line_id: int,
    checks: Sequence[str],
    *,
    actor: str,
    comment: str = "",
    seen: Seen | None = None,
) -> Decided:
    """Takes back the line's waivers of these checks. Its text and its state stay."""
    if not checks:
        raise InputError("No check was named", "Give the check whose waivers are to be withdrawn.")
    async with _deciding(database, line_id, actor, seen) as (conn, line):
        waived = by_check(line.waivers)
        if absent := sorted(set(checks) - waived.keys()):
            remedy = f"It has waivers of {', '.join(waived)}." if waived else "It has none at all."
            raise InputError(f"The line has no waiver of {', '.join(absent)}", remedy)
        dropped = of_checks(line.waivers, checks)
        kept = tuple(line.waivers.keys() - dropped.keys())
        findings = [] if line.text is None else check_line(subject_of(line, line.text, kept))
        await decisions.drop_waivers(conn, line.id, list(dropped))
        await decisions.set_checked(conn, line.id, findings, {})
        row = await decisions.record(
            conn, line, Action.WITHDRAW, actor=actor, comment=comment, waivers=by_check(dropped)
        )
        return _decided(row, findings)


async def send_back(
    database: Database,
    line_id: int,
    *,
    actor: str,
    comment: str,
    account: str | None,
    seen: Seen | None = None,
    major: bool | None = None,
) -> Decided:
    """Opens a batch of one line, with the comment as its critique. The caller starts the batch."""
    if not comment.strip():
        raise InputError("A line is sent back with a comment", "Say what the next translation should fix.")
    if account is None:
        raise InputError("No worker has an API key", "Start `cotton serve` with ANTHROPIC_API_KEY set.")
    async with _deciding(database, line_id, actor, seen, opens_batch=True) as (conn, line):
        await runs.supersede(conn, [line.id], reason=Action.SEND_BACK, actor=actor)
        line = await decisions.load_line(conn, line.id)
        terms = _TERMS.validate_python(line.terms)
        batch_id = await open_redo(conn, line, terms, comment=comment, account=account, actor=actor)
        row = await decisions.record(
            conn, line, Action.SEND_BACK, actor=actor, comment=comment, batch_id=batch_id
        )
        await mark_decision(conn, line.id, row.id, major, actor=actor)
        return _decided(row)


async def undo(database: Database, line_id: int, *, actor: str, decision_id: int | None = None) -> Decided:
    """Takes back the line's last decision, unless something has changed the line since.

    If the decision interrupted the model's work, the result names the batch that takes it up again.
    The caller starts that batch.
    """
    async with _deciding(database, line_id, actor, None, opens_batch=True) as (conn, line):
        last = await decisions.undoable(conn, line.id)
        if last is None or decision_id not in (None, last.id):
            raise InputError(
                "Only the last change to a line can be undone, if it was a decision", "Edit it instead."
            )
        [row] = await take_back(conn, [last], actor)
        return _decided(row)


def require_in_script(line: Row) -> None:
    if line.removed_at is not None:
        raise InputError("The line's segment has left the script", "There is nothing to decide.")


def vet(line: Row, text: str | None, origin: Origin, waivers: Mapping[str, str]) -> Vetted:
    """Raises an error that says why, unless the text may be approved."""
    if text is None:
        raise InputError("The line has no translation yet", "Give the text to approve.")
    if len(text) > MAX_TEXT:
        raise InputError(f"The text is longer than {MAX_TEXT:,} characters", "Shorten it.")
    _require_known(waivers)
    if origin is Origin.PSEUDO:
        raise InputError("Pseudo-localized text cannot be approved", "Write a translation in its place.")
    granted = granted_for(line, text, waivers)
    findings = check_text(line, text, list(granted))
    if errors(findings):
        raise ChecksFailed(findings)
    return Vetted(line, text, origin, findings, granted)


@asynccontextmanager
async def _deciding(
    database: Database,
    line_id: int,
    actor: str,
    seen: Seen | None,
    text: str | None = None,
    comparing: bool = True,
    *,
    opens_batch: bool = False,
) -> AsyncIterator[tuple[Connection, Row]]:
    """A transaction on a line that is still as the person saw it. Otherwise their text is kept aside."""
    async with database.begin() as conn:
        # No workflow, patch or other person may change the line between reading and writing.
        project_id = await decisions.project_of(conn, line_id)
        if opens_batch:
            await lock_project(conn, project_id, shared=False)
        else:
            await deciding.hold_lines(conn, project_id, [line_id])
        line = await decisions.load_line(conn, line_id)
        require_in_script(line)
        if seen is None or seen.matches(line):
            yield conn, line
            if comparing and compared(await decisions.load_line(conn, line_id)) != compared(line):
                await compare_decided(conn, line)
            return
        if text is not None:
            await decisions.record_changes(conn, "conflict", [(line.id, text, line.state)], actor=actor)
    raise Conflict(text)


async def _approve(
    conn: Connection,
    line: Row,
    text: str | None,
    actor: str,
    waivers: Mapping[str, str],
    comment: str,
    major: bool | None,
) -> Decided:
    if text is not None and not is_storable(text):
        raise InputError("The text holds a NUL character", "Remove it.")
    vetted = vet(line, text, Origin.HUMAN if text is None else await _origin(conn, line, text), waivers)
    [row] = await store_approvals(conn, [vetted], actor, comment)
    await mark_decision(conn, line.id, row.id, major, actor=actor)
    return _decided(row, vetted.findings)


async def _origin(conn: Connection, line: Row, text: str) -> Origin:
    """Who wrote the text. Picking a proposal or an earlier candidate is not writing it."""
    if text == line.text:
        return Origin(line.origin)
    # After a conflict with a file, the proposal is what a person typed there.
    if text == line.proposal and line.reason != FileReason.CONFLICT:
        return Origin.MACHINE
    return await decisions.candidate_origin(conn, line.id, text) or Origin.HUMAN


def _require_known(waivers: Mapping[str, str]) -> None:
    for check in waivers:
        if check not in CHECKS:
            raise InputError(f"There is no check called {check!r}", f"Use one of {', '.join(CHECKS)}.")


def _decided(row: Row, findings: Sequence[Finding] = ()) -> Decided:
    return Decided(row.id, Action(row.action), LineState(row.state), row.version, row.batch_id, findings)
