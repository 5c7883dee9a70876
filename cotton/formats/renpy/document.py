"""Ren'Py's translation files (game/tl/LANGUAGE/*.rpy), which quote each source line above its translation."""

import copy
import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from operator import itemgetter
from pathlib import PurePosixPath

from cotton.entries import Entry, Existing, ReadOptions
from cotton.errors import InputError
from cotton.formats.document import Changes, Document, Texts
from cotton.formats.notices import Notice
from cotton.formats.paths import Place, spell
from cotton.formats.renpy.blocks import TranslationFile, Unit
from cotton.formats.renpy.comparison import Cue
from cotton.formats.renpy.syntax import SAY, STRING, encode
from cotton.formats.repeats import Repeat, find_repeats
from cotton.formats.structure import Structure, Values
from cotton.formats.text import Edit, insertions
from cotton.locales import closest, from_label

_LANGUAGES = {"zh-Hans": "schinese", "zh-Hant": "tchinese"}
# Ren'Py formats only dialogue. These show that the game's code formats an `old` string.
_FORMATTED = re.compile(r"%%|(?<!\d)%(?:\(\w+\))?[-+#.\d]*[A-Za-z]")


def language_name(locale: str) -> str:
    """What Ren'Py games usually call a locale, such as `german` or `schinese`."""
    plain = closest(locale, [locale.split("-")[0]]) or locale
    return _LANGUAGES.get(closest(locale, _LANGUAGES) or "") or spell(plain, "english")


