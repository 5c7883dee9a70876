"""XLIFF 1.2 and 2.0."""

from collections.abc import Iterator, Mapping, Sequence

from cotton.entries import Existing, ReadOptions
from cotton.errors import InputError
from cotton.formats import xml
from cotton.formats.document import Changes, Document, Keys, Texts
from cotton.formats.paths import Place, locale_in_path, localized
from cotton.formats.repeats import Repeat, find_repeats
from cotton.formats.structure import Structure, Values
from cotton.formats.text import Edit, splice
from cotton.formats.xliff.inline import spell, text_of
from cotton.formats.xliff.units import CONTAINERS, UNITS, TransUnit, Tree, has_several_files, label, read_tree
from cotton.formats.xml import Node
from cotton.locales import closest, from_label

# The attributes of a unit that say how far one locale has got with it.
_PROGRESS = ("approved", "phase-name")


class Xliff(Document):
    format = "xliff"
    bilingual = True

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(name, options)
        self._source = tree = read_tree(self._open(data, name))
        segments = [segment for segment in tree.all_segments() if text_of(segment.source).strip()]
        self.entries = [segment.entry() for segment in segments]
        self._count = len({segment.unit for segment in segments})
        if any(child.tag != "cp" for segment in segments for child in segment.source.children):
            self.markup = "xliff"
        self.source_locale = from_label(tree.language("source"), options.locale_names)
        target = from_label(tree.language("target"), options.locale_names)
        if target is None and any(segment.target for segment in segments):
            target = locale_in_path(name, options.locale_names, translated=True)
        if target and not closest(target, [self.source_locale or "en"]):
            self.locales = (target,)

    @property
    def count(self) -> int:
        return self._count

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        tree = self._source if data is None else self._load(data, name)
        return Structure(_values(tree.root, ()))

    def repeats(self, locale: str = "", data: bytes | None = None, name: str = "") -> list[Repeat]:
        tree = self._source if data is None else self._load(data, name)
        return find_repeats(
            (
                "/".join(filter(None, (segments[0].scene, label(unit)))),
                "".join(one.existing().text if locale else text_of(one.source) for one in segments),
                unit.line,
            )
            for unit, segments in tree.segments.items()
            if segments and label(unit)
        )

    def _place(self, locale: str) -> Place:
        return localized(self.name, locale, self.options.locale_names, "{stem}.{locale}{suffix}")

    def _load(self, data: bytes, name: str) -> Tree:
        return read_tree(self._open(data, name), name_files=has_several_files(self._source))

    def _read(self, locale: str, data: bytes | None, name: str) -> Mapping[str, Existing]:
        if not (self._holds(locale) if data is None else data.strip()):
            return {}
        tree = self._source if data is None else self._load(data, name)
        return {segment.key: segment.existing() for segment in tree.all_segments()}

    def _write(self, texts: Texts, base: bytes | None) -> bytes:
        [(locale, changes)] = texts.items()
        source = self._source
        old = self._load(base, self.destination(locale)) if base else source if self._holds(locale) else None
        if old and (old.is_version_2 != source.is_version_2 or not old.root.child("file")):
            problem = "it has no <file>, or is of another XLIFF version than its source"
            raise InputError(problem, "Convert it, or move it away.", file=old.file.name)
        writer = _Writer(self, source, old, changes, self.options.locale_names.get(locale, locale))
        file = (old or source).file
        return xml.encode(file, splice(file.text, writer.edits()))


