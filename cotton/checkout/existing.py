"""The translations that a game's files hold, and which line each of them belongs to."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from cotton.checkout.orphans import Orphan
from cotton.checkout.record import label, text_digest
from cotton.checkout.sources import Source
from cotton.digests import digest
from cotton.engine.states import Origin
from cotton.entries import Existing
from cotton.formats.quotes import Quote, in_order, without_guesses
from cotton.locales import closest
from cotton.script.inputs import NOTHING
from cotton.script.lines import Place, ScriptLine, ScriptSegment
from cotton.script.patch import Change, Item, Kind, pair, pair_reworded
from cotton.script.record_row import Row

# A source file and the label of a key.
Address = tuple[str, str]


@dataclass(slots=True)
class ExistingTranslations:
    """What the files hold for one source in one locale."""

    found: dict[Place, Mapping[str, Existing]] = field(default_factory=dict)
    rows: Mapping[str, Sequence[Row]] = field(default_factory=dict)
    # What the export builds on.
    base: bytes | None = None
    # The place that is the source file itself, if one is.
    in_source: Place | None = None
    # By key, the source texts that the export quotes, in a format whose keys change with the text.
    quoted_sources: Callable[[], Mapping[str, str]] = dict
    # By key, what each place says of the source, and what the source file does.
    quotes: Callable[[Place], Mapping[str, Quote]] = lambda _: {}
    own_quotes: Callable[[], Mapping[str, Quote]] = dict
    # The `#~` translations of a PO file.
    obsolete: Sequence[Orphan] = ()
    # Whether the rows date from before a context was an input.
    without_contexts: bool = False
    # Whether a translation whose key is gone may belong to a line that was reworded.
    leaves_orphans: bool = False
    # The labels of the keys that may have passed to another line with the same text.
    renumbered: Collection[str] = ()
    # The exported texts of quiet segments, for a format that is written from all its texts.
    passed_over: Mapping[str, str] = field(default_factory=dict)


class Files:
    """What registration can see of a game's files. Without a checkout, that is the sources alone."""

    def existing_translations(self, source: Source, locale: str) -> ExistingTranslations:
        if source.document and closest(locale, source.document.locales):
            return ExistingTranslations({"source": source.document.translations(locale)}, in_source="source")
        return ExistingTranslations()

    def pass_over(self, keys: Mapping[str, Set[str]]) -> None:
        """From now on, what is found leaves out these keys of each source, and an export keeps them."""

    def left_behind(self, locale: str) -> Mapping[str, ExistingTranslations]:
        """The exports of source files that no longer exist, by the source's path."""
        return {}

    def kept(self, locale: str) -> Sequence[Orphan]:
        """The translations that earlier exports set aside beside the record."""
        return ()

    def kept_path(self, source: Source, locale: str) -> str:
        return ""

    def exported_locales(self, source: Source) -> Iterable[str]:
        return ()

    def is_gone(self, path: str) -> bool:
        return False

    def covers(self, path: str) -> bool:
        """Whether the folders and patterns that were given would have included the file."""
        return False


class LineInFile(NamedTuple):
    """A line, with what finding it in an older file takes."""

    segment: ScriptSegment
    line: ScriptLine
    label: str
    # The key that the segment had before this registration, if no segment has it now.
    old_key: str


