"""The text in lists of event commands: on maps, in common events and in troops."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from cotton.formats.json.syntax import Node
from cotton.formats.rpgmaker.tree import at, number

SHOW_TEXT, SHOW_CHOICES, SCROLL_TEXT, CONDITION, WHEN_CHOICE = 101, 102, 105, 111, 402
# The command that holds one row, by the command that the rows follow.
_ROWS = {SHOW_TEXT: 401, SCROLL_TEXT: 405}
_ACTOR_CHANGES = {320: "rename", 324: "nickname", 325: "profile"}
# MV has no name box. Plugins add one with \n<Name>.
NAME_BOX = re.compile(r"\\[Nn][1-5CcRr]?<([^<>\n]*+)>")


@dataclass(slots=True)
class CommandSlot:
    """A place for one text. It may be blank."""

    kind: str
    indent: int
    # One string, or a string for each row.
    strings: list[Node]
    # The commands that hold the rows.
    rows: list[Node] = field(default_factory=list)
    # The labels of a choice's branch.
    labels: list[Node] = field(default_factory=list)
    face: str = ""
    speaker: str = ""

    @property
    def text(self) -> str:
        return "\n".join(string.text or "" for string in self.strings)

    @property
    def shape(self) -> str:
        return f"{self.kind} {self.indent} {self.face}".strip()


@dataclass(frozen=True, slots=True)
class Page:
    key: str
    scene: str
    commands: list[Node]
    slots: list[CommandSlot]


def pages(root: Node, kind: str, title: str) -> Iterator[Page]:
    """Numbered as the editor shows them. `title` is what a map's scenes start with."""
    owner = {"Map": "event", "CommonEvents": "common", "Troops": "troop"}.get(kind)
    for event in (at(root, "events") if kind == "Map" else root).members if owner else ():
        key, scene = f"{owner}.{event.name}", f"{title} {event.name} {event.string('name')}".strip()
        if kind == "CommonEvents":
            yield _page(key, scene, event)
        for count, page in enumerate(at(event, "pages").members, 1):
            yield _page(f"{key}.page.{count}", f"{scene}, page {count}", page)


def _page(key: str, scene: str, holder: Node) -> Page:
    commands = at(holder, "list").members
    return Page(key, scene, commands, list(_slots(commands)))


def _slots(commands: list[Node]) -> Iterator[CommandSlot]:
    # By indent, the choices whose branches may follow.
    choices: dict[int, dict[str | int | None, CommandSlot]] = {}
    taken = 0
    for index, command in enumerate(commands):
        code, indent, values = (
            number(command, "code"),
            number(command, "indent") or 0,
            at(command, "parameters"),
        )
        if index < taken:
            continue
        if code in _ROWS:
            taken = index + 1
            while taken < len(commands) and _is_row(commands[taken], _ROWS[code]):
                taken += 1
            yield from _window(code, indent, values, commands[index + 1 : taken])
        elif code == SHOW_CHOICES:
            options = (one for one in at(values, 0).members if one.text is not None)
            choices[indent] = {one.name: CommandSlot("choice", indent, [one]) for one in options}
            yield from choices[indent].values()
        elif code == WHEN_CHOICE and at(values, 1).text is not None:
            if choice := choices.get(indent, {}).get(number(values, 0)):
                choice.labels.append(at(values, 1))
        elif code in _ACTOR_CHANGES and at(values, 1).text is not None:
            yield CommandSlot(_ACTOR_CHANGES[code], indent, [at(values, 1)])
        elif code == CONDITION and _compares_a_name(values):
            yield CommandSlot("compared", indent, [at(values, 3)])


def _is_row(command: Node, code: int) -> bool:
    return number(command, "code") == code and at(command, "parameters", 0).text is not None


def _compares_a_name(values: Node) -> bool:
    return (number(values, 0), number(values, 2)) == (4, 1) and at(values, 3).text is not None


def _window(code: int, indent: int, values: Node, rows: list[Node]) -> Iterator[CommandSlot]:
    strings = [at(row, "parameters", 0) for row in rows]
    if code == SCROLL_TEXT:
        yield CommandSlot("scroll", indent, strings, rows)
        return
    sheet, name = at(values, 0).text, at(values, 4)
    message = CommandSlot(
        "message", indent, strings, rows, face=f"{sheet}:{number(values, 1)}" if sheet else ""
    )
    box = NAME_BOX.search(message.text)
    message.speaker = (name.text or "").strip() or (box[1] if box else message.face)
    if (name.text or "").strip():
        yield CommandSlot("speaker", indent, [name])
    yield message