class RenPy(Document):
    format = "renpy"
    markup = "renpy"
    bilingual = True
    keyed_by_text = True
    leaves_orphans = True

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(name, options)
        self.blocks = TranslationFile(self._open(data, name))
        if not self.blocks.language and re.search(r"(?m)^[^#\s]", self.blocks.file.text):
            remedy = "Choose Generate Translations in the Ren'Py launcher, and give the files in game/tl."
            raise InputError("the file has no translate blocks", remedy, file=name)
        locale = from_label(self.blocks.language, options.locale_names)
        self.locales = (locale,) if locale else ()
        self.entries = list(self._entries())
        self.entry_markup = {
            entry.key: "unformatted"
            for entry in self.entries
            if not (self.blocks.units[entry.key].id or _FORMATTED.search(entry.text))
        }
        # The keys whose lines are gone from the scripts. An export drops them.
        self._orphans: Collection[str] = ()

    def informed(
        self, cues: Mapping[str, Cue], orphans: Collection[str], notices: Sequence[Notice] = ()
    ) -> "RenPy":
        """A copy that has what the scripts tell: the live entries in their order, then the interface's."""
        placed: list[tuple[float, Entry]] = []
        # A block that the scripts say nothing of stays behind the one above it.
        above = -1
        for entry in self.entries:
            speaker, scene, note, order = cues.get(entry.key, Cue())
            if self.blocks.units[entry.key].id:
                order = above = above if order is None else order
            if entry.key not in orphans:
                told = entry.derive(speaker=speaker, scene=scene, note=note)
                placed.append((math.inf if order is None else order, told))
        informed = copy.copy(self)
        informed.entries = [entry for _, entry in sorted(placed, key=itemgetter(0))]
        informed._orphans, informed.notices, informed.reads_scripts = orphans, notices, True
        return informed

    def _entries(self) -> Iterator[Entry]:
        speaker = ""
        for key, unit in self.blocks.units.items():
            if unit.who != "extend":
                named = re.search(STRING, unit.who)
                speaker = named[0][1:-1] if named else unit.who.partition(" ")[0]
            if unit.source.strip():
                # An id is the label, a hash of the line and, for a repeated line, a number.
                scene = re.sub(r"_?[0-9a-f]{8}(?:_\d+)?$", "", unit.id)
                row = self.blocks.file.line(unit.lines[0].start)
                yield Entry(key, unit.source, row, speaker=speaker, scene=scene)

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        script = self.blocks if data is None else TranslationFile(self._open(data, name))
        lines: dict[str, Values] = {}
        for key, unit in script.units.items():
            if not (unit.id and unit.targets) or key in self._orphans:
                continue
            who = unit.who if data is None else unit.targets[0][1]["who"].strip()
            # A name in quotes is text, and a translation may choose other attributes or split a line.
            if data is not None or not re.search(STRING, who):
                lines[key] = {("speaker",): who.partition(" ")[0]}
        return Structure(lines=lines)

    def repeats(self, locale: str = "", data: bytes | None = None, name: str = "") -> list[Repeat]:
        script = self.blocks if data is None else TranslationFile(self._open(data, name))
        line, units = script.file.line, script.units.values()
        pairs = ((unit.source, unit.target, line(unit.lines[0].start)) for unit in units if not unit.id)
        blocks = (
            (unit.id, unit.target if locale else unit.source, line(unit.header.start))
            for unit in units
            if unit.id
        )
        return find_repeats(pairs, fatal=True) + find_repeats(blocks)

    def _language(self, locale: str) -> str:
        if self._holds(locale):
            return self.blocks.language
        return self.options.locale_names.get(locale) or language_name(locale)

    def _place(self, locale: str) -> Place:
        path = PurePosixPath(self.name)
        root = next((folder for folder in path.parents if folder.name == self.blocks.language), path.parent)
        game = root.parent.parent if root.parent.name == "tl" else root.parent
        return game, f"tl/{self._language(locale)}/{path.relative_to(root)}"

    def _read(self, locale: str, data: bytes | None, name: str) -> Mapping[str, Existing]:
        if data is None and not self._holds(locale):
            return {}
        script = self.blocks if data is None else TranslationFile(self._open(data, name))
        line = script.file.line
        return {
            key: Existing(unit.target, row=line(unit.lines[-1].start)) for key, unit in script.units.items()
        }

    def _write(self, texts: Texts, base: bytes | None) -> bytes:
        [(locale, changes)] = texts.items()
        source = self.blocks
        if base is None and self._holds(locale):
            base = source.file.data
        old = TranslationFile(self._open(base or b"", self.destination(locale)))
        file = old.file if base else source.file
        self._require_encodable(file, changes)
        edits = self._edits(old, changes, old.language or self._language(locale))
        if base is None:
            return file.encode(file.adopt("".join(text for _, _, text in edits).lstrip("\n")))
        return file.edit_lines((start, end, file.adopt(text)) for start, end, text in edits)

    def _edits(self, old: TranslationFile, changes: Changes, language: str) -> Iterator[Edit]:
        source = self.blocks.units
        # Ren'Py falls back only where a block is absent. The source file itself must keep them all,
        # so there an untranslated block says the source's text.
        is_source = old.file.data == self.blocks.file.data
        kept = {
            key: unit
            for key, unit in old.units.items()
            if key in source and key not in self._orphans and (is_source or changes.get(key, True))
        }
        for key, unit in old.units.items():
            text = changes.get(key, unit.target)
            if key not in kept:
                yield unit.start, unit.end, ""
            elif text is None and unit.targets and unit.target != unit.source:
                yield from self._replace(unit, source[key], unit.source, language)
            elif text and text != unit.target:
                yield from self._replace(unit, source[key], text, language)
        # An empty strings block is a syntax error.
        headers = {unit.header.start: unit.header for unit in old.units.values() if not unit.id}
        for start in headers.keys() - {unit.header.start for unit in kept.values()}:
            yield start, headers[start].end, ""
        yield from self._additions(kept, changes, language, len(old.file.text))

    def _replace(self, unit: Unit, source: Unit, text: str, language: str) -> Iterator[Edit]:
        if not unit.targets:
            yield unit.start, unit.end, _spell(source, text, language, unit.lines[0].indent or "    ")
            return
        (line, match), *others = unit.targets
        start = line.start + len(line.indent)
        yield start + match.start("what"), start + match.end("what"), encode(text, say=bool(unit.id))
        yield from ((other.start, other.end, "") for other, _ in others)

    def _additions(
        self, kept: Mapping[str, Unit], changes: Changes, language: str, end: int
    ) -> Iterator[Edit]:
        source = self.blocks.units
        new = {key: text for key in source if key not in kept and (text := changes.get(key))}
        blocks = {
            key: "\n" + _spell(source[key], text, language) for key, text in new.items() if source[key].id
        }
        ends = {key: unit.end for key, unit in kept.items() if unit.id}
        yield from insertions(
            source, ends, blocks, min((unit.start for unit in kept.values() if unit.id), default=end)
        )
        anchor = next((unit for unit in kept.values() if not unit.id), None)
        if anchor is None and len(blocks) < len(new):
            yield end, end, f"\ntranslate {language} strings:\n"
        for key, unit in source.items():
            if not unit.id and key in new:
                at, indent = (anchor.end, anchor.lines[0].indent) if anchor else (end, "    ")
                yield at, at, "\n" + _spell(unit, new[key], language, indent)
            elif not unit.id:
                anchor = kept.get(key, anchor)


def _spell(unit: Unit, text: str, language: str, indent: str = "    ") -> str:
    """The source's block or pair with a new translation."""
    literal = encode(text, say=bool(unit.id))
    lead = [line.code for line in unit.lead]
    if not unit.id:
        return "".join(f"{indent}{code}\n" for code in (*lead, unit.lines[0].code, f"new {literal}"))
    quoted = [line.code[1:].strip() for line in unit.lines if line.code.startswith("#")]
    say = next(filter(None, map(SAY.fullmatch, quoted)))
    before = [code for code in quoted[: quoted.index(say.string)] if re.match(r"voice |nvl ", code)]
    statements = [*before, say.string[: say.start("what")] + literal + say.string[say.end("what") :]]
    body = [*(f"# {code}" for code in (*before, say.string)), *statements]
    head = "".join(f"{code}\n" for code in (*lead, f"translate {language} {unit.id}:", ""))
    return head + "".join(f"{indent}{code}\n" for code in body)


parse = RenPy
