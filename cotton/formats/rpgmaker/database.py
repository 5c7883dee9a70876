"""The text that stands in named fields: the database, System.json and a map's name."""

from collections.abc import Iterator
from typing import NamedTuple

from cotton.formats.json.syntax import Node
from cotton.formats.rpgmaker.tree import at, strings

_NAMED = {"name": "The name of {}."}
_DESCRIBED = _NAMED | {"description": "The description of {}, in a window of two rows."}
_USE = (
    "A battle message on using {}. %1 is the user and %2 the skill; without %1 it may follow the user's name."
)
_STATE = "A battle message about {}. %1 is the battler; without %1 it follows the battler's name."
# For each file, what a record is, and its fields of text with their notes.
_RECORDS = {
    "Actors": (
        "a character",
        _NAMED | {"nickname": "The title of {}.", "profile": "The profile of {}, in a window of two rows."},
    ),
    "Classes": ("a character class", _NAMED),
    "Skills": (
        "a skill",
        _DESCRIBED | {"message1": _USE, "message2": "A second battle message on using {}."},
    ),
    "Items": ("an item", _DESCRIBED),
    "Weapons": ("a weapon", _DESCRIBED),
    "Armors": ("a piece of armor", _DESCRIBED),
    "Enemies": ("an enemy", _NAMED),
    "States": ("a status effect", _NAMED | {f"message{count}": _STATE for count in range(1, 5)}),
}
_SYSTEM = {
    "gameTitle": "The game's title.",
    "currencyUnit": "The unit of money, shown after an amount.",
    "terms": "A term or message of the game's menus and battles.",
    "elements": "An element of attacks.",
    "skillTypes": "A kind of skill.",
    "weaponTypes": "A kind of weapon.",
    "armorTypes": "A kind of armor.",
    "equipTypes": "A slot for equipment.",
}


class Field(NamedTuple):
    key: str
    string: Node
    scene: str
    note: str

    @property
    def has_rows(self) -> bool:
        """Whether it is shown in a window of two rows, as wide as a message's."""
        return self.key.endswith((".description", ".profile"))


def fields(root: Node, kind: str, title: str) -> Iterator[Field]:
    """Blank ones too. Records keep their place in the editor, so their keys are their paths."""
    if kind == "Map" and at(root, "displayName").text is not None:
        yield Field("displayName", at(root, "displayName"), title, "The name of a place.")
    elif kind == "System":
        for name, note in _SYSTEM.items():
            yield from (Field(key, string, name, note) for key, string in strings(at(root, name), name))
    elif kind in _RECORDS:
        what, notes = _RECORDS[kind]
        for record in root.members:
            for name, note in notes.items():
                if (string := at(record, name)).text is not None:
                    yield Field(f"{record.name}.{name}", string, title, note.format(what))
