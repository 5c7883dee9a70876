"""The blocks of dialogue and the `old` and `new` pairs of one file in game/tl."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from cotton.formats.document import Keys
from cotton.formats.renpy.syntax import SAY, STRING, decode
from cotton.formats.text import TextFile

# A logical line: a string may run over several lines of the file.
_LINE = re.compile(rf"""([ \t]*+)((?:[^"'#\n]++|{STRING})*+(?:#.*)?)(?:\n|\Z)""")
_HEADER = re.compile(r"translate\s+(\w+)\s+([\w.]+)\s*:\s*(?:#.*)?")
_PAIRED = re.compile(rf"(?:old|new)\s*+(?P<what>{STRING})\s*+(?:#.*)?")


@dataclass(slots=True)
class CodeLine:
    indent: str
    code: str
    start: int
    end: int


@dataclass(slots=True)
class Unit:
    """A block of dialogue, or an `old` and `new` pair, with the comments above it."""

    header: CodeLine
    # Empty for a pair.
    id: str
    source: str
    who: str
    lead: list[CodeLine]
    lines: list[CodeLine]
    # The lines that hold the translation, each with its match.
    targets: list[tuple[CodeLine, re.Match[str]]] = field(default_factory=list)

    @property
    def start(self) -> int:
        return (self.lead or [self.header if self.id else self.lines[0]])[0].start

    @property
    def end(self) -> int:
        return self.lines[-1].end

    @property
    def target(self) -> str:
        return " ".join(decode(match["what"], say=bool(self.id)) for _, match in self.targets)


def _lines(file: TextFile) -> Iterator[CodeLine]:
    file.require_line_feeds()
    at = 0
    while at < len(file.text):
        match = _LINE.match(file.text, at)
        if not match:
            raise file.error(at, "a string is not closed", 'Close it, and write \\" for a quote inside it.')
        if code := match[2].rstrip():
            yield CodeLine(match[1], code, at, match.end())
        at = match.end()


class TranslationFile:
    def __init__(self, file: TextFile) -> None:
        self.file = file
        self.language = ""
        self.units: dict[str, Unit] = {}
        keys = Keys()
        for lead, header, body in self._blocks():
            if match := _HEADER.fullmatch(header.code):
                self.language = self.language or match[1]
                units = self._pairs(header, body) if match[2] == "strings" else []
                if match[2] not in ("strings", "python"):
                    units = [self._dialogue(match[2], lead, header, body)]
                self.units |= {keys.unique(unit.id or unit.source): unit for unit in units}

    def _blocks(self) -> list[tuple[list[CodeLine], CodeLine, list[CodeLine]]]:
        """Each top-level statement, with the comment above it and the lines below."""
        blocks: list[tuple[list[CodeLine], CodeLine, list[CodeLine]]] = []
        lead: list[CodeLine] = []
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

    def _dialogue(self, id: str, lead: list[CodeLine], header: CodeLine, body: list[CodeLine]) -> Unit:
        quoted = (SAY.fullmatch(line.code[1:].strip()) for line in body if line.code.startswith("#"))
        source = next(filter(None, quoted), None)
        targets = [(line, match) for line in body if (match := SAY.fullmatch(line.code))]
        for line in () if targets else body:
            if re.match(r'[\w ]*".*".*"', line.code) and not line.code.startswith(("voice", "show", "play")):
                raise self.file.error(line.start, "a string has an unescaped quote", 'Write it as \\".')
        who, what = (source["who"].strip(), decode(source["what"], say=True)) if source else ("", "")
        return Unit(header, id, what, who, lead, body or [header], targets)

    def _pairs(self, header: CodeLine, body: list[CodeLine]) -> list[Unit]:
        units: list[Unit] = []
        lead: list[CodeLine] = []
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
                units.append(Unit(header, "", decode(match["what"], say=False), "", lead, [line]))
            else:
                units[-1].lines.append(line)
                units[-1].targets.append((line, match))
            lead = []
        return units
