""".resx: each string is a `data` element with a `value`, and perhaps a `comment`."""

from collections.abc import Mapping, Sequence

from cotton.entries import ReadOptions
from cotton.formats import xml, xml_blocks
from cotton.formats.keyed import Block, KeyedFile, Listing
from cotton.formats.paths import Place, localized
from cotton.formats.structure import Structure
from cotton.formats.text import TextFile


class Resx(KeyedFile):
    format = "resx"
    may_be_empty = True

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(data, name, options)
        # .NET falls back on the neutral Strings.resx, but not on Strings.en.resx or en_US.resx.
        self.falls_back = self.source_locale is None

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        found = super().structure(locales, data, name)
        root = xml.parse(self._source.file if data is None else self._open(data, name))
        for node in root.children:
            if node.tag == "resheader":
                found.values["resheader", node.attributes.get("name", "").lower()] = "a value"
            elif node.tag == "data":
                found.lines[node.attributes.get("name", "")] = {(): "a text" if _is_text(node) else "no text"}
        return found

    def _place(self, locale: str) -> Place:
        return localized(self.name, locale, self.options.locale_names, "{stem}.{locale}{suffix}")

    def _list(self, file: TextFile) -> Listing:
        root = xml.parse(file)
        if root.tag != "root":
            raise file.error(
                root.start, f"the outermost element is <{root.name}>", "A .resx file has <root>."
            )
        listing = Listing(file, xml_blocks.content_start(file.text, root), [])
        for node, start, end, note in xml_blocks.children(file.text, root):
            if node.tag != "data":
                listing.start = listing.start if listing.blocks else end
                continue
            block = Block(node.attributes.get("name", ""), start, end)
            if _is_text(node) and (value := node.child("value")):
                block.values[block.name] = xml_blocks.value(file.text, value, value.text)
                block.note = comment.text.strip() if (comment := node.child("comment")) else note
            listing.blocks.append(block)
        return listing

    def _with_room(self, file: TextFile) -> TextFile:
        return xml_blocks.with_room(file)

    def _block(self, model: Block, old: Block | None, target: Listing, texts: Mapping[str, str]) -> str:
        return super()._block(model, old if old and old.values else None, target, texts)

    def _spell(self, key: str, text: str, model: Block) -> str:
        if xml.FORBIDDEN.search(text):
            raise self.refusal(key, "XML cannot hold one of its control characters")
        return f"<value>{self._source.file.adopt(xml.escape(text))}</value>"

    def _finish(self, target: Listing, text: str, locale: str) -> bytes:
        return xml.encode(target.file, text)


def _is_text(node: xml.Node) -> bool:
    """Windows Forms keeps its controls' names and classes under keys that begin with >>."""
    kind = node.attributes.get("type", "System.String").partition(",")[0].strip()
    is_designers = node.attributes.get("name", "").startswith(">>")
    return kind == "System.String" and "mimetype" not in node.attributes and not is_designers


parse = Resx
