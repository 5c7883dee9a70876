"""What Godot and Dialogue Manager write into a catalogue's comments."""

import re
from dataclasses import replace
from typing import NamedTuple

from cotton.entries import Entry
from cotton.formats.po.syntax import Message

_GODOT = re.compile(r"^#:? +res://|^#: \S.*\.(?:tscn|tres|gd|dialogue|dtl)\b", re.MULTILINE)
_DIALOGUE = re.compile(r'^#(?::| +res://).*\.dialogue\b|^msgctxt "dialogue"', re.MULTILINE)
_FIELD = re.compile(r"(Character(?: name)?|Line|Notes):(?: |$)")
_PREFIX = "TRANSLATORS: "


class Comments(NamedTuple):
    speaker: str = ""
    # The source text of a message whose msgid is a static id.
    line: str = ""
    note: str = ""


def is_godots(text: str) -> bool:
    return bool(_GODOT.search(text))


def holds_dialogue(text: str) -> bool:
    return bool(_DIALOGUE.search(text))


def read_comments(message: Message) -> Comments:
    """A comment line without a label carries on the one above it."""
    speakers: set[str] = set()
    line: list[str] = []
    notes: list[str] = []
    current = notes
    for remark in message.remarks("."):
        remark = remark.removeprefix(_PREFIX)
        field = _FIELD.match(remark)
        value = remark[field.end() :] if field else remark
        if field and field[1].startswith("Character"):
            speakers.add(value.strip())
            current = notes
            continue
        if field:
            # An id that two scripts use has its line twice.
            current = notes if field[1] == "Notes" else [] if line else line
        current.append(value)
    return Comments(
        # Several characters may say one text.
        speakers.pop() if len(speakers) == 1 else "",
        "\n".join(line).strip() if message.context == "dialogue" else "",
        "\n".join(dict.fromkeys(notes)).strip(),
    )


def described(entry: Entry, message: Message) -> Entry:
    """The entry with its speaker, and with a note that does not repeat speaker and text."""
    comments = read_comments(message)
    if not (comments.speaker or comments.line):
        return entry
    # The stated note has all the comments, so one that is left blank must be derived too.
    return replace(entry.derive(speaker=comments.speaker, note=entry.note), note=comments.note)
