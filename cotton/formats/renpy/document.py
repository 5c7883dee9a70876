"""Ren'Py's translation files (game/tl/LANGUAGE/*.rpy), which quote each source line above its translation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from cotton.entries import Entry, Existing, ReadOptions
from cotton.errors import InputError
from cotton.formats.document import Changes, Document, Keys, Texts
from cotton.formats.paths import Place, spell
from cotton.formats.repeats import Repeat, find_repeats
from cotton.formats.structure import Structure, Values
from cotton.formats.text import Edit, TextFile, insertions
from cotton.locales import closest, from_label

_STRING = r"""(?:"(?:[^"\\]++|\\[\s\S])*+"|'(?:[^'\\]++|\\[\s\S])*+')"""
# A logical line: a string may run over several lines of the file.
_LINE = re.compile(rf"""([ \t]*+)((?:[^"'#\n]++|{_STRING})*+(?:#.*)?)(?:\n|\Z)""")
_HEADER = re.compile(r"translate\s+(\w+)\s+([\w.]+)\s*:\s*(?:#.*)?")
# A speaker may be an expression, such as `crew[0]` or `_("Guard")`.
_WHO = rf"""(?:[\w.@ -]++|[(\[](?:[^()\[\]"']++|{_STRING})*+[)\]])*+"""
_SAY = re.compile(
    r"(?!(?:voice|play|queue|show|scene|hide|call|old|new|if|elif)\s)"
    rf"(?P<who>{_STRING}\s*+(?=[\"'])|{_WHO})(?P<what>{_STRING})"
    r"\s*+(?:(?:[(#]|with\b|nointeract\b|id\b).*)?"
)
_PAIRED = re.compile(rf"(?:old|new)\s*+(?P<what>{_STRING})\s*+(?:#.*)?")
_SAY_ESCAPES = {"n": "\n", "{": "{{", "[": "[[", "%": "%%"}
_PYTHON_ESCAPES = dict(zip("abfnrtv\\\"'", "\a\b\f\n\r\t\v\\\"'", strict=True))
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[\s\S])")
_LANGUAGES = {"zh-Hans": "schinese", "zh-Hant": "tchinese"}


@dataclass(slots=True)
class _Line:
    indent: str
    code: str
    start: int
    end: int


@dataclass(slots=True)
class _Unit:
    """A block of dialogue, or an `old` and `new` pair, with the comments above it."""

    header: _Line
    # Empty for a pair.
    id: str
    source: str
    who: str
    lead: list[_Line]
    lines: list[_Line]
    # The lines that hold the translation, each with its match.
    targets: list[tuple[_Line, re.Match[str]]] = field(default_factory=list)

    @property
    def start(self) -> int:
        return (self.lead or [self.header if self.id else self.lines[0]])[0].start

    @property
    def end(self) -> int:
        return self.lines[-1].end

    @property
    def target(self) -> str:
        return " ".join(_decode(match["what"], say=bool(self.id)) for _, match in self.targets)


def _decode(literal: str, *, say: bool) -> str:
    def unescape(match: re.Match[str]) -> str:
        if len(match[1]) > 1:
            return chr(int(match[1][1:], 16))
        return _SAY_ESCAPES.get(match[1], match[1]) if say else _PYTHON_ESCAPES.get(match[1], match[0])

    return _ESCAPE.sub(unescape, re.sub(r"[ \r\n]+", " ", literal[1:-1]) if say else literal[1:-1])


def _encode(text: str, *, say: bool) -> str:
    text = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    text = re.sub(r"[\x00-\x1f]", lambda match: f"\\u{ord(match[0]):04x}", text)
    # In dialogue, a run of spaces counts as one.
    return '"' + (re.sub("(?<= ) ", r"\\ ", text) if say else text) + '"'


def _lines(file: TextFile) -> Iterator[_Line]:
    file.require_line_feeds()
    at = 0
    while at < len(file.text):
        match = _LINE.match(file.text, at)
        if not match:
            raise file.error(at, "a string is not closed", 'Close it, and write \\" for a quote inside it.')
        if code := match[2].rstrip():
            yield _Line(match[1], code, at, match.end())
        at = match.end()


