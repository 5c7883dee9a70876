"""What a registration is asked for, what it knows, and what it means to do."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fnmatch import fnmatchcase
from typing import NamedTuple

from cotton.checkout.existing import ExistingTranslations, Files
from cotton.checkout.merge import Outcome
from cotton.checkout.rehoming import Orphanage
from cotton.checkout.sources import Guidance, Source
from cotton.engine.experience import Experience
from cotton.engine.settings import BatchSettings
from cotton.engine.specs import RunSpec
from cotton.fonts.font import Font
from cotton.guidance.brief import Brief
from cotton.registration.fingerprints import Fingerprints
from cotton.script.lines import ScriptLine, ScriptSegment
from cotton.script.patch import Patch


@dataclass(frozen=True, slots=True)
class Selection:
    """Which lines a command means. An empty field selects all."""

    files: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    locales: tuple[str, ...] = ()
    stale: bool = False

    def has_file(self, path: str) -> bool:
        return not self.files or any(
            path == name or fnmatchcase(path, name) or fnmatchcase(path, f"{name}/*") for name in self.files
        )

    def has_key(self, key: str, short_id: str) -> bool:
        return not self.keys or any(name in (key, short_id) or fnmatchcase(key, name) for name in self.keys)

    def has(self, segment: ScriptSegment, line: ScriptLine) -> bool:
        return (
            (not self.states or line.state in self.states)
            and (not self.locales or line.locale in self.locales)
            and (not self.stale or line.stale)
            and self.has_file(segment.file)
            and self.has_key(segment.entry.key, segment.short_id)
        )


@dataclass(frozen=True, slots=True)
class Project:
    id: int
    name: str
    settings: BatchSettings
    guidance: Guidance
    # The checkout's folder and the names of its glossary and cast, as last registered.
    checkout: Mapping[str, str]
    exports: Sequence[str]


@dataclass(frozen=True, slots=True)
class Request:
    project: str
    sources: Sequence[Source]
    actor: str
    # None for pseudo-localization.
    account: str | None = None
    # None stands for what the project was last registered with.
    settings: BatchSettings | None = None
    guidance: Guidance | None = None
    checkout: Mapping[str, str] | None = None
    files: Files = field(default_factory=Files)
    redo: Selection | None = None
    budget_usd: Decimal | None = None
    idempotency_key: str | None = None
    workflow_id: str | None = None
    # Someone has confirmed that a file may lose all its segments.
    allow_empty: bool = False
    # By the names in the sources' options. Those that are left out are the project's stored ones.
    fonts: Mapping[str, Font] = field(default_factory=dict)
    # Whether the plan may lack the lines of quiet segments. They are neither due nor worth a report.
    may_pass_over: bool = False


@dataclass(frozen=True, slots=True)
class Known:
    """The database's side: the segments of the files given and of those that are gone, and removed ones."""

    project: Project | None = None
    segments: Sequence[ScriptSegment] = ()
    short_ids: frozenset[str] = frozenset()
    # For each file, the position after its last segment.
    ends: Mapping[str, int] = field(default_factory=dict)
    # The files whose segments are all quiet, and whose exports are as they would be written.
    untouched: Collection[str] = ()


class DueLine(NamedTuple):
    segment: ScriptSegment
    line: ScriptLine
    brief: Brief
    proposal: bool
    redo: bool


@dataclass(slots=True)
class Plan:
    request: Request
    settings: BatchSettings
    guidance: Guidance
    fingerprints: Fingerprints
    # By source file, in script order.
    segments: dict[str, list[ScriptSegment]]
    removed: list[ScriptSegment]
    patch: Patch
    # By source file and locale, for every locale whose files were read.
    existing_translations: dict[tuple[str, str], ExistingTranslations] = field(default_factory=dict)
    # Files that are gone, and whose lines in a locale were found in another.
    vacated: set[tuple[str, str]] = field(default_factory=set)
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    due_lines: list[DueLine] = field(default_factory=list)
    project_id: int = 0
    file_ids: dict[str, int] = field(default_factory=dict)
    # By locale.
    orphanages: dict[str, Orphanage] = field(default_factory=dict)
    # The paths of the files that the project had before.
    registered: Collection[str] = ()
    # The lines for which a file had an earlier text, with that text.
    outdated: list[tuple[ScriptSegment, ScriptLine, str]] = field(default_factory=list)
    # By file, key and locale, a number that twins have in common.
    twins: dict[tuple[str, str, str], int] = field(default_factory=dict)
    # Looked up only for a plan that is to be estimated.
    experience: Experience = field(default_factory=Experience)
    # As in `Known`. Their exports are neither read nor written.
    untouched: Collection[str] = ()

    @property
    def locales(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(locale for source in self.request.sources for locale in source.locales))

    @property
    def wanted(self) -> list[RunSpec]:
        frames = {
            one.path: repr((one.source_locale, one.markup, one.patterns)) for one in self.request.sources
        }
        return [
            RunSpec(
                *(line.id, one.id, one.file, one.entry, line.locale, line.inputs, brief, proposal, redo),
                frame=frames[one.file],
                twins=self.twins.get((one.file, one.entry.key, line.locale), 0),
            )
            for one, line, brief, proposal, redo in self.due_lines
        ]

    def lines(self, source: Source) -> list[tuple[ScriptSegment, ScriptLine]]:
        """The source's lines in the locales that were asked for."""
        return [
            (segment, line)
            for locale in source.locales
            for segment in self.segments[source.path]
            if (line := segment.lines.get(locale))
        ]
