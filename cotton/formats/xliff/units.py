"""The units of an XLIFF 1.2 or 2.0 file."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from cotton.entries import Entry, Existing
from cotton.formats import xml
from cotton.formats.document import Keys
from cotton.formats.limits import length_limit
from cotton.formats.text import TextFile
from cotton.formats.xliff.inline import text_of
from cotton.formats.xml import Node

CONTAINERS = ("file", "body", "group")
UNITS = ("trans-unit", "unit")


@dataclass(slots=True)
class TransUnit:
    key: str
    scene: str
    unit: Node
    # The parent of source and target: in 1.2 the unit itself.
    holder: Node
    source: Node
    target: Node | None

    @property
    def state(self) -> str:
        """1.2 keeps it on the target, 2.0 on the segment."""
        own = self.target.attributes.get("state") if self.target else None
        return own or self.holder.attributes.get("state", "")

    def existing(self) -> Existing:
        text = text_of(self.target) if self.target else ""
        untouched = self.state in ("new", "needs-translation", "initial")
        if untouched and text == text_of(self.source):
            text = ""
        return Existing(text, untouched or self.state.startswith("needs-"), (self.target or self.source).line)

    def entry(self) -> Entry:
        attributes = self.unit.attributes
        notes = [note.text.strip() for note in self.unit.find_all("note")] if self._has_extras() else []
        contexts = self.unit.find_all("context") if self._has_extras() else ()
        described = {
            node.attributes.get("context-type", "").removeprefix("x-"): node.text.strip() for node in contexts
        }
        name = attributes.get("resname") or attributes.get("name", "")
        return Entry(
            self.key,
            text_of(self.source),
            self.source.line,
            speaker=described.get("speaker", ""),
            scene=self.scene or described.get("sourcefile", ""),
            note="\n".join(filter(None, notes)),
            context="" if name == attributes.get("id") else name,
            max_length=self._limit(),
        )

    def _has_extras(self) -> bool:
        return any(child.tag not in ("source", "target", "segment") for child in self.unit.children)

    def _limit(self) -> int | None:
        attributes = self.unit.attributes
        # maxwidth counts pixels unless the unit says otherwise.
        stated = attributes.get("maxwidth", "") if attributes.get("size-unit") == "char" else ""
        stated = next(
            (value for name, value in attributes.items() if name.endswith(":sizeRestriction")), stated
        )
        try:
            return length_limit(stated.rpartition(",")[2]) if stated else None
        except ValueError:
            return None


@dataclass(slots=True)
class Tree:
    file: TextFile
    root: Node
    # By unit, without those marked translate="no".
    segments: dict[Node, list[TransUnit]] = field(default_factory=dict)

    @property
    def is_version_2(self) -> bool:
        return self.root.attributes.get("version", "").startswith("2")

    def all_segments(self) -> Iterator[TransUnit]:
        return (segment for segments in self.segments.values() for segment in segments)

    def language(self, side: str) -> str:
        """The stated `source` or `target` language."""
        if self.is_version_2:
            return self.root.attributes.get("srcLang" if side == "source" else "trgLang", "")
        first = self.root.child("file")
        return first.attributes.get(f"{side}-language", "") if first else ""


def label(node: Node) -> str:
    attributes = node.attributes
    return attributes.get("id") or attributes.get("resname") or attributes.get("original", "")


def read_tree(file: TextFile, *, name_files: bool | None = None) -> Tree:
    """Keys are the path of groups and the unit's id, after the <file>'s name if there are several."""
    tree = Tree(file, xml.parse(file))
    if tree.root.tag != "xliff":
        raise file.error(tree.root.start, f"the root element is <{tree.root.tag}>", "Give an XLIFF file.")
    keys = Keys()
    if name_files is None:
        name_files = has_several_files(tree)

    def walk(parent: Node, path: tuple[str, ...], translate: str) -> None:
        for node in parent.children:
            wanted = node.attributes.get("translate", translate)
            if node.tag in CONTAINERS:
                named = label(node) and (node.tag != "file" or name_files)
                walk(node, (*path, label(node)) if named else path, wanted)
            elif node.tag in UNITS and wanted != "no":
                tree.segments[node] = list(_segments(node, keys.unique("/".join((*path, label(node)))), path))

    walk(tree.root, (), "yes")
    return tree


def has_several_files(tree: Tree) -> bool:
    return sum(node.tag == "file" for node in tree.root.children) > 1


def _segments(unit: Node, key: str, path: tuple[str, ...]) -> Iterator[TransUnit]:
    holders = [node for node in unit.children if node.tag == "segment"] if unit.tag == "unit" else [unit]
    for number, holder in enumerate(holders, 1):
        if source := holder.child("source"):
            own = key if len(holders) == 1 else f"{key}[{number}]"
            yield TransUnit(own, "/".join(path), unit, holder, source, holder.child("target"))
