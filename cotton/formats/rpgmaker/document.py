"""A file of RPG Maker's data folder. Its export is the source with other text."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from cotton.digests import digest
from cotton.entries import Entry, Existing, ReadOptions
from cotton.formats.document import Changes, Keys, Texts
from cotton.formats.json.syntax import Node
from cotton.formats.legend import DocumentWithLegend, Legend, Spot, Version
from cotton.formats.paths import Place, locale_in_path, localized
from cotton.formats.rpgmaker import kind_of, plugins
from cotton.formats.rpgmaker.contents import Contents
from cotton.formats.rpgmaker.database import Field
from cotton.formats.rpgmaker.events import CommandSlot, Page
from cotton.formats.rpgmaker.tree import end
from cotton.formats.rpgmaker.wrapping import DEFAULT_COLUMNS, wrap
from cotton.formats.structure import Structure
from cotton.formats.text import Edit, splice

_NOTES = {
    "speaker": "The speaker's name, shown above a message.",
    "choice": "A choice that the player picks.",
    "scroll": "Scrolling text.",
    "rename": "A character's new name.",
    "nickname": "A character's new title.",
    "profile": "A character's new profile, in a window of two rows.",
    "compared": "The game compares a character's name with this. Translate it exactly as that name.",
}
# The rows that the engine has room for. It pages messages and scrolls scrolling text.
_ROOM = {"speaker": 1, "choice": 1, "rename": 1, "nickname": 1, "compared": 1, "profile": 2}


class RpgMaker(DocumentWithLegend):
    format = "rpgmaker"
    markup = "rpgmaker"
    may_be_empty = True

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(name, options)
        self._kind = kind_of(name)
        self._source = source = Contents(self._open(data, name), self._kind)
        # Commands have no ids, and their positions shift, so a line's key is made from its text.
        self._spots = {page.key: _spots(page) for page in source.pages}
        self.keyed_by_text = bool(source.pages)
        self.brings_folder = self._kind == "System" and PurePosixPath(name).parent.name.lower() == "data"
        self.source_locale = locale_in_path(name, options.locale_names)
        self.entries = [entry for entry in self._entries() if entry.text.strip()]
        self.text_left = plugins.count_left(source.root, source.pages) if self._kind else {"backup files": 1}

    def _entries(self) -> Iterator[Entry]:
        line = self._source.file.line
        for key, string, scene, note in self._source.fields:
            yield Entry(key, string.text or "", line(string.start), scene=scene).derive(note=note)
        for page in self._source.pages:
            for slot, spot in zip(page.slots, self._spots[page.key], strict=True):
                if slot.strings:
                    yield Entry(
                        spot.key,
                        spot.source,
                        line(slot.strings[0].start),
                        speaker=slot.speaker,
                        scene=page.scene,
                        max_lines=_room(slot.kind, spot.source),
                    ).derive(note=_NOTES.get(slot.kind, ""))

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        return (self._source if data is None else self._parse(data, name)).structure

    def left_behind(self, data: bytes, name: str, legend: Legend) -> Mapping[str, Existing]:
        return dict(_translations(Contents(self._open(data, name), kind_of(name)), legend, {}))

    def _place(self, locale: str) -> Place:
        path, names = PurePosixPath(self.name), self.options.locale_names
        if path.parent.name.lower() == "data" and not locale_in_path(self.name, names):
            return path.parent.parent, f"{names.get(locale, locale)}/{path.parent.name}/{path.name}"
        return localized(self.name, locale, names, "{locale}/{stem}{suffix}")

    def _parse(self, data: bytes, name: str) -> Contents:
        return Contents(self._open(data, name), self._kind)

    def _read(self, locale: str, data: bytes | None, name: str) -> Mapping[str, Existing]:
        legend = self.legends.get(locale, Legend())
        return dict(_translations(self._parse(data or b"", name), legend, self._spots))

    def _write(self, texts: Texts, base: bytes | None) -> bytes:
        [(locale, changes)] = texts.items()
        source, legend = self._source, self.legends.setdefault(locale, Legend())
        edits: list[Edit] = []
        if base:
            theirs = self._parse(base, self.destination(locale))
            kept = {key: old.text for key, old in _translations(theirs, legend, self._spots)}
            changes = {**kept, **changes}
            if theirs.locale.text and source.locale.text:
                edits += _replace([source.locale], theirs.locale.text)
        self._require_encodable(source.file, changes)
        for one in source.fields:
            if (text := changes.get(one.key)) and (one.string.text or "").strip():
                edits += _replace([one.string], self._fitted(one, text, legend))
        for page in source.pages:
            if page.slots:
                legend.add(page.key, tuple(self._fill(page, changes, edits)))
        return source.file.encode(splice(source.file.text, edits))

    def _fitted(self, field: Field, text: str, legend: Legend) -> str:
        """A source that is too wide itself shows that a plugin wraps the text."""
        columns, source = (self.options.message_columns or DEFAULT_COLUMNS)[0], field.string.text or ""
        if not field.has_rows or wrap(source, columns) != source.split("\n"):
            return text
        written = "\n".join(wrap(text, columns))
        if written != text:
            legend.add(field.key, (Spot("field", field.key, source, digest(written), True, text),))
        return written

    def _fill(self, page: Page, changes: Changes, edits: list[Edit]) -> Iterator[Spot]:
        """Adds the page's edits, and yields what each place then holds."""
        plain, beside_face = self.options.message_columns or DEFAULT_COLUMNS
        for slot, spot in zip(page.slots, self._spots[page.key], strict=True):
            text = changes.get(spot.key) if spot.source.strip() else None
            written = text or spot.source
            if written != spot.source and slot.rows:
                rows = wrap(written, beside_face if slot.face else plain)
                written = "\n".join(rows)
                edits.append(_replace_rows(slot, rows))
            elif written != spot.source:
                edits += _replace([*slot.strings, *slot.labels], written)
            unwrapped = text if text and text != written else ""
            yield spot._replace(written=digest(written), translated=bool(text), unwrapped=unwrapped)


