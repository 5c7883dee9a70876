"""The translations that a game's files hold, and which line each of them belongs to."""

from collections.abc import Callable, Iterable, Mapping, Sequence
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
    # Whether the rows date from before a context was an input.
    without_contexts: bool = False
    # What the export builds on.
    base: bytes | None = None
    # The place that is the source file itself, if one is.
    in_source: Place | None = None
    # By key, the source texts that the export quotes, in a format whose keys change with the text.
    wording: Callable[[], Mapping[str, str]] = dict
    # By key, what each place says of the source, and what the source file does.
    quotes: Callable[[Place], Mapping[str, Quote]] = lambda _: {}
    own_quotes: Callable[[], Mapping[str, Quote]] = dict
    # The `#~` translations of a PO file.
    obsolete: Sequence[Orphan] = ()


class Files:
    """What registration can see of a game's files. Without a checkout, that is the sources alone."""

    def holdings(self, source: Source, locale: str) -> ExistingTranslations:
        if source.document and closest(locale, source.document.locales):
            return ExistingTranslations({"source": source.document.translations(locale)}, in_source="source")
        return ExistingTranslations()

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

    def __init__(self, holdings: Mapping[str, ExistingTranslations], slots: Sequence[LineInFile]) -> None:
        self._holdings = holdings
        self._keys: dict[str, dict[str, str]] = {}
        self._moved: dict[Address, Address] = {}
        lost = [slot for slot in slots if not self._is_at_home(slot)]
        if lost and any(held.rows for held in holdings.values()):
            self._follow(slots, lost)
        self._claimed = {old for new, old in self._moved.items() if old != new}
        self._slots = slots
        # The files that lines have moved out of.
        self.vacated = {file for file, _ in self._claimed}

    @cached_property
    def _taken(self) -> set[Address]:
        own = ((slot.segment.file, slot.label) for slot in self._slots)
        return {self._moved.get(address, address) for address in own}

    def rows(self, slot: LineInFile) -> Sequence[Row]:
        here = slot.segment.file, slot.label
        file, key = self._moved.get(here, here)
        return () if (file, key) == here and here in self._claimed else self._holdings[file].rows.get(key, ())

    def locate(self, slot: LineInFile, place: Place) -> tuple[str, str] | None:
        """The file and the key under which the place has the line's translation."""
        file, key = slot.segment.file, slot.segment.entry.key
        held = self._holdings[file]
        texts = held.found.get(place, {})
        own = texts.get(key)
        here = file, slot.label
        before = self._moved.get(here, here)
        if before == here and here not in self._claimed:
            if own:
                return file, key
            return (file, slot.old_key) if slot.old_key and slot.old_key in texts else None
        # Unless the key was renamed in this file too, it still means the line that had it before.
        if own and (slot.label not in held.rows or _explains(self.rows(slot), own)):
            return file, key
        # A table that holds source and translation side by side has moved both, unless the cell is as it was.
        if place == held.in_source and not (own and _explains(held.rows[slot.label], own)):
            return (file, key) if own else None
        old_key = None if before == here else self._key(*before)
        there = self._holdings[before[0]].found.get(place, {})
        return (before[0], old_key) if old_key and old_key in there else None

    def lacks_context(self, slot: LineInFile) -> bool:
        here = slot.segment.file, slot.label
        return self._holdings[self._moved.get(here, here)[0]].without_contexts

    def is_renamed(self, slot: LineInFile) -> bool:
        here = slot.segment.file, slot.label
        return self._moved.get(here, here) != here

    def change(self, slot: LineInFile, row: Row) -> Change | None:
        """What the patch did to a line since its row was written. The record has no old source text."""
        entry, here = slot.segment.entry, (slot.segment.file, slot.label)
        file, name = self._moved.get(here, here)
        kind: Kind = "moved" if _source_of(row.inputs) == _source_of(slot.line.inputs) else "changed"
        if kind == "moved" and (file, name) == here:
            return None
        return Change(kind, slot.segment.file, entry.key, entry.text, file, self._key(file, name) or name)

    def removed(self, file: str) -> list[Change]:
        names = (
            name
            for name in self._holdings.get(file, ExistingTranslations()).rows
            if (file, name) not in self._taken
        )
        return [Change("removed", file, self._key(file, name) or name, "") for name in names]

    def is_unclaimed(self, file: str, key: str) -> bool:
        return (file, label(key)) not in self._taken

    def _is_at_home(self, slot: LineInFile) -> bool:
        rows = self._holdings[slot.segment.file].rows.get(slot.label, ())
        return any(_source_of(row.inputs) == _source_of(slot.line.inputs) for row in rows)

    def _key(self, file: str, name: str) -> str | None:
        if file not in self._keys:
            places = self._holdings[file].found.values()
            self._keys[file] = {label(key): key for texts in places for key in texts}
        return self._keys[file].get(name)

    def _follow(self, slots: Sequence[LineInFile], lost: Sequence[LineInFile]) -> None:
        wanted = {(slot.segment.file, slot.label): slot for slot in lost}
        settled = {(slot.segment.file, slot.label) for slot in slots} - wanted.keys()
        free = {
            (file, key): rows[0]
            for file, held in self._holdings.items()
            for key, rows in held.rows.items()
            if (file, key) not in settled
        }
        self._follow_marks(wanted, free)
        old = [Item(*address, _source_of(row.inputs)) for address, row in free.items()]
        new = [Item(*address, _source_of(slot.line.inputs)) for address, slot in wanted.items()]
        for index, before in pair(old, new).items():
            self._moved[new[index][:2]] = old[before][:2]
        self._follow_translations(wanted, free)
        unpaired = {file for file, _ in wanted.keys() - self._moved.keys()}
        for file in unpaired & {file for file, _ in free.keys() - self._moved.values()}:
            self._follow_wording(file, [slot for slot in slots if slot.segment.file == file], settled)
        self._drop_guesses(wanted, free)

    def _drop_guesses(self, wanted: Mapping[Address, LineInFile], free: Mapping[Address, Row]) -> None:
        @cache
        def exported(file: str) -> dict[str, Quote]:
            held = self._holdings[file]
            if quotes := held.quotes("destination"):
                return {label(key): quote for key, quote in quotes.items()}
            names = (name for name in map(label, held.found.get("destination", {})) if name in held.rows)
            return in_order({name: Quote(_source_of(held.rows[name][0].inputs)) for name in names})

        def persons_text(address: Address) -> str:
            return free[address].text if free[address].origin == Origin.HUMAN else ""

        def present(address: Address) -> Quote:
            return self._holdings[address[0]].own_quotes().get(wanted[address].segment.entry.key, Quote())

        self._moved = without_guesses(
            self._moved,
            {address: _source_of(row.inputs) for address, row in free.items()},
            {address: _source_of(slot.line.inputs) for address, slot in wanted.items()},
            persons_text,
            (lambda address: exported(address[0]).get(address[1], Quote()), present),
        )

    def _follow_translations(self, wanted: dict[Address, LineInFile], free: dict[Address, Row]) -> None:
        """An entry whose key and source both changed may still hold what Cotton wrote for the old one."""
        taken = set(self._moved.values())
        by_text = {(old[0], row.text): old for old, row in free.items() if row.origin and old not in taken}
        for address, slot in wanted.items():
            texts = self._holdings[address[0]].found.get("destination", {})
            own = None if address in self._moved else texts.get(slot.segment.entry.key)
            if own and (before := by_text.pop((address[0], digest(own.text)), None)):
                self._moved[address] = before

    def _follow_marks(self, wanted: dict[Address, LineInFile], free: dict[Address, Row]) -> None:
        """The database knows which row it last wrote for a line, whatever has been renamed since."""
        by_mark: dict[str, list[Address]] = {}
        for address, row in free.items():
            by_mark.setdefault(row.mark, []).append(address)
        for address, slot in list(wanted.items()):
            if addresses := by_mark.get(slot.line.marks.rpartition(" ")[2]):
                before = addresses.pop(addresses.index(address) if address in addresses[:100] else -1)
                self._moved[address] = before
                del wanted[address], free[before]

    def _follow_wording(self, file: str, slots: Sequence[LineInFile], settled: set[Address]) -> None:
        """Where the export has the old source text, a typo fix can be followed without a database."""
        held = self._holdings[file]
        wording = {} if all(map(_holds_its_text, slots)) else held.wording()
        if not (wording or any(map(_holds_its_text, slots))):
            return
        keys = [key for key in held.found.get("destination", {}) if label(key) in held.rows]
        index_of = {(file, label(key)): index for index, key in enumerate(keys)}
        old = [Item(file, key, wording.get(key, key)) for key in keys]
        entries = ((slot.label, slot.segment.entry) for slot in slots)
        new = [Item(file, name, entry.text if wording else entry.key) for name, entry in entries]
        before = [self._moved.get(item[:2], item[:2] if item[:2] in settled else None) for item in new]
        pairs = {index: index_of[address] for index, address in enumerate(before) if address in index_of}
        taken = set(self._moved.values())
        for index, found in pair_reworded(old, new, pairs, [file]).items():
            address = file, label(keys[found])
            if before[index] is None and address not in taken and (wording or _holds_its_text(slots[index])):
                self._moved[new[index][:2]] = address


def _explains(rows: Iterable[Row], found: Existing) -> bool:
    return any(row.text == text_digest(found) for row in rows)


def _source_of(inputs: str) -> str:
    return inputs[: len(NOTHING)]


def _holds_its_text(slot: LineInFile) -> bool:
    entry = slot.segment.entry
    return entry.text in entry.key or bool(entry.sibling and entry.sibling in entry.key)
