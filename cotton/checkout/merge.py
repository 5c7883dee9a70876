"""What a translation in a file means for its line: Cotton's own writing, a person's edit, or a conflict."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from cotton.checkout.record import FUZZY, more, text_digest
from cotton.digests import digest
from cotton.engine.states import LineState, Origin
from cotton.entries import Existing
from cotton.script.inputs import NOTHING, Inputs
from cotton.script.lines import Action, FileReason, Place, ScriptLine
from cotton.script.record_row import Row


class Outcome(StrEnum):
    RESTORED = "restored"
    IMPORTED = "imported"
    FUZZY = "fuzzy"
    EDITED = "edited"
    CONFLICT = "conflicts"
    OUTDATED = "outdated"
    COPY_KEPT = "copies_kept"
    COPY_IGNORED = "copies_translated"
    RECOGNIZED = "recognized"


class Age(Enum):
    """What a text is, measured against the line's past (cotton.registration.returns)."""

    NEW = auto()
    # New, but written in an old copy, whose editor cannot have seen what has happened to the line since.
    LATE = auto()
    EARLIER = auto()
    # Earlier, and the only change in its file.
    LONE = auto()
    # The machine's present text for the same key and source in another file.
    BORROWED = auto()


# Follows the digest of a text, among a line's marks, that the record is known to have replaced.
_REPLACED = ":old"


@dataclass(slots=True)
class FoundText:
    """What one place holds for a line, with the record's rows for it."""

    place: Place
    found: Existing | None
    rows: Sequence[Row]
    source: str
    # The line's inputs as far as anyone could have seen them: those before this registration.
    inputs: str
    keep_copies: bool
    actor: str
    # Whether the line was exported under another key. A tool then filled in the entry, not a person.
    renamed: bool
    age: Age = Age.NEW


def merge(line: ScriptLine, in_file: FoundText) -> Outcome | None:
    """Changes the line as the text found demands. A person's text is never dropped."""
    seen = text_digest(in_file.found)
    last: str = getattr(line, in_file.place)
    matching = [row for row in in_file.rows if row.text == seen]
    if in_file.place == "destination":
        line.row = next(iter(matching or in_file.rows), None)
    elif seen == last:
        return None
    if matching and in_file.place == "destination":
        outcome = _follow_record(line, in_file, matching)
    elif matching and matching[0].origin:
        outcome = None if line.real else _follow_record(line, in_file, matching, again=True)
    elif in_file.found is None or seen == last:
        return None
    else:
        # Marking a text as fuzzy does not change who wrote it.
        marked = [row for row in in_file.rows if row.origin and row.text + FUZZY == seen]
        restored = _follow_record(line, in_file, marked) if in_file.place == "destination" else None
        outcome = _take_text(line, in_file, in_file.found, seen) or restored
    # An export gives a line in conflict the file's text again, and not that of an old copy.
    passing = (
        outcome is Outcome.OUTDATED and line.reason == FileReason.CONFLICT and in_file.place == "destination"
    )
    if seen != last and outcome is not Outcome.COPY_IGNORED and not passing:
        setattr(line, in_file.place, seen)
        line.filed = True
    return outcome


def remember(line: ScriptLine, row: Row) -> bool:
    """Notes a row of the record, and tells whether it is news to this database."""
    if (mark := row.mark) in line.marks:
        return False
    line.marks += f" {mark}"
    line.filed = True
    return True


def _follow_record(
    line: ScriptLine, in_file: FoundText, rows: Sequence[Row], again: bool = False
) -> Outcome | None:
    """The file is as some Cotton wrote it: this database, or another that may know more."""
    news = [row for row in rows if remember(line, row) or again]
    if not news:
        return None
    row = max(news, key=lambda row: (row.state == LineState.APPROVED, row.made_from == line.inputs))
    text = in_file.found.text if in_file.found and row.origin else None
    newer = any(old.text == digest(line.text) for old in row.history)
    if text is None:
        # Trying a line again that already ended in review would cost the same and end the same.
        if row.state != LineState.NEEDS_REVIEW or line.real or line.state == LineState.NEEDS_REVIEW:
            return None
    elif line.real:
        theirs_protected = row.state != LineState.TRANSLATED
        theirs_fresher = line.made_from != row.made_from == line.inputs
        changed_here = digest(line.text) != line.destination.removesuffix(FUZZY)
        if text == line.text:
            approved_there = row.state == LineState.APPROVED and not line.protected
            if not (approved_there or (theirs_fresher and theirs_protected >= line.protected)):
                return _follow_waivers(line, row)
        elif line.protected and not theirs_protected:
            return None
        elif f" {row.text}{_REPLACED}" in line.marks and not newer:
            return Outcome.OUTDATED
        elif line.protected and changed_here:
            return _conflict(line, text)
        elif changed_here and not theirs_protected and not theirs_fresher:
            return None
    if text != line.text:
        _mark_restored(line, row, rows, newer)
    _restore(line, row, text, in_file)
    return Outcome.RESTORED


