"""A game falls back for a missing key, but it indexes an array, and stops at the end of a short one."""

from collections.abc import Iterator

from cotton.formats.json.outline import Path
from cotton.formats.json.syntax import Node
from cotton.formats.text import TextFile
from cotton.locales import recognize


def short_arrays(ours: Node, theirs: Node, translated: TextFile) -> Iterator[tuple[str, int, int, int]]:
    """For each: the key of its first missing item, its line, its length and the source's."""
    # As in {"en": {...}} and {"de": {...}}.
    if all(len(root.members) == 1 and recognize(str(root.members[0].name)) for root in (ours, theirs)):
        ours, theirs = ours.members[0], theirs.members[0]
    for path, whole, short in _walk(ours, theirs, ()):
        key = ".".join(map(str, (*path, len(short.members))))
        yield key, translated.line(short.start), len(short.members), len(whole.members)


def _walk(ours: Node, theirs: Node, path: Path) -> Iterator[tuple[Path, Node, Node]]:
    if not ours.bracket or ours.bracket != theirs.bracket:
        return
    if ours.bracket == "[" and len(theirs.members) < len(ours.members):
        yield path, ours, theirs
    members = theirs.by_name()
    for name, member in ours.by_name().items():
        if name in members:
            yield from _walk(member, members[name], (*path, name))
