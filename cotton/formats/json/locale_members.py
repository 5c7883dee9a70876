"""A JSON file in which some objects have a member for each locale, so that all locales share the file."""

import json
import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from cotton.entries import Existing, ReadOptions
from cotton.formats.document import Changes, Document, Texts
from cotton.formats.json import syntax
from cotton.formats.json.syntax import Node
from cotton.formats.paths import Place, spell
from cotton.formats.repeats import Repeat, find_repeats
from cotton.formats.structure import Address, Structure, Values
from cotton.formats.text import Edit, TextFile, splice
from cotton.locales import closest, from_label


@dataclass(slots=True)
class Parsed:
    file: TextFile
    root: Node
    # By key, the objects whose members are locales.
    holders: dict[str, Node]


class LocaleMembers(Document):
    multilingual = True
    # Whether a new member goes where its name sorts, and not last.
    sorts_members = False

    def __init__(self, file: TextFile, root: Node, options: ReadOptions, source_label: str) -> None:
        super().__init__(file.name, options)
        self._label = source_label
        self.source_locale = from_label(source_label, options.locale_names)
        self._source = self._last = Parsed(file, root, dict(self._holders(root)))

    def _find_locales(self) -> None:
        """To be called once the entries are known."""
        self.locales = tuple(one for one in self._labels(self._source) if self.translations(one))

    def own_locale(self) -> str | None:
        return super().own_locale() if self.locales else self.source_locale

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        return Structure(self._script(self._parsed(data, name)))

    def repeats(self, locale: str = "", data: bytes | None = None, name: str = "") -> list[Repeat]:
        parsed = self._parsed(data, name)
        return list(_repeats(parsed.root, parsed.file, ())) if data is not None or not locale else []

    def _place(self, locale: str) -> Place:
        return PurePosixPath(self.name).parent, PurePosixPath(self.name).name

    def _parsed(self, data: bytes | None, name: str) -> Parsed:
        if data is None or data == self._source.file.data:
            return self._source
        # An export is read once for each of its locales.
        if data != self._last.file.data:
            root = syntax.parse(file := self._open(data, name))
            self._last = Parsed(file, root, dict(self._holders(root)))
        return self._last

    def _is_translation(self, holder: Node, name: str | int) -> bool:
        return name != self._label and bool(from_label(str(name), self.options.locale_names))

    def _labels(self, parsed: Parsed) -> dict[str, str]:
        """What the file calls each locale but the source's."""
        holders = parsed.holders.values()
        names = {
            str(m.name): None for one in holders for m in one.members if self._is_translation(one, m.name)
        }
        return {from_label(name, self.options.locale_names) or name: name for name in names}

    def _label_of(self, locale: str, labels: Mapping[str, str]) -> str:
        if known := closest(locale, labels):
            return labels[known]
        return self.options.locale_names.get(locale) or spell(
            locale, max((self._label, *labels.values()), key=len)
        )

    def _script(self, parsed: Parsed) -> Values:
        """Every value but the translations."""
        holders = set(map(id, parsed.holders.values()))

        def walk(node: Node, path: Address) -> Iterator[tuple[Address, str]]:
            for name, member in node.by_name().items():
                if not (id(node) in holders and self._is_translation(node, name)):
                    yield from (
                        walk(member, (*path, name)) if member.bracket else [((*path, name), member.value)]
                    )

        return {(key,): "a line" for key in parsed.holders} | dict(walk(parsed.root, ()))

    def _read(self, locale: str, data: bytes | None, name: str) -> Mapping[str, Existing]:
        parsed = self._parsed(data, name)
        label, found = self._label_of(locale, self._labels(parsed)), dict[str, Existing]()
        for key, holder in parsed.holders.items():
            if label != self._label and (member := holder.by_name().get(label)):
                found.update(self._texts(key, member, locale, parsed.file))
        return found

    def _write(self, texts: Texts, base: bytes | None) -> bytes:
        old = self._parsed(base, self.destination(""))
        # While the script is as the base has it, the base is edited, and so keeps its own looks.
        target = (
            old if old is self._source or self._script(old) == self._script(self._source) else self._source
        )
        labels = self._labels(target) | self._labels(old)
        spelled = {locale: self._label_of(locale, labels) for locale in texts}
        edits = []
        for key, holder in target.holders.items():
            theirs = old.holders.get(key, holder)
            held = holder.by_name() | {
                m.name: m for m in theirs.members if self._is_translation(theirs, m.name)
            }
            values: dict[str, str | None] = {str(name): member.spelled for name, member in held.items()}
            for locale, label in spelled.items():
                values[label] = self._spell(key, held.get(label), locale, texts[locale])
            if any(
                value != (m.spelled if (m := holder.by_name().get(n)) else None)
                for n, value in values.items()
            ):
                edits.append(self._edit(key, values, target))
        text = splice(target.file.text, edits)
        if not target.file.can_hold(text):
            text = re.sub(r"[^\0-~]+", lambda match: json.dumps(match[0])[1:-1], text)
        return target.file.encode(text)

    def _edit(self, key: str, values: Mapping[str, str | None], target: Parsed) -> Edit:
        return self._with_members(target.holders[key], values, target.file)

    def _with_members(self, holder: Node, values: Mapping[str, str | None], file: TextFile) -> Edit:
        """Sets, adds and removes members. New ones are laid out like the object's last."""
        present = holder.by_name()
        members = [(one, values.get(str(one.name), one.spelled)) for one in holder.members]
        like = holder.members[-1] if holder.members else self._first_member(holder)
        space = like.lead[len(like.lead.rstrip()) :]
        lead = "\n" + space.rpartition("\n")[2] if "\n" in space else space or " " * like.head.endswith(" ")
        colon = like.head[len(like.head.rstrip(": \t")) :]
        for name, value in values.items():
            if value and name not in present:
                new = Node(name, file.adopt(lead), json.dumps(name, ensure_ascii=False) + colon)
                after = (
                    n for n, (one, _) in enumerate(members) if self.sorts_members and str(one.name) > name
                )
                members.insert(next(after, len(members)), (new, file.adopt(value)))
        shape = (
            holder if holder.members else replace(holder, closing=file.adopt(lead.removesuffix("  ") + "}"))
        )
        return holder.start, holder.start + len(holder.spelled), syntax.assemble(shape, members, file.newline)

    def _first_member(self, holder: Node) -> Node:
        """How the first member of an empty object is laid out."""
        return Node(head='"": ')

    @abstractmethod
    def _holders(self, root: Node) -> Iterator[tuple[str, Node]]: ...

    @abstractmethod
    def _texts(self, key: str, member: Node, locale: str, file: TextFile) -> Mapping[str, Existing]:
        """The translations in a locale's member."""

    @abstractmethod
    def _spell(self, key: str, old: Node | None, locale: str, changes: Changes) -> str | None:
        """A locale's member after the changes, or None to have none."""


def _repeats(node: Node, file: TextFile, path: Address) -> Iterator[Repeat]:
    present = node.by_name()
    if len(present) < len(node.members):
        names = ((".".join(map(str, (*path, one.name))), one) for one in node.members)
        yield from find_repeats((key, one.value, file.line(one.start)) for key, one in names)
    for name, member in present.items():
        if member.bracket:
            yield from _repeats(member, file, (*path, name))
