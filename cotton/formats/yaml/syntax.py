"""YAML as a tree of JSON's nodes that know where they stand, and a text as a YAML scalar."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from cotton.formats.json.syntax import Node
from cotton.formats.limits import MAX_DEPTH
from cotton.formats.text import TextFile

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_RESOLVER = yaml.resolver.Resolver()
_PROPERTIES = re.compile(r"(?:[&!]\S*+\s*+)*+")
_COMMENT = re.compile(r"[ \t]*+(?:#([^\r\n]*+))?")
# YAML 1.1 has these for booleans, but a person who capitalises them means the word.
_WORDS = ("Yes", "No", "On", "Off")
_PLAIN = re.compile(
    r"(?!(?i:[yn]|yes|no|on|off|true|false|null)$)[^\W\d_](?:[^:#]|:(?=\S)|(?<=\S)#)*+(?<=\S)"
)
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_REMEDY = 'Correct the YAML; look for wrong indentation, or a text with ": " that needs quotes.'


@dataclass(slots=True)
class Value(Node):
    """`start` and `end` are the value's own, after any anchor."""

    end: int = 0
    # Where its key begins and ends. An item of a list has none.
    key_start: int = 0
    key_end: int = 0
    anchor: str = ""
    # The value that this is an alias of.
    original: "Value | None" = None
    # Whether it is in brackets, or stands within some.
    flow: bool = False
    note: str = ""

    @property
    def values(self) -> list["Value"]:
        return [member for member in self.members if isinstance(member, Value)]


def parse(file: TextFile) -> Value:
    """The root. A file without values is an empty mapping."""
    try:
        return _Builder(file).root()
    except yaml.MarkedYAMLError as error:
        at = error.problem_mark.index if error.problem_mark else 0
        raise file.error(at, f"the YAML is malformed: {error.problem}", _REMEDY) from None
    except yaml.YAMLError:
        found = re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]", file.text)
        raise file.error(
            found.start() if found else 0, "the YAML has a control character", "Remove it."
        ) from None


class _Builder:
    def __init__(self, file: TextFile) -> None:
        self._file, self._text = file, file.text
        self._events: Iterator[Any] = yaml.parse(file.text, _LOADER)
        self._anchors: dict[str, Value] = {}

    def root(self) -> Value:
        roots = [
            self._value(event, 0, flow=False) for event in self._events if isinstance(event, yaml.NodeEvent)
        ]
        roots = [root for root in roots if root.end > root.start]
        if roots[1:]:
            raise self._file.error(
                roots[1].start, "the file has a second document", "Give each its own file."
            )
        if roots and not roots[0].bracket:
            raise self._file.error(roots[0].start, "the file is neither a mapping nor a list", _REMEDY)
        return roots[0] if roots else Value(bracket="{")

    def _value(self, event: Any, depth: int, *, flow: bool) -> Value:
        start, end = event.start_mark.index, event.end_mark.index
        node = Value(start=start, end=end, flow=flow, spelled=self._text[start:end])
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._file.error(start, f"no anchor is called {event.anchor!r}", _REMEDY)
            node.original = self._anchors[str(event.anchor)]
            node.text = node.original.text
            return node
        if isinstance(event, yaml.ScalarEvent):
            self._scalar(node, event)
        elif depth >= MAX_DEPTH:
            raise self._file.error(
                start, f"values are nested more than {MAX_DEPTH} deep", "Flatten the file."
            )
        else:
            self._container(node, event, depth)
        if event.anchor:
            node.anchor, self._anchors[event.anchor] = event.anchor, node
        return node

    def _scalar(self, node: Value, event: Any) -> None:
        if (event.anchor or event.tag) and (properties := _PROPERTIES.match(node.spelled)):
            node.start += properties.end()
        # A block scalar reaches to the next value.
        node.spelled = self._text[node.start : node.end].rstrip("\r\n \t") or "null"
        node.end = min(node.end, node.start + len(node.spelled))
        if event.tag:
            is_text = event.tag == "tag:yaml.org,2002:str"
        else:
            is_text = bool(event.style) or event.value in _WORDS or _is_string(event.value)
        node.text = event.value if is_text else None

    def _container(self, node: Value, event: Any, depth: int) -> None:
        node.bracket = node.spelled = "{" if isinstance(event, yaml.MappingStartEvent) else "["
        node.flow = node.flow or bool(event.flow_style)
        if event.flow_style and self._text[node.end - 1] == node.bracket:
            node.start = node.end - 1
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            if node.bracket == "[":
                member = self._value(event, depth + 1, flow=node.flow)
                member.name, member.key_start, member.key_end = len(node.members), member.start, member.start
            else:
                key = self._value(event, depth + 1, flow=node.flow)
                if key.bracket:
                    raise self._file.error(key.start, "a key is a list or mapping", "Put {braces} in quotes.")
                member = self._value(next(self._events), depth + 1, flow=node.flow)
                member.name, member.key_start, member.key_end = key.text or key.spelled, key.start, key.end
            member.note = "" if member.flow and not member.bracket else self._note(member)
            node.members.append(member)
        node.end = event.end_mark.index if node.flow and event.end_mark else node.values[-1].end

    def _note(self, member: Value) -> str:
        """The comment lines directly above a value, and the one after it."""
        comments: list[str] = []
        end = line_start(self._text, member.key_start)
        while end and len(comments) < 5:
            start = line_start(self._text, end - (2 if self._text.startswith("\r\n", end - 2) else 1))
            if not self._text[start:end].lstrip().startswith("#"):
                break
            comments, end = [self._text[start:end], *comments], start
        if not member.bracket and (after := _COMMENT.match(self._text, member.end)):
            comments.append(after[1] or "")
        return " ".join(" ".join(one.strip().lstrip("#") for one in comments).split())


def line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def _is_string(plain: str) -> bool:
    """Ruby reads `:day` as a symbol."""
    tag = _RESOLVER.resolve(yaml.ScalarNode, plain, (True, False))  # type: ignore[no-untyped-call]
    return tag == "tag:yaml.org,2002:str" and not re.fullmatch(r":\w+", plain)


def spell(text: str, file: TextFile, old: Value | None = None) -> str:
    """In the style of the scalar `old`, where that can hold the text."""
    style = old.spelled[0] if old else ""
    if file.can_hold(text) and not _UNPRINTABLE.search(text):
        if old and style in "|>" and (block := _block(text, file, old)):
            return block
        if "\n" not in text and style == "'":
            return "'" + text.replace("'", "''") + "'"
        in_brackets = old is None or old.flow
        if (
            style != '"'
            and _PLAIN.fullmatch(text)
            and not re.search(r"[\n,:?\[\]{}]" if in_brackets else r"\n", text)
        ):
            return text
    quoted = _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04X}", json.dumps(text, ensure_ascii=False))
    return quoted if file.can_hold(quoted) else re.sub(r"[^ -~]", lambda c: f"\\U{ord(c[0]):08X}", quoted)


def _block(text: str, file: TextFile, old: Value) -> str:
    """A literal block, or nothing if white space at the text's ends would not survive."""
    body = text.removesuffix("\n")
    indent = re.match(r"[|>][-+]?([ \t]++#[^\r\n]*+)?\s*\n( ++)", old.spelled)
    if not indent or body != body.strip() or not file.text.startswith(("\n", "\r"), old.end):
        return ""
    style = old.spelled[0] if "\n" not in body else "|"
    lines = (line and indent[2] + line for line in body.split("\n"))
    return file.newline.join((style + "-" * (body == text) + (indent[1] or ""), *lines))
