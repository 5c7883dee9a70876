"""Java properties."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import javaproperties

from cotton.entries import Entry, Existing, ReadOptions
from cotton.formats.document import Changes, Document, Texts
from cotton.formats.paths import Place, locale_in_path, localized
from cotton.formats.repeats import Repeat, find_repeats
from cotton.formats.structure import Structure
from cotton.formats.text import Edit, TextFile

_END = r"(?:\r\n?|\n)"
_BREAK = rf"\\{_END}[ \t\f]*+"
_GAP = rf"(?:[ \t\f]|{_BREAK})*+"
_PAIR = re.compile(
    rf"(?P<lead>(?:{_GAP}(?:[#!][^\r\n]*+)?(?:{_END}|\Z))*+){_GAP}"
    rf"(?P<key>(?:[^\\=: \t\f\r\n]++|{_BREAK}|\\.)*+)(?P<separator>{_GAP}[=:]?{_GAP})"
    rf"(?P<value>(?:[^\\\r\n]++|{_BREAK}|\\.)*+)\\?(?:{_END}|\Z)"
)
_CONTINUATION = re.compile(rf"(\\\\)|{_BREAK}")
_ESCAPED = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t", "\f": r"\f"})


@dataclass(slots=True)
class _Pair:
    key: str
    value: str
    # The comments and blank lines above it.
    lead: str
    # The key and separator as the file spells them.
    head: str
    start: int
    value_end: int
    end: int


def _pairs(file: TextFile) -> Iterator[_Pair]:
    for match in _PAIR.finditer(file.text):
        start = match.end("lead")
        if start == len(file.text):
            return
        try:
            key, value = _unescape(match["key"]), _unescape(match["value"])
        except javaproperties.InvalidUEscapeError:
            remedy = r"Give \u four hexadecimal digits, or write a backslash as \\."
            raise file.error(start, r"a \u escape is malformed", remedy) from None
        head = file.text[start : match.start("value")] + ("" if match["separator"] else "=")
        yield _Pair(key, value, match["lead"], head, start, match.end("value"), match.end())


def _unescape(spelled: str) -> str:
    return javaproperties.unescape(_CONTINUATION.sub(r"\1", spelled)) if "\\" in spelled else spelled


def _spell(head: str, text: str, *, ascii_only: bool) -> str:
    spelled = text.translate(_ESCAPED)
    if ascii_only:
        spelled = re.sub("[^ -~]+", lambda match: javaproperties.escape(match[0]), spelled)
    swallowed = " " if head.rstrip().endswith(("=", ":")) and "\\" not in head else " =:"
    return head + ("\\" if spelled[0] in swallowed else "") + spelled


def _note(lead: str) -> str:
    """The comment directly above a pair."""
    lines = re.split(rf"{_END}[ \t]*{_END}", lead.replace("\r\n", "\n"))[-1].splitlines()
    return "\n".join(line.strip().lstrip("#!").strip() for line in lines).strip()


class Properties(Document):
    format = "properties"

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(name, options)
        self._file = self._open(data, name)
        self._pairs = list(_pairs(self._file))
        # As in Java, the last of a repeated key counts.
        self._by_key = {pair.key: pair for pair in self._pairs}
        self.source_locale = locale_in_path(name, options.locale_names)
        self.entries = [
            Entry(key, pair.value, self._file.line(pair.start), note=pair.lead and _note(pair.lead))
            for key, pair in self._by_key.items()
            if pair.value.strip()
        ]
        # MessageFormat reads an apostrophe as a quote, whether or not the source happens to have one.
        if any(re.search(r"(?<!\{)\{\d+[,}]", entry.text) for entry in self.entries):
            self.markup = "java"

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        pairs = self._pairs if data is None else _pairs(self._open(data, name))
        blank = {key for key, pair in self._by_key.items() if not pair.value.strip()}
        return Structure({(pair.key,): "a value" for pair in pairs if pair.key in blank})

    def repeats(self, locale: str = "", data: bytes | None = None, name: str = "") -> list[Repeat]:
        file = self._open(data or b"", name) if locale else self._file
        pairs = _pairs(file) if locale else self._pairs
        return find_repeats((pair.key, pair.value, file.line(pair.start)) for pair in pairs)

    def _place(self, locale: str) -> Place:
        names = self.options.locale_names
        return localized(self.name, locale, names, "{stem}_{locale}{suffix}", underscore=True)

    def _read(self, locale: str, data: bytes | None, name: str) -> Mapping[str, Existing]:
        file = self._open(data or b"", name)
        return {pair.key: Existing(pair.value, row=file.line(pair.start)) for pair in _pairs(file)}

    def _write(self, texts: Texts, base: bytes | None) -> bytes:
        [(locale, changes)] = texts.items()
        if base is None:
            changes = {entry.key: changes.get(entry.key) for entry in self.entries}
        file = self._open(base, self.destination(locale)) if base else self._file
        return file.edit_lines(self._edits(file, list(_pairs(file)) if base else self._pairs, changes))

    def _edits(self, file: TextFile, pairs: list[_Pair], changes: Changes) -> Iterator[Edit]:
        # A file that spells everything in \u escapes is meant for a loader that reads Latin-1.
        escaped = file.text.isascii() and re.search(r"\\u(?!00[0-7])", file.text)
        ascii_only = bool(escaped) or file.encoding != "utf-8"
        present = {pair.key: pair for pair in pairs}
        for pair in pairs:
            text = changes.get(pair.key, pair.value)
            if text is None or pair.key not in self._by_key:
                yield pair.start, pair.end, ""
            elif text != pair.value and pair is present[pair.key]:
                yield pair.start, pair.value_end, _spell(pair.head, text, ascii_only=ascii_only)
        at = 0
        for key, pair in self._by_key.items():
            if key in present:
                at = present[key].end
                continue
            # An earlier export left the pair's comment in place.
            if pair.lead and file.text.startswith(pair.lead, at):
                at += len(pair.lead)
            if text := changes.get(key):
                yield at, at, _spell(pair.head, text, ascii_only=ascii_only) + file.newline
            elif not pair.value.strip():
                yield at, at, file.adopt(self._file.text[pair.start : pair.value_end]) + file.newline


parse = Properties