def _follow_waivers(line: ScriptLine, row: Row) -> Outcome | None:
    """Takes the row's waivers if it is a known row in all else, so that none was changed here meanwhile."""
    ours = row._replace(more=more(**row.details | {"waivers": line.waivers}))
    if ours == row or ours.mark not in line.marks:
        return None
    line.waivers, line.rewritten = row.details.get("waivers"), True
    return Outcome.RESTORED


def _mark_restored(line: ScriptLine, row: Row, rows: Sequence[Row], newer: bool) -> None:
    """Unless the row is known to be newer it may come from an older commit, and the newer one must count as
    news when it is back. Its text stays known."""
    kept = line.marks.split() if newer else [f"{mark.partition(':')[0]}:" for mark in line.marks.split()]
    own = [one.mark for one in rows]
    others = (*kept, *(old.text + _REPLACED for old in row.history))
    marks = [mark for mark in dict.fromkeys(others) if mark not in own and mark != f"{row.text}:"]
    line.marks = "".join(f" {mark}" for mark in (*marks, *own))


def _restore(line: ScriptLine, row: Row, text: str | None, in_file: FoundText) -> None:
    details = row.details
    if line.protected and text != line.text:
        line.decisions += (("import", text, row.state),)
    line.text, line.origin = text, row.origin or None
    line.state, line.reason = row.state, details.get("reason")
    line.approved_by = details.get("by", in_file.actor) if row.state == LineState.APPROVED else None
    line.waivers = details.get("waivers")
    line.proposal, line.proposal_from = details.get("proposal"), details.get("proposal_from")
    line.pivot_locale = details.get("pivot")
    line.inputs = with_pivot(line.inputs, Inputs.parse(row.inputs).pivot)
    _made_from(line, row.made_from, in_file.source)


def _take_text(line: ScriptLine, in_file: FoundText, found: Existing, seen: str) -> Outcome | None:
    """The file holds something that the record does not explain."""
    rows, place = in_file.rows, in_file.place
    is_earlier = in_file.age in (Age.EARLIER, Age.LONE)
    if not rows and f" {seen}:" in line.marks:
        return Outcome.OUTDATED if is_earlier and found.text != line.text else None
    held = next((row for row in rows if place == "source" and row.details.get("source") == seen), None)
    if held and (line.real or not (held.state == LineState.APPROVED or found.fuzzy)):
        return None
    # Digests pass over the line breaks that Git or a spreadsheet program has converted.
    same = line.real and digest(found.text) == digest(line.text)
    if same and (line.done or found.fuzzy):
        # msgmerge marks what a patch has touched; any other mark is a person's doubt.
        if not (found.fuzzy and line.done and place == "destination") or line.stale or in_file.renamed:
            return None
        _accept(line, found, FileReason.FUZZY, "file_edit", in_file.actor)
        _made_from(line, line.inputs, in_file.source)
        return Outcome.FUZZY
    earlier = next((old for row in rows for old in row.history if old.text == seen), None)
    if is_earlier or (earlier and not line.real):
        return None if same else _take_earlier(line, in_file, found, earlier)
    if in_file.age is Age.BORROWED:
        reset(line)
        line.state, line.origin, line.text = LineState.TRANSLATED, Origin.MACHINE, found.text
        _made_from(line, line.inputs, in_file.source)
        return Outcome.RECOGNIZED
    # Turning a translation into the source's own words is a choice. Elsewhere a copy may be a stand-in.
    overwritten = place == "destination" and not in_file.renamed and any(row.origin for row in rows)
    copy = found.text == in_file.source and not overwritten
    if copy and (line.real or not in_file.keep_copies):
        return None if line.real else Outcome.COPY_IGNORED
    if line.real and not same and (in_file.age is Age.LATE or _changed_too(line, in_file)):
        return None if found.fuzzy and place != "destination" else _conflict(line, found.text)
    edit = line.real or (place == "destination" and bool(rows))
    # An edit was made to the line as it was exported. If the source has changed since, it is stale too.
    inputs = held.made_from if held else rows[0].inputs if rows else in_file.inputs
    reason = (
        FileReason.FUZZY
        if found.fuzzy
        else FileReason.COPY
        if copy
        else FileReason.EDITED
        if edit
        else FileReason.IMPORTED
    )
    _accept(line, found, reason, "file_edit" if edit else "import", in_file.actor)
    _made_from(line, with_pivot(inputs if place == "destination" or held else line.inputs), in_file.source)
    return Outcome.COPY_KEPT if reason is FileReason.COPY else Outcome(reason)


