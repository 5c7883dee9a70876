"""What a JSON file holds besides text, and the names that it repeats."""

from collections.abc import Iterator

from cotton.formats.json.outline import Outline, Path
from cotton.formats.json.syntax import Node
from cotton.formats.repeats import Repeat, find_repeats
from cotton.formats.structure import Structure
from cotton.formats.text import TextFile

# JSON has no comments, so people repeat a name such as "//" instead.
_COMMENTS = ("/", "#", "_comment", "__comment")


def structure(source: Outline, root: Node) -> Structure:
    """Of the source's own root, or of a translated file's."""
    found = Structure()

    def note_in_list(path: Path, value: str) -> None:
        # A list with nothing but untranslated texts is left out whole.
        first = next(index for index, name in enumerate((*path, 0)) if isinstance(name, int))
        found.lines.setdefault(".".join(map(str, path[:first])) or "list", {})[path[first:]] = value

    def walk(node: Node, path: Path, in_list: bool) -> None:
        if node.bracket == "[":
            note_in_list(path, f"a list of {len(node.members)}")
        for name, member in node.by_name().items():
            place, listed = (*path, name), in_list or isinstance(name, int)
            model = source.members.get(path, {}).get(name)
            if source.is_note(place):
                continue
            if source.is_header(place):
                found.values[place] = "a value"
            elif source.described and path:
                found.lines.setdefault(str(path[0]), {})[name,] = "a value"
            elif place in source.places:
                kind = "a text" if member.text is not None else member.spelled
                if source.is_data and not source.places[place].plural:
                    found.values[place] = kind
                elif listed and not source.places[place].plural:
                    note_in_list(place, kind)
            elif member.bracket:
                if model and not model.members:
                    found.values[place] = "a list" if member.bracket == "[" else "an object"
                walk(member, place, listed)
            elif model and model.is_blank and member.text is not None:
                found.values[place] = "a text"
            else:
                found.values[place] = member.value

    walk(root, (), False)
    return found


def repeats(source: Outline, node: Node, file: TextFile, path: Path = ()) -> Iterator[Repeat]:
    present = node.by_name()
    if len(present) < len(node.members):
        yield from find_repeats(
            (".".join(source.names((*path, one.name)) or [str(one.name)]), one.value, file.line(one.start))
            for one in node.members
            if not str(one.name).startswith(_COMMENTS)
        )
    for name, member in present.items():
        if member.bracket:
            yield from repeats(source, member, file, (*path, name))
