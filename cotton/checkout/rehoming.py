"""Finds each line's translation in one locale's files: by its key, or else by an identical source."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from cotton.checkout.existing import ExistingTranslations, LineInFile, Locator
from cotton.checkout.orphans import Orphan
from cotton.checkout.record import FUZZY, label, text_digest
from cotton.checkout.successors import Home, pair_successors
from cotton.engine.pseudo import looks_pseudo
from cotton.engine.states import LineState, Origin
from cotton.entries import Existing
from cotton.formats.quotes import Quote, grouped, tell_apart
from cotton.script.inputs import Inputs
from cotton.script.lines import Place, ScriptLine, ScriptSegment


@dataclass(slots=True)
class Orphanage:
    """One locale's translations that are not under the key of their line."""

    # Those that the next export displaces, each with the lines that it went to.
    leaving: dict[Orphan, list[Home]] = field(default_factory=dict)
    # Those that were kept earlier and whose source is back.
    returning: dict[Orphan, list[Home]] = field(default_factory=dict)
    # Those that the files hold and that no line took.
    left_out: list[Orphan] = field(default_factory=list)
    # The keys of those that a line did take.
    taken: set[str] = field(default_factory=set)
    # How many lines got a text by their source.
    paired: int = 0


class Rehoming:
    def __init__(
        self,
        existing_translations: Mapping[str, ExistingTranslations],
        file_lines: Sequence[LineInFile],
        locator: Locator,
        old: Mapping[Home, str],
    ) -> None:
        """`old` has the source texts of the segments that are being removed."""
        self._existing, self._locator, self._old = existing_translations, locator, old
        self._file_lines = {
            (file_line.segment.file, file_line.segment.entry.key): file_line for file_line in file_lines
        }
        self._files = {file for file, _ in self._file_lines}
        self._misfiled = cache(self._find_misfiled)
        self._orphans: dict[Orphan, list[Home]] = {}
        self.orphanage = Orphanage()
        self._found: dict[Place, dict[Home, Existing]] = {}
        # The lines whose text was found by their source.
        self._by_source: set[Home] = set()
        for place in sorted({place for held in existing_translations.values() for place in held.found}):
            self._read(place)

    def text(self, segment: ScriptSegment, place: Place) -> Existing | None:
        texts = self._found.get(place)
        return texts.get((segment.file, segment.entry.key)) if texts else None

    def texts(self, file: str, place: Place) -> dict[str, Existing]:
        return {key: text for (path, key), text in self._found.get(place, {}).items() if path == file}

    def recall(self, kept: Sequence[Orphan]) -> Iterator[tuple[LineInFile, Existing]]:
        """The kept translations of the lines that have no text. Call it once the files are merged."""
        written = self._found.get("destination", {})
        blank = [home for home in self._file_lines if kept and self._lacks(written, home)]
        for home, orphan in self._pair(kept, blank).items():
            self.orphanage.returning.setdefault(orphan, []).append(home)
            if not self._file_lines[home].line.real:
                self._by_source.add(home)
                yield self._file_lines[home], self._offered(orphan, home)

    def conclude(self, outdated: Collection[str]) -> Orphanage:
        """`outdated` has the texts that turned out to be an earlier export's."""
        self.orphanage.left_out = [
            orphan
            for orphan, homes in self._orphans.items()
            if not (homes and (orphan.text == orphan.quote.source or orphan.text in outdated))
            and not any(_holds(self._file_lines[home].line, orphan) for home in homes)
        ]
        self.orphanage.taken = {one.key for one in self._orphans.keys() - set(self.orphanage.left_out)}
        self.orphanage.paired = sum(bool(self._file_lines[home].line.decisions) for home in self._by_source)
        return self.orphanage

    def _read(self, place: Place) -> None:
        found = self._found[place] = {}
        claims: dict[Home, Home] = {}
        for home, file_line in self._file_lines.items():
            at = self._locator.locate(file_line, place, self._locator.rows(file_line))
            if at and at[1] not in self._misfiled(at[0], place):
                found[home], claims[at] = self._existing[at[0]].found[place][at[1]], home
        orphans: list[Orphan] = []
        for file in sorted(self._files):
            for key, text in self._existing[file].found.get(place, {}).items():
                taker = claims.get((file, key))
                if taker != (file, key) and (orphan := self._orphan(file, place, key, text)):
                    if taker is None:
                        orphans.append(orphan)
                    elif place == "destination":
                        self.orphanage.leaving[orphan] = [taker]
        homes: dict[Orphan, list[Home]] = {orphan: [] for orphan in orphans}
        blank = [home for home in self._file_lines if orphans and self._lacks(found, home)]
        for home, orphan in self._pair(orphans, blank).items():
            homes[orphan].append(home)
            line = self._file_lines[home].line
            # A person's text from elsewhere is not put in doubt by one that merely has its source.
            if not line.protected or (place != "destination" and getattr(line, place)):
                found[home] = self._offered(orphan, home)
                self._by_source.add(home)
        for orphan, taken in homes.items():
            # The file beside the source is not written, and matters only until there is an export.
            if place != "source" or "destination" not in self._existing[orphan.file].found:
                self._orphans[orphan] = taken
            if place == "destination":
                self.orphanage.leaving[orphan] = taken

    def _offered(self, orphan: Orphan, home: Home) -> Existing:
        """A translation of another wording is for a person to look at."""
        own = self._existing[home[0]].own_quotes()[home[1]]
        return Existing(orphan.text, orphan.fuzzy or orphan.quote.identity not in ("", own.identity))

    def _lacks(self, found: Mapping[Home, Existing], home: Home) -> bool:
        """Ren'Py and others fill a new entry with its source."""
        segment = self._file_lines[home].segment
        return not segment.skip and (home not in found or found[home].text == segment.entry.text)

    def _find_misfiled(self, file: str, place: Place) -> set[str]:
        """The keys that have passed to another line, as numbered ones do, with no record to say so."""
        held = self._existing[file]
        if file not in self._files or place == held.in_source or (place == "destination" and held.rows):
            return set()
        theirs = held.quotes(place)
        ours = held.own_quotes() if theirs else {}
        changed = [key for key in theirs if key in ours and theirs[key].identity != ours[key].identity]
        if not changed:
            return set()
        same = (theirs.keys() & ours.keys()).difference(changed)
        wanted = {one.identity for key, one in ours.items() if key not in same}
        offered = {one.identity for key, one in theirs.items() if key not in same}
        return {key for key in changed if theirs[key].identity in wanted or ours[key].identity in offered}

    def _orphan(self, file: str, place: Place, key: str, found: Existing) -> Orphan | None:
        """None for a machine's text, and for one whose entry is still there but has no line."""
        held = self._existing[file]
        if key in held.own_quotes() and (file, key) not in self._file_lines:
            return None
        return orphan_of(file, key, found, held, held.quotes(place).get(key), self._old.get((file, key), ""))

    def _pair(self, orphans: Sequence[Orphan], blank: Sequence[Home]) -> dict[Home, Orphan]:
        if not (orphans and blank):
            return {}
        quotes = {(file, key): self._existing[file].own_quotes()[key] for file, key in blank}
        pairs = {
            home: orphan
            for orphan in orphans
            if (home := (orphan.file, orphan.key)) in quotes
            and orphan.quote.identity in ("", quotes[home].identity)
        }
        taken = set(pairs.values())
        free = (one for one in orphans if one.quote.identity and one not in taken)
        by_source = grouped(free, lambda orphan: orphan.quote.identity)
        waiting = (home for home in blank if home not in pairs and quotes[home].identity in by_source)
        for source, homes in grouped(waiting, lambda home: quotes[home].identity).items():
            pairs |= _pair_namesakes(by_source[source], {home: quotes[home] for home in homes})
        taken = set(pairs.values())
        left = (one for one in orphans if one not in taken)
        reworded = {
            home: quotes[home]
            for home in blank
            if self._existing[home[0]].leaves_orphans
            and home not in pairs
            and not self._file_lines[home].line.real
        }
        return pairs | pair_successors(left, reworded)


