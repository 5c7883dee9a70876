"""A checkout's drafts: what its files already say, and new files beside them. None is ever replaced."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cotton.checkout import disk
from cotton.checkout.unrelated import DRAFTED
from cotton.drafting import sheets
from cotton.drafting.known import SCENE, SPEAKER, TERM, Known, Mark
from cotton.drafting.rows import Draft
from cotton.drafting.script import name_key, term_key
from cotton.errors import InputError
from cotton.guidance.cast import read_cast
from cotton.guidance.glossary import read_glossary
from cotton.guidance.headers import read_records
from cotton.guidance.synopsis import read_synopsis, write_synopsis
from cotton.guidance.terms import Term
from cotton.text import decode

RECORD = ".cotton/drafted.txt"
_RECORD_HEAD = (
    "# Written by `cotton draft`, so that it proposes nothing twice. Commit it, or delete it to start over."
)
_SUFFIXES = {"glossary": ".csv", "cast": ".csv", "synopsis": ".md"}
KINDS = tuple(_SUFFIXES)
_PARTS = {"glossary": TERM, "cast": SPEAKER, "synopsis": SCENE}
_CANDIDATES = ".candidates"


@dataclass(frozen=True, slots=True)
class DraftFiles:
    root: Path
    # The files that the game uses, by `glossary`, `cast` and `synopsis`.
    in_use: Mapping[str, str]
    source_locale: str
    encoding: str = "utf-8-sig"
    # The script's own files, one of which may happen to be called cast.csv.
    sources: Sequence[str] = ()

    def known(self) -> Known:
        terms: list[Term] = []
        filled_in: dict[str, dict[str, str]] = {}
        for name, data in self._contents("glossary"):
            rules = read_glossary(data, name, self.source_locale, self.encoding)
            if _CANDIDATES in name and name not in self.in_use.values():
                for rule in (rule for rule in rules if rule.kind == "required" and rule.translations):
                    filled_in.setdefault(term_key(rule.term), {})[rule.locale] = " / ".join(rule.translations)
            else:
                terms += rules
        cast = [one for name, data in self._contents("cast") for one in read_cast(data, name, self.encoding)]
        synopses = [read_synopsis(data, name) for name, data in self._contents("synopsis")]
        waiting = {(TERM, term_key(term)) for term in self._first_cells("glossary", "term")}
        waiting |= {(SPEAKER, name_key(name)) for name in self._first_cells("cast", "speaker")}
        return Known(terms, cast, synopses, frozenset(self._marks()), frozenset(waiting), filled_in)

    def check_writable(self) -> None:
        """Before anything is paid for."""
        try:
            for name in (RECORD, self._free_name("glossary", sorted_by_model=True)):
                disk.check_writable(self.root / name, name)
        except InputError as error:
            raise InputError(error.problem, "Make the game's folder writable.", file=error.file) from None

    def write(self, draft: Draft, locales: Sequence[str]) -> dict[str, str]:
        """The files that were written, by kind."""
        contents = {
            "glossary": sheets.glossary_csv(draft.terms, locales) if draft.terms else b"",
            "cast": sheets.cast_csv(draft.cast) if draft.cast else b"",
            "synopsis": write_synopsis(draft.synopsis).encode(),
        }
        marks, written = self._marks(), {}
        for kind, data in contents.items():
            if data:
                written[kind] = self._free_name(kind, draft.sorted_by_model)
                disk.write(self.root / written[kind], data)
        # Last, since a mark without its row means that a person has turned the row down.
        if not draft.marks <= marks:
            rows = sorted("\t".join(mark) for mark in marks | draft.marks)
            disk.write(self.root / RECORD, "\n".join((_RECORD_HEAD, *rows, "")).encode())
        return written

    def home_for(self, kind: str, written: str) -> str:
        """The file that a new one's rows belong in. Empty if it is the first of its kind."""
        others = (name for name in self._names(kind) if name != written)
        fitting = [name for name in others if _CANDIDATES in written or _CANDIDATES not in name]
        return self.in_use.get(kind) or min(fitting, key=len, default="")

    def _free_name(self, kind: str, sorted_by_model: bool) -> str:
        infix = ".draft" if sorted_by_model else _CANDIDATES
        stems = itertools.chain([kind + infix], (f"{kind}{infix}-{n}" for n in itertools.count(2)))
        taken = {path.name.casefold() for path in self.root.iterdir()}
        return next(stem + _SUFFIXES[kind] for stem in stems if stem + _SUFFIXES[kind] not in taken)

    def _names(self, kind: str) -> list[str]:
        found = (path.name for path in sorted(self.root.iterdir()) if path.is_file())
        # A draft that was renamed counts, even before cotton.toml names it.
        drafted = (
            name
            for name in found
            if name.lower() == kind + _SUFFIXES[kind]
            or (DRAFTED.fullmatch(name) and name.lower().startswith(kind))
        )
        names = dict.fromkeys([self.in_use.get(kind, ""), *drafted])
        return [name for name in names if name and name not in self.sources]

    def _contents(self, kind: str) -> Iterator[tuple[str, bytes]]:
        return ((name, disk.read(self.root / name, name)) for name in self._names(kind))

    def _first_cells(self, kind: str, label: str) -> Iterator[str]:
        """The readers pass over a row that has only its term or speaker."""
        for name, data in self._contents(kind):
            if Path(name).suffix.lower() in (".csv", ".tsv", ".xlsx"):
                records = read_records(
                    data, name, self.encoding, {label: (label,)}, lambda header: label in header.roles, ""
                )
                try:
                    yield from (header.value(row, label) for header, row in records)
                except InputError:
                    # It has been read already, so it is a sound file with other headings than a draft's.
                    continue

    def _marks(self) -> set[Mark]:
        """Without those of a part whose files are all gone: whoever deletes them wants a new draft."""
        text = decode(disk.read_if_present(self.root / RECORD, RECORD) or b"", RECORD).text
        rows = (line.rstrip("\r").split("\t") for line in text.split("\n"))
        parts = {part for kind, part in _PARTS.items() if self._names(kind)}
        return {Mark(*row) for row in rows if len(row) == len(Mark._fields) and row[0] in parts}
