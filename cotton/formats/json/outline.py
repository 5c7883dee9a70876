"""Which strings of a JSON file are text, and what each is called."""

import fnmatch
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from cotton.formats.document import Keys
from cotton.formats.json import numbered_plurals
from cotton.formats.json.game_data import is_identifier
from cotton.formats.json.syntax import Node
from cotton.formats.paths import WORDS
from cotton.locales import CATEGORIES, recognize

# Names of members and, in an array, positions.
Path = tuple[str | int, ...]
Members = dict[str | int, Node]
# By a member's name, its category and the text of its sibling.
Plurals = dict[str | int, tuple[str, str]]

_LOCALE_FIELDS = ("@@locale", "localeCode", "locale", "culture", "language", "lang")
_WRAPPERS = ("messages", "texts", "translations", "strings")
_MESSAGE_FIELDS = ("message", "defaultMessage")
# In a list of records these say which line it is, and are no text.
_RECORD_FIELDS = {"id", "key", "speaker", "listener", "scene", "note", "comment", "context"}
_COUNT = re.compile(r"\{\{\s*count\b")
_PLURAL = re.compile(rf"(.+)_({'|'.join(CATEGORIES)})", re.DOTALL)


@dataclass(slots=True)
class TextPlace:
    """A place for a translation."""

    key: str
    # For a plural form that the source lacks, its `_other`.
    node: Node
    # The object that describes the string, if there is one.
    record: Node | None
    plural: str = ""
    sibling: str = ""


class Outline:
    def __init__(self, root: Node, name: str, text_fields: Sequence[str] = ()) -> None:
        top = root.by_name()
        self.root = root
        self.locale_field = next((field for field in _LOCALE_FIELDS if is_code(root.string(field))), "")
        objects = [member.name for member in root.members if member.bracket == "{"]
        wrapped = self.locale_field and len(objects) == 1 and objects[0] in _WRAPPERS
        # As in {"en": {...}}.
        self.locale_root = str(objects[0]) if len(top) == 1 and objects and are_locales(root) else ""
        self._wrapper = objects[0] if wrapped or self.locale_root else None
        self.described = _has_descriptions(top, name)
        # Each container's members, with all plural forms.
        self.members: dict[Path, dict[str | int, Node]] = {}
        # Each object's plurals in the older style. In other engines `sword_plural` is a key like any other.
        self.numbered: dict[Path, list[str]] = {}
        self._counts = "_plural" in root.spelled and bool(_COUNT.search(root.spelled))
        self._named = re.compile("|".join(map(fnmatch.translate, text_fields))) if text_fields else None
        self._record_fields = _RECORD_FIELDS - {field.rpartition(".")[2].lower() for field in text_fields}
        self._top = top
        # Whether the user has said which strings are text.
        self.is_data = bool(text_fields)
        # The strings that are neither text nor metadata.
        self._constants: set[str] = set()
        self.places = dict(self._places(root, (), Keys()))

    def is_metadata(self, path: Path) -> bool:
        if len(path) == 1 and self._wrapper:
            return path[0] != self._wrapper
        if len(path) == 1:
            return str(path[0]).startswith("@") or path[0] in ("$schema", self.locale_field or None)
        if self.described:
            return path[1] not in _MESSAGE_FIELDS
        return isinstance(path[-2], int) and str(path[-1]).lower() in self._record_fields

    def is_header(self, path: Path) -> bool:
        """What a file says of itself, such as its locale and authors. Each locale has its own."""
        return len(path) == 1 and self.is_metadata(path)

    def is_note(self, path: Path) -> bool:
        """What describes a message to its translator: ARB's `@key`, or a `description` beside it."""
        if len(path) == 1:
            return str(path[0]).startswith("@") and str(path[0])[1:] in self._top
        return self.described and path[1] == "description"

    def holds_several_locales(self) -> bool:
        """As in {"en": {...}, "de": {...}} or {"key": {"en": "...", "de": "..."}}."""
        members = self.root.members
        if not members or not all(member.bracket == "{" for member in members):
            return False
        by_key = all(member.members[1:] and are_locales(member) for member in members)
        return by_key or (len(members) > 1 and are_locales(self.root))

    def names(self, path: Path) -> list[str]:
        """The parts of a path that make its key."""
        return list(map(str, path[:1] if self.described else path[1:] if self._wrapper else path))

    def strings(self, node: Node, path: Path = ()) -> Iterator[tuple[Path, Node]]:
        """The texts in a translated file."""
        for name, member in node.by_name().items():
            if not self.is_metadata(place := (*path, name)):
                if member.bracket:
                    yield from self.strings(member, place)
                elif member.text and (place in self.places or member.text not in self._constants):
                    yield place, member

    def rename_plurals(self, node: Node, locale: str, path: Path = ()) -> None:
        """Gives the older plurals in a translated file the names that they have here."""
        if path in self.numbered:
            numbered_plurals.rename(node, self.numbered[path], locale)
        for member in node.members if self.numbered else ():
            self.rename_plurals(member, locale, (*path, member.name))

    def plural_spellings(self, locale: str) -> dict[Path, str]:
        return {
            (*path, name): spelled
            for path, stems in self.numbered.items()
            for stem in stems
            for name, spelled in numbered_plurals.spellings(stem, locale).items()
        }

    def unnamed_key(self) -> str:
        """The key of some string, if the text fields match none at all, not even a blank one."""
        keys = [
            ".".join(self.names((*path, name)))
            for path, members in (self.members.items() if self._named and not self.places else ())
            for name, member in members.items()
            if member.text is not None and not self.is_metadata((*path, name))
        ]
        return keys[0] if keys and self._named and not any(map(self._named.match, keys)) else ""

    def _is_text(self, path: Path, text: str) -> bool:
        if self._named:
            return bool(self._named.match(".".join(self.names(path))))
        return len(path) == 1 or not is_identifier(path[-1], text)

    def _with_plural_forms(self, members: Members) -> tuple[Members, Plurals]:
        return _with_plural_forms(members)

    def _places(self, node: Node, path: Path, keys: Keys) -> Iterator[tuple[Path, TextPlace]]:
        if self._counts and (stems := numbered_plurals.stems(node.by_name())):
            self.numbered[path] = stems
            numbered_plurals.rename(node, stems, "en")
        members, plurals = self._with_plural_forms(node.by_name())
        self.members[path] = members
        is_record = self.described or (node.bracket == "{" and path and isinstance(path[-1], int))
        for name, member in members.items():
            if self.is_metadata(place := (*path, name)):
                continue
            if member.bracket:
                yield from self._places(member, place, keys)
            elif member.text and member.text.strip():
                if not self._is_text(place, member.text):
                    self._constants.add(member.text)
                    continue
                record = node if is_record else members.get(f"@{name}")
                key = keys.unique(".".join(self.names(place)))
                yield place, TextPlace(key, member, record, *plurals.get(name, ()))