class _Writer:
    def __init__(
        self, document: Document, source: Tree, old: Tree | None, changes: Changes, language: str
    ) -> None:
        self._document, self._source, self._old = document, source, old
        self._changes, self._language = changes, language
        self._before = {segment.key: segment for segment in old.all_segments()} if old else {}

    def edits(self) -> list[Edit]:
        source, old = self._source, self._old
        if old is None:
            return list(self._copy(source.root))
        edits = list(self._merge(old, source.root, old.root))
        # What is copied from the source may use its namespaces.
        missing = [
            (name, value)
            for name, value in source.root.attributes.items()
            if name.startswith("xmlns:") and name not in old.root.attributes
        ]
        if old.is_version_2 and not old.language("target"):
            missing.append(("trgLang", self._language))
        return [*edits, _set(old, old.root, *missing)] if edits else []

    def _copy(self, node: Node) -> Iterator[Edit]:
        """Edits that turn a part of the source into the locale's."""
        source = self._source
        if node.tag == ("xliff" if source.is_version_2 else "file"):
            yield _set(
                source, node, ("trgLang" if source.is_version_2 else "target-language", self._language)
            )
        for segment in source.segments.get(node, ()):
            before = self._before.get(segment.key)
            text = self._changes.get(segment.key, before.existing().text if before else None)
            # A translation that is only carried over keeps its state.
            state = before.state if before and segment.key not in self._changes else ""
            yield from self._target(source, segment, text, state)
        for child in _structure(node).values():
            yield from self._copy(child)

    def _copied(self, node: Node) -> str:
        text = self._source.file.text
        return splice(text, self._copy(node), node.start, xml.end_of(text, node))

    def _merge(self, old: Tree, wanted: Node, present: Node) -> Iterator[Edit]:
        """Edits that make an element of the base follow the source's."""
        text = old.file.text
        if wanted.tag in UNITS:
            yield from self._merge_unit(old, wanted, present)
            return
        theirs, ours = _structure(wanted), _structure(present)
        if theirs and not ours:
            yield present.start, xml.end_of(text, present), self._copied(wanted)
            return
        if present.tag == "file" and not old.is_version_2 and not old.language("target") and self._changes:
            yield _set(old, present, ("target-language", self._language))
        first = next(iter(ours.values()), present)
        at = first.start - len(xml.space_before(text, first))
        for name, node in theirs.items():
            if name in ours:
                yield from self._merge(old, node, ours[name])
                at = xml.end_of(text, ours[name])
            else:
                yield at, at, xml.space_before(text, first) + self._copied(node)
        yield from (_remove(old, node) for name, node in ours.items() if name not in theirs)

    def _merge_unit(self, old: Tree, wanted: Node, present: Node) -> Iterator[Edit]:
        segments = old.segments.get(present, [])
        ours = self._source.segments.get(wanted, [])
        if _sources(segments) != _sources(ours) or _source_text(wanted) != _source_text(present):
            yield present.start, xml.end_of(old.file.text, present), self._copied(wanted)
            return
        edits: list[Edit] = []
        for segment in segments:
            existing = segment.existing()
            text = self._changes.get(segment.key, existing.text) or ""
            if text != existing.text or (text and existing.fuzzy and segment.key in self._changes):
                edits += self._target(old, segment, text, "")
        if changed := [
            item for item in _attributes(wanted).items() if item not in present.attributes.items()
        ]:
            # A new translation may have changed the same tag.
            start, end, tag = next((edit for edit in edits if edit[0] == present.start), _set(old, present))
            edits = [edit for edit in edits if edit[0] != start]
            edits.append((start, end, xml.with_attributes(tag, changed)))
        yield from edits

    def _target(self, tree: Tree, segment: TransUnit, text: str | None, state: str) -> Iterator[Edit]:
        file, holder, target = tree.file.text, segment.holder, segment.target
        if tree.is_version_2 and (state or "state" in holder.attributes):
            yield _set(tree, holder, ("state", (state or "translated") if text else "initial"))
        elif holder.attributes.get("approved") == "yes":
            yield _set(tree, holder, ("approved", "no"))
        if not text:
            yield from [_remove(tree, target)] if target else []
            return
        name = segment.source.name.removesuffix("source") + "target"
        tag = xml.opened(xml.start_tag(file, target)) if target else f"<{name}>"
        if not tree.is_version_2 and (state or segment.state):
            tag = xml.with_attributes(tag, [("state", state or "translated")])
        if target and "xml:lang" in target.attributes:
            tag = xml.with_attributes(tag, [("xml:lang", self._language)])
        if not target and "xml:space" in segment.source.attributes:
            tag = xml.with_attributes(tag, [("xml:space", segment.source.attributes["xml:space"])])
        element = f"{tag}{self._content(tree, segment, text)}</{name}>"
        if target:
            yield target.start, xml.end_of(file, target), element
        else:
            at = xml.end_of(file, holder.child("seg-source") or segment.source)
            yield at, at, xml.space_before(file, segment.source) + element

    def _content(self, tree: Tree, segment: TransUnit, text: str) -> str:
        models = [(tree.file.text, segment.source)]
        if self._old and (before := self._before.get(segment.key)) and before.target:
            models.append((self._old.file.text, before.target))
        try:
            return spell(text, models, code_points=tree.is_version_2)
        except ValueError as error:
            raise self._document.refusal(segment.key, str(error)) from None


def _structure(node: Node) -> dict[str, Node]:
    """The files, groups and units in an element, under names that match across locales."""
    children = [child for child in node.children if child.tag in (*CONTAINERS, *UNITS, "bin-unit")]
    # Tools rename a lone <file> after its locale.
    if len(children) == 1 and children[0].tag == "file":
        return {"file": children[0]}
    keys = Keys()
    return {keys.unique(f"{child.tag} {label(child)}"): child for child in children}


def _values(parent: Node, path: tuple[str, ...]) -> Values:
    values: Values = {}
    for name, node in _structure(parent).items():
        here = path if name in ("file", "body ") else (*path, name)
        if node.tag in UNITS:
            values |= {(*here, attribute): value for attribute, value in _attributes(node).items()}
            values[*here, "source"] = _source_text(node)
        else:
            values |= {here or (node.tag,): "an element", **_values(node, here)}
    return values


def _attributes(unit: Node) -> dict[str, str]:
    """Without those of other tools, which keep each locale's own records in them."""
    return {
        name: value
        for name, value in unit.attributes.items()
        if name not in _PROGRESS and (":" not in name or name.endswith(":sizeRestriction"))
    }


def _source_text(unit: Node) -> str:
    """A unit's source, be it for translation or not."""
    holders = [unit, *(child for child in unit.children if child.tag in ("segment", "ignorable"))]
    return "".join(text_of(source) for holder in holders if (source := holder.child("source")))


def _sources(segments: list[TransUnit]) -> list[tuple[str, str]]:
    return [(segment.key, text_of(segment.source)) for segment in segments]


def _set(tree: Tree, node: Node, *attributes: tuple[str, str]) -> Edit:
    tag = xml.start_tag(tree.file.text, node)
    return node.start, node.start + len(tag), xml.with_attributes(tag, attributes)


def _remove(tree: Tree, node: Node) -> Edit:
    text = tree.file.text
    return node.start - len(xml.space_before(text, node)), xml.end_of(text, node), ""


parse = Xliff