def orphan_of(
    file: str, key: str, found: Existing, held: ExistingTranslations, quote: Quote | None, source: str = ""
) -> Orphan | None:
    """None if the text is a machine's."""
    seen = text_digest(found).removesuffix(FUZZY)
    rows = held.rows.get(label(key), ())
    written = (one for row in rows for one in (row, *row.history) if one.origin)
    row = next((one for one in written if one.text.removesuffix(FUZZY) == seen), None)
    if looks_pseudo(found.text) or (row and row.origin == Origin.MACHINE):
        return None
    exported = Inputs.parse(rows[0].inputs).source if rows else ""
    # What was stale or in doubt must not come back approved.
    doubtful = row and (row.state != LineState.APPROVED or Inputs.parse(row.made_from).source != exported)
    return Orphan(file, key, found.text, found.fuzzy or bool(doubtful), quote or Quote(exported, source))


def _pair_namesakes(orphans: Sequence[Orphan], homes: Mapping[Home, Quote]) -> dict[Home, Orphan]:
    """Within each file, then across files. All have one source."""
    pairs: dict[Home, Orphan] = {}
    by_file = grouped(orphans, lambda orphan: orphan.file)
    for file, own in grouped(homes, lambda home: home[0]).items():
        # Of two equal texts, the one that nobody doubts is paired.
        candidates = sorted(by_file.pop(file, ()), key=lambda orphan: orphan.fuzzy)
        pairs |= _tell_apart(candidates, {home: homes[home] for home in own})
        if len({orphan.text for orphan in candidates}) == 1:
            # An entry that stood for several lines has been split, as by a newer Unreal.
            fitting = (home for home in own if _fits(candidates[0].quote, homes[home]))
            pairs = dict.fromkeys(fitting, candidates[0]) | pairs
    served = {orphan.file for orphan in orphans}
    others = {home: quote for home, quote in homes.items() if home[0] not in served}
    return pairs | _tell_apart([orphan for rest in by_file.values() for orphan in rest], others)


def _tell_apart(orphans: Sequence[Orphan], homes: Mapping[Home, Quote]) -> dict[Home, Orphan]:
    return tell_apart({orphan: orphan.quote for orphan in orphans}, homes, lambda orphan: orphan.text)


def _fits(old: Quote, new: Quote) -> bool:
    return old.context in ("", new.context) and old.speaker in ("", new.speaker)


def _holds(line: ScriptLine, orphan: Orphan) -> bool:
    return orphan.text in (line.text, line.proposal)