class _Script:
    def __init__(self, file: TextFile) -> None:
        self.file = file
        self.language = ""
        self.units: dict[str, _Unit] = {}
        keys = Keys()
        for lead, header, body in self._blocks():
            if match := _HEADER.fullmatch(header.code):
                self.language = self.language or match[1]
                units = self._pairs(header, body) if match[2] == "strings" else []
                if match[2] not in ("strings", "python"):
                    units = [self._dialogue(match[2], lead, header, body)]
                self.units |= {keys.unique(unit.id or unit.source): unit for unit in units}

    def _blocks(self) -> list[tuple[list[_Line], _Line, list[_Line]]]:
        """Each top-level statement, with the comment above it and the lines below."""
        blocks: list[tuple[list[_Line], _Line, list[_Line]]] = []
        lead: list[_Line] = []
        for line in _lines(self.file):
            if line.indent and blocks:
                blocks[-1][2].extend([*lead, line])
                lead = []
            elif line.code.startswith("#"):
                lead.append(line)
            else:
                blocks.append(([above for above in lead if above.end == line.start], line, []))
                lead = []
        return blocks

    def _dialogue(self, id: str, lead: list[_Line], header: _Line, body: list[_Line]) -> _Unit:
        quoted = (_SAY.fullmatch(line.code[1:].strip()) for line in body if line.code.startswith("#"))
        source = next(filter(None, quoted), None)
        targets = [(line, match) for line in body if (match := _SAY.fullmatch(line.code))]
        for line in () if targets else body:
            if re.match(r'[\w ]*".*".*"', line.code) and not line.code.startswith(("voice", "show", "play")):
                raise self.file.error(line.start, "a string has an unescaped quote", 'Write it as \\".')
        who, what = (source["who"].strip(), _decode(source["what"], say=True)) if source else ("", "")
        return _Unit(header, id, what, who, lead, body or [header], targets)

    def _pairs(self, header: _Line, body: list[_Line]) -> list[_Unit]:
        units: list[_Unit] = []
        lead: list[_Line] = []
        for line in body:
            if line.code.startswith("#"):
                lead.append(line)
                continue
            match = _PAIRED.fullmatch(line.code)
            awaited = "new" if units and not units[-1].targets else "old"
            if not match or not line.code.startswith(awaited):
                remedy = 'Follow each old "..." with one new "...", and write \\" for a quote inside.'
                raise self.file.error(line.start, f"expected {awaited} and one string", remedy)
            if awaited == "old":
                units.append(_Unit(header, "", _decode(match["what"], say=False), "", lead, [line]))
            else:
                units[-1].lines.append(line)
                units[-1].targets.append((line, match))
            lead = []
        return units


