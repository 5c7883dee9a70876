"""What the keys and headers of a Godot table tell of the add-on that wrote it."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from cotton.entries import Entry

CHOICE = "A choice that the player can make."

_DIALOGIC_KEY = re.compile(r"(Text|Choice|Character|Glossary|Label|Text Input)/[0-9a-f]+/([\w/]+)")
_TIMELINE_FILE = re.compile(r"dialogic_(.+)_translation")
_NOTES = {
    ("Choice", "text"): CHOICE,
    ("Choice", "disabled_text"): "Shown in place of a choice that is not available.",
    ("Character", "name"): "A character's name.",
    ("Character", "nicknames"): "A character's nicknames. Keep an ASCII comma between them.",
}
_DIALOGUE_MANAGER_MARKUP = re.compile(r"\[\[[^\[\]|]*+\||\[(?:wait|next)=[^\[\]/]++\]|\[/if\]|\[\$>|\{\{ ?\w")


def addon_markup(header: Sequence[str], entries: Sequence[Entry]) -> str | None:
    if any(_DIALOGIC_KEY.fullmatch(entry.key) for entry in entries):
        return "dialogic"
    if {"_character", "_notes"} & {cell.strip().lower() for cell in header}:
        return "dialogue_manager"
    # Many a table that is not Godot's has {{name}}, but only Godot's tools head the first column `keys`.
    marked = any(_DIALOGUE_MANAGER_MARKUP.search(entry.text) for entry in entries)
    return "dialogue_manager" if marked and header[0].strip().lower() == "keys" else None


def described(entries: Sequence[Entry], name: str) -> list[Entry]:
    """A Dialogic table's entries, with what their keys and the file's name say."""
    timeline = _TIMELINE_FILE.fullmatch(PurePosixPath(name).stem)

    def describe(entry: Entry) -> Entry:
        key = _DIALOGIC_KEY.fullmatch(entry.key)
        note = _NOTES.get((key[1], key[2]), "") if key else ""
        return entry.derive(scene=entry.scene or (timeline[1] if timeline else ""), note=entry.note or note)

    return list(map(describe, entries))