def is_code(text: str) -> bool:
    return bool(re.fullmatch(r"[a-z]{2,3}([-_]\w+)*", text) and recognize(text))


def are_locales(node: Node) -> bool:
    names = [str(member.name) for member in node.members]
    return all(map(is_code, names)) and not WORDS.issuperset(names)


def _has_descriptions(top: Mapping[str | int, Node], name: str) -> bool:
    """Whether each message is an object, as in a browser extension's messages.json or FormatJS."""
    field = "message" if PurePosixPath(name).name == "messages.json" else "defaultMessage"
    allowed = {field, "description", "placeholders"}
    return bool(top) and all(node.string(field) and node.by_name().keys() <= allowed for node in top.values())


def _with_plural_forms(members: Members) -> tuple[Members, Plurals]:
    """The members with all six keys of each i18next plural, and for those their category and sibling."""
    stems = {str(name).removesuffix("_other") for name in members if str(name).endswith("_other")}
    stems = {stem for stem in stems if _is_plural(stem, members)}
    expanded: Members = {}
    plurals: Plurals = {}
    for name, member in members.items():
        form = _PLURAL.fullmatch(str(name)) if stems else None
        if not form or form[1] not in stems:
            expanded[name] = member
            continue
        other = members[f"{form[1]}_other"]
        one = members.get(f"{form[1]}_one", other)
        for category in CATEGORIES:
            key = f"{form[1]}_{category}"
            expanded[key] = members.get(key, other)
            plurals[key] = category, (other if category == "one" else one).text or ""
    return expanded, plurals


def _is_plural(stem: str, members: Mapping[str | int, Node]) -> bool:
    """`gender_other` alone is no plural, nor is `choice_one` beside `choice_three`."""
    other = members[f"{stem}_other"].text
    if not other or f"{stem}_three" in members:
        return False
    return f"{stem}_one" in members or bool(_COUNT.search(other))
