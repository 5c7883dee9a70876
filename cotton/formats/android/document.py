"""Android's strings.xml: strings, plurals and string arrays."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from cotton.entries import Entry
from cotton.errors import InputError
from cotton.formats import xml, xml_blocks
from cotton.formats.android import folders, strings
from cotton.formats.document import Changes
from cotton.formats.keyed import Block, KeyedFile, Listing
from cotton.formats.paths import Place
from cotton.formats.plural_entries import plural_entries
from cotton.formats.repeats import Repeat, find_repeats
from cotton.formats.structure import Structure
from cotton.formats.text import TextFile, splice
from cotton.locales import CATEGORIES, plural_categories

_KINDS = ("string", "plurals", "string-array")
_LIMIT = re.compile(r"\[CHAR[ _]LIMIT ?[=:] ?([1-9]\d{0,5})\]", re.IGNORECASE)


@dataclass(slots=True, kw_only=True)
class Resource(Block):
    node: xml.Node
    key: str
    # The elements that hold its texts or references, by key.
    items: dict[str, xml.Node]


class Android(KeyedFile):
    format = "android"
    markup = "android"
    may_be_empty = True

    def applies(self, entry: Entry, locale: str, base: bytes | None = None) -> bool:
        return not entry.plural or entry.plural in plural_categories(locale)

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        found = Structure()
        for one in _resources(self._listing(data, name)):
            if one.node.tag == "plurals":
                # The app stops at a number for which it finds no form.
                has_other = data is None or f"{one.key}[other]" in one.items
                found.lines[one.name] = {("other",): "a text"} if has_other else {}
            elif one.node.tag == "string-array":
                found.lines[one.name] = {(): f"a list of {len(one.items)}"}
                references = (
                    (n, item) for n, item in enumerate(one.items.values()) if strings.is_reference(item)
                )
                found.lines[one.name] |= {(n,): item.text.strip() for n, item in references}
        return found

    def repeats(self, locale: str = "", data: bytes | None = None, name: str = "") -> list[Repeat]:
        """The compiler refuses a repeated name even if the texts agree."""
        resources = [] if locale and data is None else _resources(self._listing(data, name))
        names = ((one.name.removeprefix("string/"), "", one.node.line) for one in resources)
        return find_repeats(names, fatal=True)

    def short_arrays(self, data: bytes, name: str) -> Iterable[tuple[str, int, int, int]]:
        for one in _resources(self._listing(data, name)):
            model = self._models.get(one.name)
            is_array = one.node.tag == "string-array"
            if is_array and isinstance(model, Resource) and len(one.items) < len(model.items):
                yield f"{one.key}[{len(one.items)}]", one.node.line, len(one.items), len(model.items)

    @cached_property
    def _namespaces(self) -> dict[str, str]:
        stated = xml.parse(self._source.file).attributes
        return {name: value for name, value in stated.items() if name.startswith("xmlns:")}

    def _place(self, locale: str) -> Place:
        return folders.place(self.name, locale, self.options.locale_names)

    def _list(self, file: TextFile) -> Listing:
        root = xml.parse(file)
        if root.tag != "resources":
            raise file.error(
                root.start, f"the outermost element is <{root.name}>", "Android needs <resources>."
            )
        blocks: list[Block] = []
        wanted = _is_translatable(root) and not PurePosixPath(file.name).name.startswith("donottranslate")
        for node, start, end, note in xml_blocks.children(file.text, root):
            key = "@".join(node.attributes[one] for one in ("name", "product") if one in node.attributes)
            items = _items(node, key)
            block = Resource(f"{node.tag}/{key}", start, end, note=note, node=node, key=key, items=items)
            for key, item in items.items() if wanted and _is_translatable(node) else ():
                if _is_translatable(item) and not strings.is_reference(item):
                    block.values[key] = xml_blocks.value(file.text, item, strings.text_of(file.text, item))
            blocks.append(block)
        return Listing(file, xml_blocks.content_start(file.text, root), blocks)

    def _entries(self, block: Block) -> Iterator[Entry]:
        assert isinstance(block, Resource)
        limit = int(stated[1]) if (stated := _LIMIT.search(block.note)) else None
        if block.node.tag == "plurals" and block.texts:
            forms = {block.items[key].attributes["quantity"]: text for key, text in block.texts.items()}
            yield from plural_entries(
                Entry(block.key, "", block.node.line, note=block.note, max_length=limit), forms
            )
            return
        scene = block.key if block.node.tag == "string-array" else ""
        for key, text in block.texts.items():
            yield Entry(key, text, block.values[key].row, scene=scene, note=block.note, max_length=limit)

    def _wanted(self, model: Block, held: Mapping[str, str], changes: Changes) -> dict[str, str]:
        assert isinstance(model, Resource)
        if model.node.tag != "plurals":
            translated = super()._wanted(model, held, changes)
            # An array cannot leave an item out without moving the rest.
            return model.texts | translated if translated else {}
        keys = (f"{model.key}[{category}]" for category in CATEGORIES)
        forms = {key: text for key in keys if (text := changes.get(key, held.get(key)))}
        if forms and model.texts:
            other = f"{model.key}[other]"
            forms.setdefault(other, model.texts.get(other) or list(model.texts.values())[-1])
        return forms

    def _fits(self, model: Block, old: Block) -> bool:
        assert isinstance(model, Resource) and isinstance(old, Resource)
        return old.node.tag != "string-array" or not old.values or len(old.items) == len(model.items)

    def _block(self, model: Block, old: Block | None, target: Listing, texts: Mapping[str, str]) -> str:
        assert isinstance(model, Resource)
        if model.node.tag != "plurals":
            usable = (
                old if old and old.values.keys() == model.values.keys() and self._fits(model, old) else None
            )
            return super()._block(model, usable, target, texts)
        if old and old.values.keys() == texts.keys():
            return super()._block(model, old, target, texts)
        text, items = self._source.file.text, model.node.children
        forms = xml.space_before(text, items[0]).join(self._spell(key, texts[key], model) for key in texts)
        edit = items[0].start, xml.end_of(text, items[-1]), forms
        return target.file.adopt(splice(text, [edit], model.start, model.end))

    def _spell(self, key: str, text: str, model: Block) -> str:
        """The whole element."""
        assert isinstance(model, Resource)
        source, item = self._source.file.text, model.items.get(key)
        like = item or list(model.items.values())[-1]
        tag = xml.opened(xml.start_tag(source, like))
        if item is None:
            tag = xml.with_attributes(tag, [("quantity", key[len(model.key) + 1 : -1])])
        if model.node.tag == "string" and strings.needs_unformatted(text):
            tag = xml.with_attributes(tag, [("formatted", "false")])
        elements = strings.elements_in(model.node) - {"item"}
        content = strings.spell(text, elements, cdata="<![CDATA[" in source[like.start : like.closing])
        spelled = f"{tag}{content}</{like.name}>"
        try:
            if elements:
                xml.parse(TextFile(spelled.encode(), self.name, "utf-8"))
        except InputError:
            raise self.refusal(key, "its tags do not pair up") from None
        return spelled

    def _with_room(self, file: TextFile) -> TextFile:
        return xml_blocks.with_room(file)

    def _finish(self, target: Listing, text: str, locale: str) -> bytes:
        root = xml.parse(target.file)
        tag = xml.start_tag(target.file.text, root)
        # A block that comes from the source brings its prefixes, such as `tools:` and `xliff:`.
        stated = [
            (name, value)
            for name, value in self._namespaces.items()
            if name not in root.attributes and re.search(rf"[<\s]{re.escape(name[6:])}:\w", text)
        ]
        if "tools:locale" in root.attributes and target is self._source and text != target.file.text:
            stated.append(("tools:locale", locale))
        edit = root.start, root.start + len(tag), xml.with_attributes(tag, stated)
        return xml.encode(target.file, splice(text, [edit]))


def _resources(listing: Listing) -> list[Resource]:
    return [one for one in listing.blocks if isinstance(one, Resource) and one.node.tag in _KINDS]


def _is_translatable(node: xml.Node) -> bool:
    return node.attributes.get("translatable", "").lower() != "false"


def _items(node: xml.Node, key: str) -> dict[str, xml.Node]:
    items = [child for child in node.children if child.tag == "item"]
    if node.tag == "plurals":
        forms = ((item.attributes.get("quantity"), item) for item in items)
        return {f"{key}[{category}]": item for category, item in forms if category in CATEGORIES}
    if node.tag == "string-array":
        return {f"{key}[{index}]": item for index, item in enumerate(items)}
    return {key: node} if node.tag == "string" else {}


parse = Android
