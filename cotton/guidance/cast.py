"""The cast sheet: who speaks how, and how one character addresses another."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, astuple, dataclass, replace
from pathlib import PurePath

from cotton.entries import Entry
from cotton.errors import InputError
from cotton.formats.tables.table import Row
from cotton.guidance.glossary.matching import locale_chain
from cotton.guidance.glossary.words import fold
from cotton.guidance.headers import Header, read_records

_LABELS = {
    "speaker": ("speaker", "name", "character"),
    "gender": ("gender",),
    "voice": ("voice", "tone", "style"),
    "listener": ("listener", "addressee", "addresses", "to"),
    "locale": ("locale", "language", "lang"),
    "address": ("address", "formofaddress", "formality", "honorific"),
    "note": ("note", "notes", "comment", "description"),
}
# Starts the heading of a column that the model is not sent, such as the lines that a draft cites.
FOR_PEOPLE = "draft:"
_REMEDY = (
    "Give it a `speaker` column, and any of `gender`, `voice`, `listener`, `locale`, `address` and `note`."
)


@dataclass(frozen=True, slots=True)
class CastEntry:
    """One row. An empty listener means anyone, and an empty locale every locale."""

    speaker: str
    gender: str = ""
    voice: str = ""
    listener: str = ""
    locale: str = ""
    address: str = ""
    note: str = ""


class Cast:
    def __init__(self, entries: Iterable[CastEntry]) -> None:
        # Sorted, so that moving a row neither makes a line stale nor misses the prompt cache.
        self._entries = sorted(set(entries), key=astuple)
        self._names = {_name(name) for one in self._entries for name in (one.speaker, one.listener) if name}
        self._by_locale: dict[str, dict[str, list[CastEntry]]] = {}

    def sheet(self, locale: str) -> tuple[dict[str, str], ...]:
        """What the model is told about the cast."""
        return tuple(
            {column: value for column, value in asdict(entry).items() if value and column != "locale"}
            for entries in self._speakers(locale).values()
            for entry in entries
        )

    def naming(self, entry: Entry) -> Entry:
        """The entry with its speaker as the sheet has it, where that is not the name that was derived."""
        if entry.stated and self._names:
            stated = entry.as_stated().speaker
            if _name(stated) in self._names and _name(entry.speaker) not in self._names:
                return entry.derive(speaker=stated)
        return entry

    def used_by(self, speaker: str, listener: str, locale: str) -> tuple[CastEntry, ...]:
        """The entries that bear on a line. With no listener known, any of the speaker's may."""
        speakers, heard_by = self._speakers(locale), _name(listener)
        own = speakers.get(_name(speaker), [])
        used = [entry for entry in own if not heard_by or _name(entry.listener) in ("", heard_by)]
        # Words agree with the listener's gender; how the listener talks does not matter here.
        used += [
            CastEntry(entry.speaker, entry.gender) for entry in speakers.get(heard_by, []) if entry.gender
        ]
        return tuple(dict.fromkeys(used))

    def _speakers(self, locale: str) -> dict[str, list[CastEntry]]:
        if locale not in self._by_locale:
            chain = locale_chain(locale, (entry.locale for entry in self._entries))
            speakers: dict[str, list[CastEntry]] = {}
            addressed: dict[tuple[str, str], str] = {}
            for entry in (entry for name in chain for entry in self._entries if entry.locale == name):
                pair = _name(entry.speaker), _name(entry.listener)
                # de-AT's form of address replaces de's.
                if entry.address and addressed.setdefault(pair, entry.locale) != entry.locale:
                    entry = replace(entry, address="")
                if entry.gender or entry.voice or entry.address or entry.note:
                    speakers.setdefault(pair[0], []).append(entry)
            self._by_locale[locale] = dict(sorted(speakers.items()))
        return self._by_locale[locale]


def read_cast(data: bytes, name: str, encoding: str = "utf-8-sig") -> list[CastEntry]:
    if PurePath(name).suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise InputError("unknown type of cast sheet", "Save it as CSV or XLSX.", file=name)
    records = read_records(data, name, encoding, _LABELS, _is_header, _REMEDY)
    return list(dict.fromkeys(entry for header, row in records for entry in _entries(header, row)))


def _name(name: str) -> str:
    return " ".join(fold(name).split())


def _is_header(header: Header) -> bool:
    return "speaker" in header.roles and len(header.roles) + len(header.locales) > 1


def _entries(header: Header, row: Row) -> Iterator[CastEntry]:
    values = {role: header.value(row, role) for role in _LABELS} | {"locale": header.locale(row)}
    if not values["speaker"]:
        raise header.error(row, "the row has no speaker", "Fill in the speaker on every row.")
    # A studio's own columns, such as age, are worth telling the model too.
    known = {*header.roles.values(), *header.locales.values()}
    known |= {at for at, label in enumerate(header.row.cells) if label.strip().lower().startswith(FOR_PEOPLE)}
    others = (
        f"{label.strip()}: {row.cell(column).strip()}"
        for column, label in enumerate(header.row.cells)
        if column not in known and label.strip() and row.cell(column).strip()
    )
    entry = CastEntry(**values | {"note": "; ".join(filter(None, (values["note"], *others)))})
    if entry.gender or entry.voice or entry.address or entry.note:
        yield entry
    for locale, column in header.locales.items():
        if address := row.cell(column).strip():
            yield CastEntry(entry.speaker, listener=entry.listener, locale=locale, address=address)
