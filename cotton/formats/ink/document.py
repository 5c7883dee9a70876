"""An Ink file. Its export is the source with other text."""

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import NamedTuple

from cotton.digests import digest
from cotton.entries import Entry, Existing, ReadOptions
from cotton.formats.document import Changes, Keys, Texts
from cotton.formats.ink.escaping import as_read, escaped
from cotton.formats.ink.script import COMMAND, TOP, Script, TextSlot
from cotton.formats.ink.speakers import split_speaker, without_name
from cotton.formats.legend import DocumentWithLegend, Legend, Spot
from cotton.formats.paths import Place, locale_in_path, spell
from cotton.formats.structure import Structure, Values
from cotton.formats.text import Edit, splice
from cotton.ink.faults import faults


class _Line(NamedTuple):
    slot: TextSlot
    key: str
    speaker: str
    # The speaker's name and colon, which stay as they are.
    prefix: str
    text: str

    @property
    def spot(self) -> Spot:
        return Spot(self.slot.marker, self.key, self.text)

    def accepts(self, translation: str) -> bool:
        return not any(fault.fatal for fault in faults(self.text, translation))


class Ink(DocumentWithLegend):
    format = "ink"
    markup = "ink"
    # Lines have no ids, and their positions shift.
    keyed_by_text = True
    # A file of variables or INCLUDEs alone is needed to compile the copy.
    may_be_empty = True

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(name, options)
        self.script = script = self._parse(data, name)
        self._passages = {name: list(self._lines(name, one.slots)) for name, one in script.passages.items()}
        self._by_key = {line.key: line for lines in self._passages.values() for line in lines}
        self._folders = [part for part in PurePosixPath(name).parent.parts if part not in ("..", "/")]
        self._label, self.source_locale = self._language_folder()
        self.entries = [
            Entry(
                line.key,
                line.text,
                script.file.line(line.slot.start),
                speaker=line.speaker,
                scene=PurePosixPath(name).stem if passage == TOP else passage.partition(".")[0],
            ).derive(note=_note(line.slot))
            for passage, lines in self._passages.items()
            for line in lines
        ]
        left = {"quoted strings in logic": script.strings, ">>> commands": script.commands}
        self.text_left = {kind: count for kind, count in left.items() if count}

    @property
    def kept_names(self) -> set[str]:
        return {line.speaker for line in self._by_key.values() if line.prefix and line.speaker}

    def _parse(self, data: bytes, name: str) -> Script:
        return Script(self._open(data, name), narrates=COMMAND in self.options.text_fields)

    def _lines(self, passage: str, slots: Sequence[TextSlot]) -> Iterator[_Line]:
        keys = Keys()
        for slot in slots:
            name, start = split_speaker(slot.text)
            if name and any(fnmatchcase(name, pattern) for pattern in self.options.text_fields):
                start = 0
            key = keys.unique(f"{passage}.{digest(slot.text)[:8]}")
            yield _Line(slot, key, name or slot.tagged_speaker, slot.text[:start], slot.text[start:])

    def _language_folder(self) -> tuple[int | None, str | None]:
        """Only a folder can carry the locale, since an INCLUDE names a file."""
        language = (self.options.source_locale or "en").split("-")[0]
        for index, folder in enumerate(self._folders):
            locale = locale_in_path(f"{folder}/_", self.options.locale_names)
            if locale and locale.split("-")[0] == language:
                return index, locale
        return None, None

    def _place(self, locale: str) -> Place:
        """The folders stay, so that every INCLUDE finds its file."""
        at, parts = self._label, [*self._folders, PurePosixPath(self.name).name]
        label = self.options.locale_names.get(locale) or spell(locale, "" if at is None else parts[at])
        if at is None:
            return PurePosixPath(), "/".join([label, *parts])
        return PurePosixPath(self.name).parents[len(parts) - at - 1], "/".join([label, *parts[at + 1 :]])

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        if data is None:
            lines = {key: _of_line(line.prefix, line.text) for key, line in self._by_key.items()}
            return Structure(_code(self.script), lines)
        theirs = self._parse(data, name)
        found = Structure(_code(theirs))
        for key, slot, text in self._translations(theirs, self.legends.get(locales[0], Legend())):
            if line := self._by_key.get(key):
                prefix = line.prefix and slot.text.removesuffix(without_name(slot.text))
                found.lines[key] = _of_line(prefix, line.text if line.accepts(text) else text)
        return found

    def left_behind(self, data: bytes, name: str, legend: Legend) -> Mapping[str, Existing]:
        return Ink(b"", name, self.options)._existing(data, name, legend)

    def _read(self, locale: str, data: bytes | None, name: str) -> Mapping[str, Existing]:
        return self._existing(data or b"", name, self.legends.get(locale, Legend()))

    def _existing(self, data: bytes, name: str, legend: Legend) -> dict[str, Existing]:
        theirs = self._parse(data, name)
        found = self._translations(theirs, legend)
        return {key: Existing(text, row=theirs.file.line(slot.start)) for key, slot, text in found}

    def _translations(self, theirs: Script, legend: Legend) -> Iterator[tuple[str, TextSlot, str]]:
        for name, passage in theirs.passages.items():
            source = tuple(line.spot for line in self._passages.get(name, ()))
            spots = legend.identify(name, [(slot.marker, slot.text) for slot in passage.slots], source)
            for index, slot in enumerate(passage.slots):
                if (spot := spots.get(index)) is None:
                    yield f"{name}.unplaced-{digest(slot.text)[:8]}", slot, slot.text
                elif spot.written != digest(slot.text):
                    yield spot.key, slot, without_name(slot.text) if _had_name(spot) else slot.text
                elif spot.translated:
                    yield spot.key, slot, spot.unwrapped or slot.text

    def _write(self, texts: Texts, base: bytes | None) -> bytes:
        [(locale, changes)] = texts.items()
        file, legend = self.script.file, self.legends.setdefault(locale, Legend())
        if base:
            kept = self._existing(base, self.destination(locale), legend)
            changes = {key: old.text for key, old in kept.items()} | dict(changes)
        self._require_encodable(file, changes)
        edits: list[Edit] = []
        for name, lines in self._passages.items():
            if lines:
                legend.add(name, tuple(_fill(lines, changes, edits)))
        return file.encode(splice(file.text, edits))