def _take_earlier(line: ScriptLine, in_file: FoundText, found: Existing, earlier: Row | None) -> Outcome:
    """The file has an earlier export's text, as when a translator sends back last week's copy."""
    if earlier and not line.real:
        _restore(line, earlier, found.text, in_file)
    elif earlier and _is_choice(line, in_file, earlier):
        _accept(line, found, FileReason.EDITED, "file_edit", in_file.actor)
        _made_from(line, line.inputs, in_file.source)
        line.origin = earlier.origin
        return Outcome.EDITED
    return Outcome.OUTDATED


def _is_choice(line: ScriptLine, in_file: FoundText, earlier: Row) -> bool:
    """One entry of the export going back to its wording before a --redo is a choice, and no old copy."""
    return (
        (in_file.age, in_file.place) == (Age.LONE, "destination")
        and (earlier.origin, earlier.made_from) == (Origin.MACHINE, line.inputs)
        and any(row.earlier == earlier and row.text == digest(line.text) for row in in_file.rows)
        and not line.protected
    )


def _changed_too(line: ScriptLine, in_file: FoundText) -> bool:
    """Whether the database's text is news to whoever edited this file."""
    ours = digest(line.text)
    last: str = getattr(line, in_file.place)
    exported = {text.removesuffix(FUZZY) for text in [row.text for row in in_file.rows] or [line.destination]}
    if line.reason == FileReason.FUZZY:
        return False
    if line.reason == FileReason.CONFLICT:
        return True
    if in_file.place != "destination":
        known = {last or next((row.details.get("source") for row in in_file.rows), "")} - {"", None}
        return line.protected and ours not in (known or exported)
    if ours in exported or (ours == last and line.reason == FileReason.EDITED):
        return False
    return line.protected or (line.done and any(exported))


def _accept(line: ScriptLine, found: Existing, reason: FileReason, action: Action, actor: str) -> None:
    line.state = LineState.NEEDS_REVIEW if found.fuzzy else LineState.APPROVED
    line.decisions += ((action, found.text, line.state),)
    if found.text != line.text or not line.real:
        line.text, line.origin, line.waivers = found.text, Origin.HUMAN, None
    line.reason = reason
    line.approved_by = None if found.fuzzy else actor
    line.proposal = line.proposal_from = line.pivot_locale = None
    line.inputs = with_pivot(line.inputs)


def _conflict(line: ScriptLine, theirs: str) -> Outcome:
    """Both texts stay where they are, and the file's is offered beside the database's."""
    line.state, line.reason, line.approved_by = LineState.NEEDS_REVIEW, FileReason.CONFLICT, None
    line.proposal, line.proposal_from = theirs, line.inputs
    line.decisions += (("conflict", theirs, line.state),)
    line.rewritten = True
    return Outcome.CONFLICT


def _made_from(line: ScriptLine, inputs: str, source: str) -> None:
    same_source = Inputs.parse(inputs).source == Inputs.parse(line.inputs).source
    line.made_from = inputs
    line.made_from_source = source if same_source else line.made_from_source
    line.rewritten = True


def with_pivot(inputs: str, pivot: str = NOTHING) -> str:
    return inputs[: -len(NOTHING)] + pivot


def reset(line: ScriptLine) -> None:
    """Makes the line one that was never translated."""
    line.state, line.rewritten = LineState.PENDING, True
    line.reason = line.text = line.origin = line.made_from = line.made_from_source = None
    line.approved_by = line.pivot_locale = line.proposal = line.proposal_from = None
    line.inputs = with_pivot(line.inputs)


def copy_source(line: ScriptLine, source: str) -> None:
    """A skipped line is its source, at no cost."""
    if (line.reason, line.text, line.made_from) != (FileReason.SKIPPED, source, line.inputs):
        reset(line)
        line.state, line.reason, line.origin = LineState.TRANSLATED, FileReason.SKIPPED, Origin.MACHINE
        line.text = source
        _made_from(line, line.inputs, source)
