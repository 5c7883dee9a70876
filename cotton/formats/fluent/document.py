"""Fluent. A message's value and each of its attributes is an entry, in Fluent's own syntax."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from fluent.syntax import FluentParser, ast

from cotton.entries import Entry, Existing, ReadOptions
from cotton.errors import InputError
from cotton.formats.document import Changes, Document, Texts
from cotton.formats.limits import MAX_TEXT
from cotton.formats.paths import locale_in_path
from cotton.formats.repeats import Repeat, find_repeats
from cotton.formats.structure import Structure
from cotton.formats.text import Edit, TextFile, insertions

_ID = r"-?[a-zA-Z][a-zA-Z0-9_-]*+"
# Comment lines, then a message up to the next comment or message.
_BLOCK = re.compile(
    rf"^(?P<comment>(?:#(?: .*|\r)?\n)*+)(?P<body>(?P<id>{_ID}) *=(?P<rest>.*(?:\n(?!#|{_ID} *=).*)*+))"
    r"|^(?:#(?: .*|\r)?\n)++|^(?P<other>.+)",
    re.MULTILINE,
)
_REFERENCE = re.compile(rf"\{{\s*+({_ID})")
_COMMENT = re.compile(r"#{1,3}(?: (.*))?")
# With its attributes and indentation.
_MAX_MESSAGE = 5 * MAX_TEXT
_REMEDY = 'Correct the Fluent syntax; a literal brace is written {"{"}.'


@dataclass(slots=True)
class _Part:
    """A value or an attribute, as `head` (up to its equals sign) and `tail`."""

    head: str
    tail: str
    line: int

    @property
    def text(self) -> str:
        first, _, rest = self.tail.replace("\r\n", "\n").partition("\n")
        lines = rest.split("\n") if rest else []
        indent = min((len(line) - len(line.lstrip(" ")) for line in lines if line.strip(" ")), default=0)
        return "\n".join([first.lstrip(" "), *(line[indent:] for line in lines)]).lstrip("\n")


@dataclass(slots=True)
class _Message:
    id: str
    comment: str
    group: str
    # By entry key: `id` and `id.attribute`.
    parts: dict[str, _Part]
    start: int
    end: int
    ending: str

    def is_private(self, key: str) -> bool:
        """A term's attributes are grammar for selectors, such as a gender, and no player reads them."""
        return self.id.startswith("-") and key != self.id


def _messages(file: TextFile) -> Iterator[_Message]:
    file.require_line_feeds()
    group = ""
    for block in _BLOCK.finditer(file.text):
        if block["body"]:
            body = block["body"].rstrip(" \r\n")
            start = block.start("body")
            end = file.text.find("\n", start + len(body)) + 1 or len(file.text)
            ending = file.text[start + len(body) : end]
            parts = _parts(file, block["id"], body, start)
            yield _Message(block["id"], block["comment"], group, parts, block.start(), end, ending)
        elif line := (block["other"] or "").rstrip(" \r"):
            if not (comment := _COMMENT.fullmatch(line)):
                raise file.error(block.start(), "this is neither a message nor a comment", _REMEDY)
            if line.split()[0] == "##":
                group = comment[1] or ""


def _parts(file: TextFile, id: str, body: str, start: int) -> dict[str, _Part]:
    bounds = {id: (0, len(body))}
    # The library's parser is slow, and has nothing to add about one line without a placeable.
    if re.search(r"[{}\n]|\A[^=]*=\Z", body):
        attributes = _parse(file, body, start).attributes
        starts = [len(body[: _offset(attribute)].rstrip(" \r\n")) for attribute in attributes]
        keys = [id, *(f"{id}.{attribute.id.name}" for attribute in attributes)]
        bounds = dict(zip(keys, zip([0, *starts], [*starts, len(body)], strict=True), strict=True))
    parts = {}
    for key, (first, last) in bounds.items():
        equals = body.index("=", first) + 1
        parts[key] = _Part(body[first:equals], body[equals:last], file.line(start + equals - 1))
    return parts


def _offset(node: ast.SyntaxNode) -> int:
    return node.span.start if node.span else 0


def _parse(file: TextFile, body: str, start: int) -> ast.Message | ast.Term:
    if len(body) > _MAX_MESSAGE:
        raise file.error(start, f"a message has over {_MAX_MESSAGE:,} characters", "Split it.")
    try:
        entries = FluentParser().parse(body).body
    except RecursionError:
        raise file.error(start, "placeables are nested too deeply", "Simplify the message.") from None
    for entry in entries:
        if isinstance(entry, ast.Junk):
            cause = entry.annotations[0]
            raise file.error(start + min(_offset(cause), len(body) - 1), str(cause.message), _REMEDY)
    assert isinstance(entries[0], ast.Message | ast.Term)
    return entries[0]


def _tail(text: str, indent: str) -> str:
    if "\n" not in text:
        return f" {text}"
    block = "\n".join(line and indent + line for line in text.split("\n"))
    # These characters are syntax at the start of a line, and text after the equals sign.
    return f" {block.lstrip(' ')}" if text[0] in "[*." else f"\n{block}"


