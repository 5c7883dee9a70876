"""Tells game data and compiled code from a string table, and an identifier from a text."""

import re
from collections.abc import Iterator, Sequence

from cotton.formats.json.syntax import Node

# Each kind with the top-level members that give it away. A member with `#` must be a number, one
# with `[` a list, and a dot leads into an object: so a string table with the same keys does not match.
_SIGNATURES = (
    ("a compiled Ink story", ("inkVersion#", "root[")),
    ("RPG Maker data", ("tilesetId#", "events[")),
    ("RPG Maker data", ("gameTitle", "terms.commands[")),
    ("a Tiled map", ("tilewidth#", "tileheight#")),
    ("an LDtk project", ("jsonVersion", "defs.layers[")),
    ("an LDtk level", ("pxWid#", "layerInstances")),
    ("a Spine skeleton", ("skeleton.spine", "bones[")),
    ("a sprite sheet", ("frames", "meta.size.w#")),
    ("a Lottie animation", ("fr#", "layers[")),
    ("a GDevelop project", ("gdVersion.major#",)),
    ("a Construct project", ("savedWithRelease#",)),
    ("a Dialogic timeline", ("events[", "metadata.dialogic-version")),
    ("an articy:draft export", ("Packages[", "GlobalVariables[")),
    ("a Twine story", ("passages[", "ifid")),
    ("a Yarn Spinner project", ("projectFileVersion#", "sourceFiles[")),
    ("a Content Patcher file", ("Changes[",)),
    ("a mod's manifest", ("UniqueID", "Version")),
    ("a browser extension's manifest", ("manifest_version#",)),
    ("a source map", ("version#", "mappings", "sources[")),
)
_RPG_MAKER_LISTS = ("traits[", "effects[", "pages[", "list[")
_SNAKE = r"[a-z][a-z0-9]*(?:_[a-z0-9]+)+|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+"
_IDENTIFIER = re.compile(_SNAKE)
_IDENTIFIER_FIELD = re.compile(
    r"(?i:id|key|name|type|kind|tag|icon|image|sprite|portrait|sound|animation|next|goto|target|flag|\w+_id)"
    r"|\w+[a-z]I[Dd]"
)
_CODE = re.compile(
    rf"{_SNAKE}|(?:res|user)://\S+"
    r"|[\w ./\\-]+\.(?:png|jpe?g|webp|gif|svg|ogg|wav|mp3|m4a|ttf|otf|json|tscn|tres|prefab|fbx|lua|gd|js)"
)
# Set so that a table with a few numbers for each line, such as a subtitle's times, is still a table.
_MANY_VALUES, _VALUES_A_TEXT = 100, 5
_MANY_CODES, _TEXTS_A_CODE = 5, 4


def is_identifier(field: str | int, text: str) -> bool:
    """As in `"name": "stall_fish_01"`."""
    return "_" in text and bool(_IDENTIFIER.fullmatch(text) and _IDENTIFIER_FIELD.fullmatch(str(field)))


def game_data(root: Node, texts: Sequence[str]) -> str:
    """What the file is, if it is no string table. `texts` are the strings that would be translated."""
    if root.bracket == "{":
        for kind, members in _SIGNATURES:
            if all(_has(root, member) for member in members):
                return kind
    elif _is_rpg_maker_table(root):
        return "RPG Maker data"
    values = sum(1 for _ in _values(root))
    if values >= _MANY_VALUES and values > _VALUES_A_TEXT * len(texts):
        return "game data (mostly numbers and flags)"
    codes = sum(bool(_CODE.fullmatch(text)) for text in texts) if values else 0
    if codes >= _MANY_CODES and codes * _TEXTS_A_CODE >= len(texts):
        return "game data (file names and identifiers among its strings)"
    return ""


def _has(root: Node, member: str) -> bool:
    node = root
    for name in member.rstrip("#[").split("."):
        if (found := next((one for one in node.members if one.name == name), None)) is None:
            return False
        node = found
    if member.endswith("#"):
        return node.spelled[0].isdigit()
    return node.bracket == "[" or not member.endswith("[")


def _is_rpg_maker_table(root: Node) -> bool:
    """Each record stands at its id. The first place holds null, unless a plugin has filled it."""
    records = [member for member in root.members if member.spelled != "null"]
    if not (records and all(_has(record, "id#") and _has(record, "name") for record in records)):
        return False
    return records[0] is not root.members[0] or any(_has(records[0], member) for member in _RPG_MAKER_LISTS)


def _values(node: Node) -> Iterator[Node]:
    """Numbers, booleans and nulls."""
    for member in node.members:
        if member.bracket:
            yield from _values(member)
        elif member.text is None:
            yield member