def _fill(lines: Sequence[_Line], changes: Changes, edits: list[Edit]) -> Iterator[Spot]:
    """Adds a passage's edits, and yields what each place then holds."""
    for line in lines:
        slot, text = line.slot, changes.get(line.key)
        written = slot.text
        # One line that does not fit its source's logic must not stop the whole story from compiling.
        # The legend keeps its text, and `structure` reports it.
        if text and text != line.text and line.accepts(text):
            spelled = line.prefix + escaped(text, slot, after_speaker=bool(line.prefix))
            edits.append((slot.start, slot.end, spelled + slot.comments))
            written = as_read(spelled)
        unwrapped = text if text and text != written else ""
        yield line.spot._replace(written=digest(written), translated=bool(text), unwrapped=unwrapped)


def _had_name(spot: Spot) -> bool:
    """A key is made from the whole text, and the legend's source is without a name that stays."""
    return digest(spot.source)[:8] not in spot.key


def _note(slot: TextSlot) -> str:
    notes = {
        "A choice that the player picks.": slot.choice,
        "Glued to the text before it, whose sentence it may continue.": "<>" in slot.before,
        "Glued to the text after it, where its sentence may go on.": "<>" in slot.after,
    }
    return " ".join(note for note, applies in notes.items() if applies)


def _of_line(prefix: str, logic: str) -> Values:
    return {("speaker",): prefix.strip(), ("logic",): logic}


def _code(script: Script) -> Values:
    values: Values = {("knots and stitches",): " ".join(script.passages)}
    for name, passage in script.passages.items():
        values[name, "length"] = f"{len(passage.slots)} texts and {len(passage.code)} pieces of code"
        values |= {(name, number): code for number, code in enumerate(passage.code, 1)}
    return values


parse = Ink
