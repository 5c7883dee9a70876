"""The data folder of RPG Maker MV and MZ."""

import re
from pathlib import PurePosixPath

from cotton.entries import ReadOptions
from cotton.formats.format import Format

DATABASE = ("Actors", "Classes", "Skills", "Items", "Weapons", "Armors", "Enemies", "States")
WITH_TEXT = (*DATABASE, "CommonEvents", "Troops", "System")
_KINDS = {name.lower(): name for name in (*WITH_TEXT, "Animations", "Tilesets", "MapInfos")}
_BACKUP = re.compile(r"(?i)(?:[-_. ]+(?:backup|bak|old|orig|copy|\(\d+\))\d*)+(?=\.json$)")
# The engine finds its files by name. These signs tell them from a string table of the same name.
_MAP = re.compile(rb'"tilesetId"\s*:\s*\d')
_SYSTEM = re.compile(rb'"terms"\s*:\s*\{[^{}]*?"commands"\s*:\s*\[|"partyMembers"\s*:\s*\[')
_TABLE = re.compile(
    rb'(?:\xef\xbb\xbf)?\s*\[\s*(?:null\s*[,\]]|\{.*?"(?:traits|effects|pages|list)"\s*:\s*\[)', re.DOTALL
)


def kind_of(name: str) -> str:
    """`Map`, `Actors` and so on, or nothing for a name that the editor does not give."""
    stem = PurePosixPath(name).stem.lower()
    return "Map" if re.fullmatch(r"map\d{3,}", stem) else _KINDS.get(stem, "")


def is_actor_name(name: str, key: str) -> bool:
    return ".rename." in key or (kind_of(name) == "Actors" and key.endswith(".name"))


def is_compared(key: str) -> bool:
    """Whether the line is a text that a conditional branch compares an actor's name with."""
    return ".compared." in key


def _recognizes(data: bytes, name: str, options: ReadOptions) -> bool:
    # A backup is read as a file without text, since the game never loads it.
    kind = kind_of(_BACKUP.sub("", name))
    if not kind or options.text_fields:
        return False
    if kind in ("Map", "System"):
        return bool((_MAP if kind == "Map" else _SYSTEM).search(data))
    return bool(_TABLE.match(data))


FORMAT = Format((".json",), f"{__name__}.document", _recognizes)
