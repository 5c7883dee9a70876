"""The translations that an audit judges, with what is around each."""

import hashlib
import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cotton import markup
from cotton.checkout.sources import Source
from cotton.checks.findings import Finding
from cotton.delivery.check_report import Report
from cotton.delivery.file_checks import FileChecker, TranslatedFile
from cotton.delivery.file_pairs import Pair
from cotton.entries import Entry
from cotton.guidance.glossary import Glossary
from cotton.markup.word_count import count_words

_LINES_BEFORE, _LINES_AFTER = 2, 1


@dataclass(frozen=True, slots=True)
class AuditLine:
    source: Source
    file: TranslatedFile
    # Its place among the source's entries.
    position: int
    # What the checks in code found.
    findings: tuple[Finding, ...] = ()

    @property
    def entry(self) -> Entry:
        return self.source.entries[self.position]

    @property
    def translation(self) -> str:
        return self.file.texts[self.entry.key].text

    @property
    def words(self) -> int:
        profile = markup.profile(self.source.markup_of(self.entry.key), self.source.patterns)
        return count_words(self.entry.text, profile)

    def neighbours(self) -> dict[int, Entry]:
        """By position, the lines of its scene that are next to it."""
        entries = self.source.entries
        near = range(max(self.position - _LINES_BEFORE, 0), self.position + _LINES_AFTER + 1)
        return {
            at: entry
            for at, entry in zip(near, entries[near.start : near.stop], strict=False)
            if at != self.position
            and entry.scene == self.entry.scene
            and entry.plural in ("", "other")
            and entry.key not in self.source.skipped
        }


def lines_of(pairs: Sequence[Pair], checked: Report) -> list[AuditLine]:
    """Those that the checks looked at, in the order of their files."""
    found: defaultdict[tuple[str, str, str], list[Finding]] = defaultdict(list)
    for file, located in checked.findings:
        found[file.name, file.locale, located.key].append(located.finding)
    sources: Mapping[str, Source] = {source.path: source for source in checked.sources}
    lines = []
    for pair in pairs:
        source, file = sources[pair.source.path], pair.file
        shown = {entry.key for entry in FileChecker(source, Glossary(())).entries(file)}
        lines += [
            AuditLine(source, file, at, tuple(found.get((file.name, file.locale, entry.key), ())))
            for at, entry in enumerate(source.entries)
            if entry.key in shown
        ]
    return lines


def count_untranslated(pairs: Sequence[Pair]) -> int:
    return sum(
        entry.key not in pair.file.texts
        and entry.key not in pair.source.skipped
        and pair.source.applies(entry, pair.file.locale, pair.file.data)
        for pair in pairs
        for entry in pair.source.entries
    )


def draw(lines: Sequence[AuditLine], size: int, seed: int) -> list[AuditLine]:
    """A uniform sample, in the lines' order.

    A line's lot is a hash of its name. So the same command goes on with the same lines, a corrected delivery
    is measured on the same lines, and a larger sample contains a smaller one.
    """

    def lot(index: int) -> bytes:
        line = lines[index]
        name = (seed, line.source.path, line.file.locale, line.entry.key)
        return hashlib.blake2b(repr(name).encode(), digest_size=8).digest()

    return [lines[index] for index in sorted(heapq.nsmallest(size, range(len(lines)), key=lot))]