def _spots(page: Page) -> Version:
    keys, spots = Keys(), list[Spot]()
    # Equal texts are numbered from the page's end, so that a new one changes no key after it.
    for index, slot in reversed(list(enumerate(page.slots))):
        # A name box goes by its message, since one name stands above many.
        text = page.slots[index + 1].text if slot.kind == "speaker" else slot.text
        spots.append(Spot(slot.shape, keys.unique(f"{page.key}.{slot.kind}.{digest(text)[:8]}"), slot.text))
    return tuple(reversed(spots))


def _room(kind: str, text: str) -> int | None:
    return max(_ROOM[kind], text.count("\n") + 1) if kind in _ROOM else None


def _translations(
    theirs: Contents, legend: Legend, source: Mapping[str, Version]
) -> Iterator[tuple[str, Existing]]:
    line = theirs.file.line
    for one in theirs.fields:
        text = one.string.text or ""
        wrapped = {spot.written: spot.unwrapped for (spot,) in legend.passages.get(one.key, ())}
        yield one.key, Existing(wrapped.get(digest(text), text), row=line(one.string.start))
    for page in theirs.pages:
        found = [(slot.shape, slot.text) for slot in page.slots]
        spots = legend.identify(page.key, found, source.get(page.key, ()))
        for index, slot in enumerate(page.slots):
            spot, text = spots.get(index), slot.text
            if spot and spot.written == digest(text):
                text = (spot.unwrapped or text) if spot.translated else ""
            if text.strip():
                key = spot.key if spot else f"{page.key}.{slot.kind}.unplaced-{digest(text)[:8]}"
                yield key, Existing(text, row=line(slot.strings[0].start))


def _replace(strings: Sequence[Node], text: str) -> list[Edit]:
    return [(one.start, end(one), _spell(text)) for one in strings if one.text != text]


def _replace_rows(slot: CommandSlot, rows: Sequence[str]) -> Edit:
    """Each row is a copy of the source's first row command."""
    model, string = slot.rows[0], slot.strings[0]
    before, after = model.spelled[: string.start - model.start], model.spelled[end(string) - model.start :]
    return (
        model.start,
        end(slot.rows[-1]),
        f",{model.lead}".join(before + _spell(row) + after for row in rows),
    )


def _spell(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


parse = RpgMaker