class RenPy(Document):
    format = "renpy"
    markup = "renpy"
    bilingual = True
    keyed_by_text = True

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(name, options)
        self._source = _Script(self._open(data, name))
        if not self._source.language and re.search(r"(?m)^[^#\s]", self._source.file.text):
            remedy = "Choose Generate Translations in the Ren'Py launcher, and give the files in game/tl."
            raise InputError("the file has no translate blocks", remedy, file=name)
        locale = from_label(self._source.language, options.locale_names)
        self.locales = (locale,) if locale else ()
        self.entries = list(self._entries())

    def _entries(self) -> Iterator[Entry]:
        speaker = ""
        for key, unit in self._source.units.items():
            if unit.who != "extend":
                named = re.search(_STRING, unit.who)
                speaker = named[0][1:-1] if named else unit.who.partition(" ")[0]
            if unit.source.strip():
                # An id is the label, a hash of the line and, for a repeated line, a number.
                scene = re.sub(r"_?[0-9a-f]{8}(?:_\d+)?$", "", unit.id)
                row = self._source.file.line(unit.lines[0].start)
                yield Entry(key, unit.source, row, speaker=speaker, scene=scene)

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        script = self._source if data is None else _Script(self._open(data, name))
        lines: dict[str, Values] = {}
        for key, unit in script.units.items():
            if not (unit.id and unit.targets):
                continue
            who = unit.who if data is None else unit.targets[0][1]["who"].strip()
            # A name in quotes is text, and a translation may choose other attributes or split a line.
            if data is not None or not re.search(_STRING, who):
                lines[key] = {("speaker",): who.partition(" ")[0]}
        return Structure(lines=lines)

    def repeats(self, locale: str = "", data: bytes | None = None, name: str = "") -> list[Repeat]:
        script = self._source if data is None else _Script(self._open(data, name))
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
            return self._source.language
        usual = _LANGUAGES.get(closest(locale, _LANGUAGES) or "")
        plain = closest(locale, [locale.split("-")[0]]) or locale
        return self.options.locale_names.get(locale) or usual or spell(plain, "english")

    def _place(self, locale: str) -> Place:
        path = PurePosixPath(self.name)
        root = next((folder for folder in path.parents if folder.name == self._source.language), path.parent)
        game = root.parent.parent if root.parent.name == "tl" else root.parent
        return game, f"tl/{self._language(locale)}/{path.relative_to(root)}"

    def _read(self, locale: str, data: bytes | None, name: str) -> Mapping[str, Existing]:
        if data is None and not self._holds(locale):
            return {}
        script = self._source if data is None else _Script(self._open(data, name))
        line = script.file.line
        return {
            key: Existing(unit.target, row=line(unit.lines[-1].start)) for key, unit in script.units.items()
        }

    def _write(self, texts: Texts, base: bytes | None) -> bytes:
        [(locale, changes)] = texts.items()
        source = self._source
        if base is None and self._holds(locale):
            base = source.file.data
        old = _Script(self._open(base or b"", self.destination(locale)))
        file = old.file if base else source.file
        self._require_encodable(file, changes)
        edits = self._edits(old, changes, old.language or self._language(locale))
        if base is None:
            return file.encode(file.adopt("".join(text for _, _, text in edits).lstrip("\n")))
        return file.edit_lines((start, end, file.adopt(text)) for start, end, text in edits)

    def _edits(self, old: _Script, changes: Changes, language: str) -> Iterator[Edit]:
        source = self._source.units
        # Ren'Py falls back only where a block is absent. The source file itself must keep them all,
        # so there an untranslated block says the source's text.
        is_source = old.file.data == self._source.file.data
        kept = {
            key: unit
            for key, unit in old.units.items()
            if key in source and (is_source or changes.get(key, True))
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

    def _replace(self, unit: _Unit, source: _Unit, text: str, language: str) -> Iterator[Edit]:
        if not unit.targets:
            yield unit.start, unit.end, _spell(source, text, language, unit.lines[0].indent or "    ")
            return
        (line, match), *others = unit.targets
        start = line.start + len(line.indent)
        yield start + match.start("what"), start + match.end("what"), _encode(text, say=bool(unit.id))
        yield from ((other.start, other.end, "") for other, _ in others)

    def _additions(
        self, kept: Mapping[str, _Unit], changes: Changes, language: str, end: int
    ) -> Iterator[Edit]:
        source = self._source.units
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


def _spell(unit: _Unit, text: str, language: str, indent: str = "    ") -> str:
    """The source's block or pair with a new translation."""
    literal = _encode(text, say=bool(unit.id))
    lead = [line.code for line in unit.lead]
    if not unit.id:
        return "".join(f"{indent}{code}\n" for code in (*lead, unit.lines[0].code, f"new {literal}"))
    quoted = [line.code[1:].strip() for line in unit.lines if line.code.startswith("#")]
    say = next(filter(None, map(_SAY.fullmatch, quoted)))
    before = [code for code in quoted[: quoted.index(say.string)] if re.match(r"voice |nvl ", code)]
    statements = [*before, say.string[: say.start("what")] + literal + say.string[say.end("what") :]]
    body = [*(f"# {code}" for code in (*before, say.string)), *statements]
    head = "".join(f"{code}\n" for code in (*lead, f"translate {language} {unit.id}:", ""))
    return head + "".join(f"{indent}{code}\n" for code in body)


parse = RenPy
