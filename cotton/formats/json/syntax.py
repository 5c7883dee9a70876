"""JSON with comments and trailing commas, parsed so that it can be put together again unchanged."""

import json
import re
from dataclasses import dataclass, field

from cotton.formats.limits import MAX_DEPTH
from cotton.formats.text import TextFile

_COMMENT = r"//[^\r\n]*+|/\*[\s\S]*?\*/"
_SPACE = re.compile(rf"(?:\s++|{_COMMENT})*+")
_STRING = r'"[^"\\]*+(?:\\[\s\S][^"\\]*+)*+"'
_NAME = re.compile(rf"({_STRING}|[\w$]++){_SPACE.pattern}:{_SPACE.pattern}")
_SCALAR = re.compile(rf"{_STRING}|true|false|null|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
# A comma, and a comment that ends the same line.
_AFTER = re.compile(rf"(?:({_SPACE.pattern}),)?([ \t]*+(?://[^\r\n]*+|/\*[^\r\n*]*+\*/(?=[ \t]*[\r\n])))?")
_DECODER = json.JSONDecoder(strict=False)
_REMEDY = 'Correct the JSON; look for a missing comma, or a quote that should be \\".'


@dataclass(slots=True)
class Node:
    """A value. In the file it is `lead + head + spelled + gap + "," + remark`."""

    # In an array, its position.
    name: str | int = ""
    # Space and comments, then the name and colon.
    lead: str = ""
    head: str = ""
    start: int = 0
    spelled: str = ""
    gap: str = ""
    remark: str = ""
    # A string's value.
    text: str | None = None
    # For an object or array: its opening bracket, its members, and what follows the last one.
    bracket: str = ""
    members: list["Node"] = field(default_factory=list)
    trailing_comma: bool = False
    closing: str = ""

    @property
    def value(self) -> str:
        """The same for two strings that are only escaped differently."""
        return self.spelled if self.text is None else f'"{self.text}"'

    @property
    def is_blank(self) -> bool:
        return self.text is not None and not self.text.strip()

    def by_name(self) -> dict[str | int, "Node"]:
        """The last of a repeated name counts."""
        return {member.name: member for member in self.members}

    def string(self, name: str) -> str:
        return next((member.text or "" for member in self.members if member.name == name), "")


def parse(file: TextFile) -> Node:
    """The root, with all that follows it as its remark. An empty file is an empty object."""
    root = Node(start=_skip(file, 0))
    root.lead = file.text[: root.start]
    if root.start == len(file.text):
        root.bracket, root.closing = "{", "}"
        return root
    end = _value(file, root, 0)
    root.remark = file.text[end:]
    if not root.bracket or _skip(file, end) < len(file.text):
        at = _skip(file, end) if root.bracket else root.start
        raise file.error(at, "the file is not one JSON object or array", _REMEDY)
    return root


def assemble(container: Node, members: list[tuple[Node, str | None]], newline: str) -> str:
    """The container with these members and values. Of a member without a value only the comments stay."""
    last = max((index for index, (_, value) in enumerate(members) if value is not None), default=-1)
    parts = [container.bracket]
    for index, (member, value) in enumerate(members):
        comma = "," if index < last or container.trailing_comma else ""
        if value is not None:
            parts += member.lead, member.head + value + member.gap + comma + member.remark
        elif member.lead.strip():
            parts.append(member.lead.rstrip())
    parts.append(container.closing)
    return "".join(
        part + _line_end(part, after, newline) for part, after in zip(parts, [*parts[1:], "\n"], strict=True)
    )


def _line_end(part: str, after: str, newline: str) -> str:
    """A line break where a comment would otherwise swallow what now follows it."""
    if "//" not in part or after.lstrip(" \t").startswith(("\r", "\n")):
        return ""
    last = [*re.finditer(rf"{_STRING}|{_COMMENT}", part)][-1]
    return newline if last[0].startswith("//") and last.end() == len(part) else ""


def _skip(file: TextFile, at: int) -> int:
    space = _SPACE.match(file.text, at)
    return space.end() if space else at


def _value(file: TextFile, node: Node, depth: int) -> int:
    text, at = file.text, node.start
    if scalar := _SCALAR.match(text, at):
        node.text = _string(file, scalar[0], at) if text[at] == '"' else None
        end = scalar.end()
    elif text[at : at + 1] not in ("{", "["):
        raise file.error(at, "expected a value, such as a string in double quotes", _REMEDY)
    elif depth >= MAX_DEPTH:
        raise file.error(at, f"values are nested more than {MAX_DEPTH} deep", "Flatten the file.")
    else:
        node.bracket = text[at]
        end = _members(file, node, depth)
    node.spelled = text[at:end]
    return end


def _members(file: TextFile, node: Node, depth: int) -> int:
    text, at = file.text, node.start + 1
    closer = "}" if node.bracket == "{" else "]"
    while not text.startswith(closer, start := _skip(file, at)):
        if start == len(text):
            raise file.error(start - 1, f"the file ends before a closing {closer}", _REMEDY)
        if node.members and not node.trailing_comma:
            raise file.error(start, f"expected a comma or {closer}", _REMEDY)
        member = Node(len(node.members), text[at:start], start=start)
        if closer == "}":
            if not (name := _NAME.match(text, start)):
                raise file.error(start, "expected a name in double quotes and a colon", _REMEDY)
            member.name = _string(file, name[1], start) if text[start] == '"' else name[1]
            member.head, member.start = name[0], name.end()
        after = _AFTER.match(text, _value(file, member, depth + 1))
        assert after
        member.gap, member.remark = after.groups("")
        node.trailing_comma, at = after[1] is not None, after.end()
        node.members.append(member)
    node.closing = text[at : start + 1]
    return start + 1


def _string(file: TextFile, spelled: str, at: int) -> str:
    try:
        return str(_DECODER.decode(spelled)) if "\\" in spelled else spelled[1:-1]
    except json.JSONDecodeError as error:
        raise file.error(
            at + error.pos, "a string has an invalid escape", "Write a backslash as \\\\."
        ) from None