class Fluent(Document):
    format = "fluent"
    markup = "fluent"

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(name, options)
        self._file = self._open(data, name)
        self._all = list(_messages(self._file))
        self._by_id = {message.id: message for message in self._all}
        self.source_locale = locale_in_path(name, options.locale_names)
        self.entries = [
            Entry(key, part.text, part.line, scene=message.group, note=_note(message.comment))
            for message in self._by_id.values()
            for key, part in message.parts.items()
            if part.tail.strip() and not message.is_private(key)
        ]

    @property
    def count(self) -> int:
        shadowed = (message for message in self._all if message is not self._by_id[message.id])
        return len(self.entries) + sum(bool(part.tail) for old in shadowed for part in old.parts.values())

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        """Fluent falls back by whole messages, so one that is there needs all its attributes."""
        messages = self._all if data is None else _messages(self._open(data, name))
        return Structure(
            lines={
                message.id: {
                    (key.partition(".")[2] or "value",): "a text"
                    for key, part in message.parts.items()
                    if part.tail.strip() and not message.is_private(key)
                }
                for message in messages
            }
        )

    def repeats(self, locale: str = "", data: bytes | None = None, name: str = "") -> list[Repeat]:
        messages = _messages(self._open(data or b"", name)) if locale else self._all
        return find_repeats(
            (one.id, "\n".join(part.text for part in one.parts.values()), one.parts[one.id].line)
            for one in messages
        )

    def _read(self, locale: str, data: bytes | None, name: str) -> Mapping[str, Existing]:
        return {
            key: Existing(part.text, row=part.line)
            for message in {found.id: found for found in _messages(self._open(data or b"", name))}.values()
            for key, part in message.parts.items()
            if not message.is_private(key)
        }

    def _write(self, texts: Texts, base: bytes | None) -> bytes:
        [(locale, changes)] = texts.items()
        file = self._open(base, self.destination(locale)) if base else self._file
        self._require_encodable(file, changes)
        present = list(_messages(file)) if base else self._all
        changes = self._with_stand_ins(changes, present if base else [])
        blank = {entry.key: changes.get(entry.key) for entry in self.entries}
        edits: list[Edit] = []
        for message in present:
            block = self._block(file, message, changes if base else blank)
            edits.append((message.start, message.end, block))
        ends = {message.id: message.end for message in present}
        added = {
            id: file.adopt(self._block(file, message, blank).rstrip("\r\n") + "\n")
            for id, message in self._by_id.items()
            if id not in ends and any(changes.get(key) for key in message.parts)
        }
        first = present[0].start if present else len(file.text)
        return file.edit_lines([*edits, *insertions(self._by_id, ends, added, first)])

    def _with_stand_ins(self, changes: Changes, present: list[_Message]) -> Changes:
        """The source's text for the untranslated parts that the locale cannot do without.

        Fluent falls back by whole messages, and looks for a term or a reference in one locale only.
        """
        missing = {entry.key: entry.text for entry in self.entries if changes.get(entry.key, "") is None}
        if not missing:
            return changes
        filled = {key: missing.pop(key) for key in list(missing) if key.startswith("-")}
        kept = {key: part.text for message in present for key, part in message.parts.items()}
        written = [(key, text) for key, text in {**kept, **changes, **filled}.items() if text]
        while written:
            key, text = written.pop()
            for id in {key.partition(".")[0], *_REFERENCE.findall(text)} & self._by_id.keys():
                needed = {part: missing.pop(part) for part in self._by_id[id].parts if part in missing}
                filled |= needed
                written += needed.items()
        return {**changes, **filled}

    def _block(self, file: TextFile, old: _Message, changes: Changes) -> str:
        """The message after the changes; nothing if it is left without text or the source has lost it."""
        source = self._by_id.get(old.id)
        is_term = old.id.startswith("-")
        if source is None:
            # A locale may have terms of its own.
            return file.text[old.start : old.end] if is_term else ""
        spelled = {}
        for key in old.parts | source.parts:
            own = key in old.parts
            part = (old if own else source).parts[key]
            text = changes.get(key, part.text if own and (key in source.parts or is_term) else None)
            if text and own and text == part.text:
                spelled[key] = part.head + part.tail
            elif text:
                spelled[key] = file.adopt(part.head) + self._checked(file, key, text, key == old.id)
        if not spelled or (is_term and old.id not in spelled):
            return ""
        return old.comment + "".join(({old.id: old.parts[old.id].head} | spelled).values()) + old.ending

    def _checked(self, file: TextFile, key: str, text: str, is_value: bool) -> str:
        tail = _tail(text, " " * (4 if is_value else 8))
        try:
            parts = _parts(TextFile(b"", self.name, "utf-8"), "key", f"key ={tail}", 0)
        except InputError as error:
            raise self.refusal(key, f"it is not valid Fluent ({error.problem})") from None
        if len(parts) > 1:
            raise self.refusal(key, "a line of it would be read as an attribute")
        return tail.replace("\n", file.newline)


def _note(comment: str) -> str:
    return textwrap.dedent(re.sub(r"(?m)^#|\r", "", comment)).strip() if comment else ""


parse = Fluent
