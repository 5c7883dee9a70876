"""Segments and lines as registration sees them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from cotton.checks.findings import Finding
from cotton.engine.states import LineState, Origin
from cotton.entries import Entry
from cotton.script.inputs import stale_causes
from cotton.script.record_row import Row

# Where a translation was found: in the export, in the source file itself, or in a file given to `import`.
Place = Literal["destination", "source", "imported"]
Action = Literal["import", "file_edit", "conflict"]


class FileReason(StrEnum):
    """The reasons that registration gives a line."""

    IMPORTED = "imported"
    COPY = "copy"
    FUZZY = "fuzzy"
    EDITED = "edited"
    CONFLICT = "conflict"
    SKIPPED = "skipped"


@dataclass(slots=True)
class ScriptLine:
    """The fields up to `imported` are read from the database, in this order."""

    locale: str
    inputs: str
    id: int = 0
    state: str = LineState.PENDING
    reason: str | None = None
    text: str | None = None
    origin: str | None = None
    made_from: str | None = None
    made_from_source: str | None = None
    pivot_locale: str | None = None
    proposal: str | None = None
    proposal_from: str | None = None
    approved_by: str | None = None
    waivers: Mapping[str, str] | None = None
    # The marks of the record's rows that this database knows, and the text last seen in each place.
    marks: str = ""
    destination: str = ""
    source: str = ""
    imported: str = ""

    # The record's row, as this registration found it.
    row: Row | None = None
    # What this registration changed.
    earlier_inputs: str | None = None
    rewritten: bool = False
    filed: bool = False
    findings: tuple[Finding, ...] = ()
    decisions: tuple[tuple[Action, str | None, str], ...] = ()

    @property
    def real(self) -> bool:
        return self.text is not None and self.origin != Origin.PSEUDO and self.reason != FileReason.SKIPPED

    @property
    def done(self) -> bool:
        return self.state in (LineState.TRANSLATED, LineState.APPROVED)

    @property
    def stale(self) -> bool:
        return self.made_from is not None and self.made_from != self.inputs

    @property
    def awaits_person(self) -> bool:
        """A person wrote or flagged the text that is under review, so the file keeps what it has."""
        human = self.origin == Origin.HUMAN or self.reason in (FileReason.CONFLICT, FileReason.FUZZY)
        return self.state == LineState.NEEDS_REVIEW and human

    @property
    def protected(self) -> bool:
        """No machine result may replace the text."""
        return self.state == LineState.APPROVED or self.awaits_person


@dataclass(slots=True)
class ScriptSegment:
    file: str
    entry: Entry
    position: int
    id: int = 0
    short_id: str = ""
    terms: tuple[str, ...] = ()
    skip: bool = False
    locked_text: str | None = None
    removed: bool = False
    lines: dict[str, ScriptLine] = field(default_factory=dict)
    # Whether this registration has to write the row.
    changed: bool = False
    moved: bool = False
    # The key that it had until now, if that was another.
    old_key: str = ""
    # Its lines were not read, since nothing concerns them (cotton.registration.quiet).
    quiet: bool = False
    # Whether the lines that it was compared with can no longer be told from it.
    regrouped: bool = False

    @property
    def approved(self) -> dict[str, str]:
        """By locale, the texts that a person approved for the source as it is now."""
        return {
            locale: line.text
            for locale, line in self.lines.items()
            if line.text
            and line.state == LineState.APPROVED
            and "source" not in stale_causes(line.made_from, line.inputs)
        }

    @property
    def needs_recording(self) -> bool:
        return self.locked_text not in (None, self.entry.text)
