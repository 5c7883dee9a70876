"""What Unreal adds to a catalogue."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from cotton.entries import Entry
from cotton.formats.po.syntax import Message, read_messages
from cotton.formats.text import TextFile

_LOCATION = "SourceLocation:"
_PATH = re.compile(r"/[^.]++\.[^.:]++([.:])(.+)")
_INDEX = re.compile(r"[(\[]\d+[^()\[\]]*[)\]]")


def source_locations(file: TextFile) -> dict[int, str]:
    """Where each message was gathered from, by the line that it starts on."""
    return {
        file.line(message.keywords_start): " ".join(
            sorted(remark for remark in message.remarks(".") if remark.startswith(_LOCATION))
        )
        for message in read_messages(file)
    }


def with_object_scenes(entries: Sequence[Entry], locations: Mapping[int, str]) -> list[Entry]:
    """Narrows each scene from the asset to an object in it, such as an actor of a level.

    `locations` has a location for each entry's row. An object with too few lines to be a scene stays with its
    asset, since every scene costs a call of its own.
    """
    objects = [_object(locations[entry.row]) for entry in entries]
    sizes = Counter((entry.scene, found.name) for entry, found in zip(entries, objects, strict=True))
    return [
        entry.derive(scene=f"{entry.scene}:{found.name}")
        if found.name and sizes[entry.scene, found.name] >= found.fewest_lines
        else entry
        for entry, found in zip(entries, objects, strict=True)
    ]


def first_location(message: Message) -> str:
    stated = (
        remark.removeprefix(_LOCATION) for remark in message.remarks(".") if remark.startswith(_LOCATION)
    )
    return next(chain(message.remarks(":"), stated), "").strip()


class _Object(NamedTuple):
    name: str = ""
    fewest_lines: int = 2


def _object(location: str) -> _Object:
    """A location is /Package.Asset:Object.Property, or /Package.Asset.Row.Property in a data asset."""
    path = _PATH.fullmatch(location)
    if not path:
        return _Object()
    first, _, rest = path[2].removeprefix("PersistentLevel.").partition(".")
    # A widget's parts make one screen.
    if first == "WidgetTree":
        return _Object()
    if path[1] == ":":
        return _Object(first.removesuffix(" [Script Bytecode]"))
    if _INDEX.search(rest):
        return _Object(first)
    if _INDEX.search(first):
        return _Object(_INDEX.sub("", first))
    # A row with only a name and a description is an item of a list.
    return _Object(first, 3)
