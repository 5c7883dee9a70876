"""A string catalog: JSON with each string's comment and its texts in all locales."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from cotton.entries import Entry, Existing, ReadOptions
from cotton.formats.document import Changes
from cotton.formats.json import syntax
from cotton.formats.json.locale_members import LocaleMembers, Parsed
from cotton.formats.json.syntax import Node
from cotton.formats.plural_entries import plural_entries
from cotton.formats.text import Edit, TextFile
from cotton.formats.xcstrings import units
from cotton.formats.xcstrings.units import Route
from cotton.locales import plural_categories

_UNFINISHED = ("new", "needs_review")
# Where Xcode puts a string, and a locale within it.
_STRING_INDENT, _LOCALE_INDENT = " " * 4, " " * 8


@dataclass(slots=True)
class _String:
    # The source locale's member. Without one, the key is the text.
    model: Node
    entries: dict[Route, Entry] = field(default_factory=dict)


class Catalog(LocaleMembers):
    format = "xcstrings"
    markup = "apple"
    sorts_members = True

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        file = TextFile(data, name, options.encoding)
        root = syntax.parse(file)
        if not root.string("sourceLanguage") or "strings" not in root.by_name():
            raise file.error(
                root.start, "the catalog lacks `sourceLanguage` or `strings`", "Save it from Xcode."
            )
        super().__init__(file, root, options, root.string("sourceLanguage"))
        self._strings = {
            key: self._string(key, record)
            for key, record in _records(root).items()
            if key.strip() and _member(record, "shouldTranslate").spelled != "false"
        }
        self.entries = [entry for one in self._strings.values() for entry in one.entries.values()]
        self.keyed_by_text = sum(entry.key == entry.text for entry in self.entries) * 2 > len(self.entries)
        self._zeros = {
            units.key_of(key, route)
            for key, one in self._strings.items()
            for route, _ in units.units(one.model)
            if route[-1:] == ("zero",)
        }
        self._find_locales()

    @property
    def count(self) -> int:
        return sum(bool(one.entries) for one in self._strings.values())

    def applies(self, entry: Entry, locale: str, base: bytes | None = None) -> bool:
        # Apple looks for `zero` in every language.
        return not entry.plural or entry.plural in plural_categories(locale) or entry.key in self._zeros

    def _string(self, key: str, record: Node) -> _String:
        found = _String(_member(_member(record, "localizations"), self._label))
        row, note = self._source.file.line(record.start), record.string("comment")
        texts = {route: unit.string("value") for route, unit in units.units(found.model)} or {(): key}
        for route, text in texts.items():
            if text.strip() and not units.is_plural(route):
                found.entries[route] = Entry(units.key_of(key, route), text, row, note=note)
            elif text.strip() and route not in found.entries:
                forms = {
                    one[-1]: form for one, form in texts.items() if one[:-1] == route[:-1] and form.strip()
                }
                message = Entry(units.key_of(key, route[:-1]), "", row, note=note)
                found.entries |= {(*route[:-1], one.plural): one for one in plural_entries(message, forms)}
        return found

    def _holders(self, root: Node) -> Iterator[tuple[str, Node]]:
        """A string that has no localizations yet is its own holder."""
        for key, record in _records(root).items():
            own = _member(record, "localizations")
            yield key, own if own.members else record

    def _routes(self, key: str, member: Node) -> dict[Route, tuple[Route, Node]]:
        """A locale's units, each with its own route, by the source's.

        A locale may vary a text that the source does not, or the reverse. Then `other` stands for the text.
        """
        found = {route: (route, unit) for route, unit in units.units(member)}
        for route in self._strings[key].entries if key in self._strings else ():
            alike = [(*route, "variations", kind, "other") for kind in ("plural", "device")]
            if route[-1:] == ("other",) and route[:-3] not in self._strings[key].entries:
                alike.append(route[:-3])
            for own in alike:
                if own in found and route not in found:
                    found[route] = found.pop(own)
        return found

    def _texts(self, key: str, member: Node, locale: str, file: TextFile) -> Mapping[str, Existing]:
        known = self._strings[key].entries if key in self._strings else None
        return {
            units.key_of(key, route): Existing(
                unit.string("value"), unit.string("state") in _UNFINISHED, file.line(unit.start)
            )
            for route, (_, unit) in self._routes(key, member).items()
            if known is None or route in known
        }

    def _spell(self, key: str, old: Node | None, locale: str, changes: Changes) -> str | None:
        string, held = self._strings.get(key, _String(Node())), self._routes(key, old) if old else {}
        texts = {
            route: unit.string("value") for route, (_, unit) in held.items() if unit.string("value").strip()
        }
        unfinished = {route for route, (_, unit) in held.items() if unit.string("state") in _UNFINISHED}
        changed = {
            route: changes[one.key]
            for route, one in string.entries.items()
            if one.key in changes
            and (changes[one.key] != texts.get(route) or route in unfinished & texts.keys())
        }
        if not changed:
            return old.spelled if old else None
        tree = units.plain(old) if old and old.bracket == "{" else {}
        model = units.plain(string.model) if string.model.bracket == "{" else {}
        for route, (own, unit) in held.items():
            if len(own) < len(route):  # The locale's single text becomes a variation.
                units.put(tree, own, None, model)
                units.put(tree, route, units.plain(unit), model)
        for route, text in changed.items():
            own = max(route, held[route][0], key=len) if route in held else route
            units.put(tree, own, _unit(text, "translated") if text else None, model)
        # A string that has any text needs its frame, and the variations on which the others fall back.
        texts = {route: text for route, text in (texts | changed).items() if text}
        for route, one in string.entries.items():
            if texts and route not in texts and route[-1:] in ((), ("other",)):
                units.put(tree, route, _unit(one.text, "new"), model)
        return units.spell(tree, _LOCALE_INDENT) if tree else None

    def _edit(self, key: str, values: Mapping[str, str | None], target: Parsed) -> Edit:
        holder = target.holders[key]
        if holder.name == "localizations" != key:
            return super()._edit(key, values, target)
        members = (
            f'\n{_LOCALE_INDENT}"{name}" : {value}'
            for name, value in sorted(values.items())
            if value and self._is_translation(holder, name)
        )
        spelled = "{" + ",".join(members) + f"\n{_STRING_INDENT}  }}"
        return self._with_members(holder, {"localizations": spelled}, target.file)

    def _first_member(self, holder: Node) -> Node:
        return Node(lead=f"\n{_STRING_INDENT}  ", head='"" : ')


def _member(node: Node, name: str) -> Node:
    return next((member for member in node.members if member.name == name), Node())


def _records(root: Node) -> dict[str, Node]:
    return {str(one.name): one for one in _member(root, "strings").members if one.bracket == "{"}


def _unit(text: str, state: str) -> dict[str, str]:
    return {"state": f'"{state}"', "value": json.dumps(text, ensure_ascii=False)}


parse = Catalog