class Locator:
    """Follows one locale's lines back to the keys that they were last exported under."""

    def __init__(
        self, existing_translations: Mapping[str, ExistingTranslations], file_lines: Sequence[LineInFile]
    ) -> None:
        self._existing = existing_translations
        self._keys: dict[str, dict[str, str]] = {}
        self._moved: dict[Address, Address] = {}
        lost = [file_line for file_line in file_lines if not self._is_at_home(file_line)]
        if lost and any(held.rows for held in existing_translations.values()):
            self._follow(file_lines, lost)
        self._claimed = {old for new, old in self._moved.items() if old != new}
        self._file_lines = file_lines
        # The files that lines have moved out of.
        self.vacated = {file for file, _ in self._claimed}

    @cached_property
    def _taken(self) -> set[Address]:
        own = ((file_line.segment.file, file_line.label) for file_line in self._file_lines)
        return {self._moved.get(address, address) for address in own}

    def rows(self, file_line: LineInFile) -> Sequence[Row]:
        here = file_line.segment.file, file_line.label
        file, key = self._moved.get(here, here)
        return () if (file, key) == here and here in self._claimed else self._existing[file].rows.get(key, ())

    def found(self, file_line: LineInFile, place: Place, rows: Sequence[Row]) -> Existing | None:
        """The line's translation in the place."""
        at = self.locate(file_line, place, rows)
        return self._existing[at[0]].found[place][at[1]] if at else None

    def locate(self, file_line: LineInFile, place: Place, rows: Sequence[Row]) -> tuple[str, str] | None:
        """The file and the key under which the place has the line's translation."""
        file, key = file_line.segment.file, file_line.segment.entry.key
        held = self._existing[file]
        texts = held.found.get(place, {})
        own = texts.get(key)
        here = file, file_line.label
        before = self._moved.get(here, here)
        if before == here and here not in self._claimed:
            if own:
                return file, key
            return (file, file_line.old_key) if file_line.old_key and file_line.old_key in texts else None
        # Unless the key was renamed in this file too, it still means the line that had it before.
        if own and (file_line.label not in held.rows or _explains(rows, own)):
            return file, key
        # A table that holds source and translation side by side has moved both, unless the cell is as it was.
        if place == held.in_source and not (own and _explains(held.rows[file_line.label], own)):
            return (file, key) if own else None
        old_key = None if before == here else self._key(*before)
        there = self._existing[before[0]].found.get(place, {})
        return (before[0], old_key) if old_key and old_key in there else None

    def lacks_context(self, file_line: LineInFile) -> bool:
        here = file_line.segment.file, file_line.label
        return self._existing[self._moved.get(here, here)[0]].without_contexts

    def is_renamed(self, file_line: LineInFile) -> bool:
        here = file_line.segment.file, file_line.label
        return self._moved.get(here, here) != here

    def change(self, file_line: LineInFile, row: Row) -> Change | None:
        """What the patch did to a line since its row was written. The record has no old source text."""
        entry, here = file_line.segment.entry, (file_line.segment.file, file_line.label)
        file, name = self._moved.get(here, here)
        kind: Kind = "moved" if _source_of(row.inputs) == _source_of(file_line.line.inputs) else "changed"
        if kind == "moved" and (file, name) == here:
            return None
        return Change(
            kind, file_line.segment.file, entry.key, entry.text, file, self._key(file, name) or name
        )

    def removed(self, file: str) -> list[Change]:
        names = (
            name
            for name in self._existing.get(file, ExistingTranslations()).rows
            if (file, name) not in self._taken
        )
        return [Change("removed", file, self._key(file, name) or name, "") for name in names]

    def is_unclaimed(self, file: str, key: str) -> bool:
        return (file, label(key)) not in self._taken

    def _is_at_home(self, file_line: LineInFile) -> bool:
        held = self._existing[file_line.segment.file]
        rows = () if file_line.label in held.renumbered else held.rows.get(file_line.label, ())
        return any(_source_of(row.inputs) == _source_of(file_line.line.inputs) for row in rows)

    def _key(self, file: str, name: str) -> str | None:
        if file not in self._keys:
            places = self._existing[file].found.values()
            self._keys[file] = {label(key): key for texts in places for key in texts}
        return self._keys[file].get(name)

    def _follow(self, file_lines: Sequence[LineInFile], lost: Sequence[LineInFile]) -> None:
        wanted = {(file_line.segment.file, file_line.label): file_line for file_line in lost}
        settled = {(file_line.segment.file, file_line.label) for file_line in file_lines} - wanted.keys()
        free = {
            (file, key): rows[0]
            for file, held in self._existing.items()
            for key, rows in held.rows.items()
            if (file, key) not in settled
        }
        self._follow_marks(wanted, free)
        old = [Item(*address, _source_of(row.inputs)) for address, row in free.items()]
        new = [Item(*address, _source_of(file_line.line.inputs)) for address, file_line in wanted.items()]
        for index, before in pair(old, new).items():
            self._moved[new[index][:2]] = old[before][:2]
        self._follow_translations(wanted, free)
        unpaired = {file for file, _ in wanted.keys() - self._moved.keys()}
        for file in unpaired & {file for file, _ in free.keys() - self._moved.values()}:
            self._follow_rewording(
                file, [file_line for file_line in file_lines if file_line.segment.file == file], settled
            )
        self._drop_guesses(wanted, free)

    def _drop_guesses(self, wanted: Mapping[Address, LineInFile], free: Mapping[Address, Row]) -> None:
        @cache
        def exported(file: str) -> dict[str, Quote]:
            held = self._existing[file]
            if quotes := held.quotes("destination"):
                return {label(key): quote for key, quote in quotes.items()}
            names = (name for name in map(label, held.found.get("destination", {})) if name in held.rows)
            return in_order({name: Quote(_source_of(held.rows[name][0].inputs)) for name in names})

        def persons_text(address: Address) -> str:
            if address[1] in self._existing[address[0]].renumbered:
                # The export may hold an edit that has not been read yet.
                return address[1]
            return free[address].text if free[address].origin == Origin.HUMAN else ""

        def present(address: Address) -> Quote:
            return self._existing[address[0]].own_quotes().get(wanted[address].segment.entry.key, Quote())

        self._moved = without_guesses(
            self._moved,
            {address: _source_of(row.inputs) for address, row in free.items()},
            {address: _source_of(file_line.line.inputs) for address, file_line in wanted.items()},
            persons_text,
            (lambda address: exported(address[0]).get(address[1], Quote()), present),
        )

    def _follow_translations(self, wanted: dict[Address, LineInFile], free: dict[Address, Row]) -> None:
        """An entry whose key and source both changed may still hold what Cotton wrote for the old one."""
        taken = set(self._moved.values())
        by_text = {(old[0], row.text): old for old, row in free.items() if row.origin and old not in taken}
        for address, file_line in wanted.items():
            texts = self._existing[address[0]].found.get("destination", {})
            own = None if address in self._moved else texts.get(file_line.segment.entry.key)
            if own and (before := by_text.pop((address[0], digest(own.text)), None)):
                self._moved[address] = before

    def _follow_marks(self, wanted: dict[Address, LineInFile], free: dict[Address, Row]) -> None:
        """The database knows which row it last wrote for a line, whatever has been renamed since."""
        by_mark: dict[str, list[Address]] = {}
        for address, row in free.items():
            by_mark.setdefault(row.mark, []).append(address)
        for address, file_line in list(wanted.items()):
            if addresses := by_mark.get(file_line.line.marks.rpartition(" ")[2]):
                before = addresses.pop(addresses.index(address) if address in addresses[:100] else -1)
                self._moved[address] = before
                del wanted[address], free[before]

    def _follow_rewording(self, file: str, file_lines: Sequence[LineInFile], settled: set[Address]) -> None:
        """Where the export has the old source text, a typo fix can be followed without a database."""
        held = self._existing[file]
        quoted_sources = {} if all(map(_holds_its_text, file_lines)) else held.quoted_sources()
        if not (quoted_sources or any(map(_holds_its_text, file_lines))):
            return
        keys = [key for key in held.found.get("destination", {}) if label(key) in held.rows]
        index_of = {(file, label(key)): index for index, key in enumerate(keys)}
        old = [Item(file, key, quoted_sources.get(key, key)) for key in keys]
        entries = ((file_line.label, file_line.segment.entry) for file_line in file_lines)
        new = [Item(file, name, entry.text if quoted_sources else entry.key) for name, entry in entries]
        before = [self._moved.get(item[:2], item[:2] if item[:2] in settled else None) for item in new]
        pairs = {index: index_of[address] for index, address in enumerate(before) if address in index_of}
        taken = set(self._moved.values())
        for index, found in pair_reworded(old, new, pairs, [file]).items():
            address = file, label(keys[found])
            if (
                before[index] is None
                and address not in taken
                and (quoted_sources or _holds_its_text(file_lines[index]))
            ):
                self._moved[new[index][:2]] = address


def _explains(rows: Iterable[Row], found: Existing) -> bool:
    return any(row.text == text_digest(found) for row in rows)


def _source_of(inputs: str) -> str:
    return inputs[: len(NOTHING)]


def _holds_its_text(file_line: LineInFile) -> bool:
    entry = file_line.segment.entry
    return entry.text in entry.key or bool(entry.sibling and entry.sibling in entry.key)
