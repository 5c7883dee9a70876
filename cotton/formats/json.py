"""JSON: flat or nested, with comments, i18next's plural keys, ARB, and messages with descriptions."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from cotton.entries import Entry, Existing, ReadOptions
from cotton.formats import json_syntax
from cotton.formats.document import Changes, Document, Keys, Texts
from cotton.formats.json_syntax import Node, assemble
from cotton.formats.paths import Place, locale_in_path, localized
from cotton.formats.text import TextFile
from cotton.locales import CATEGORIES, ordinal_categories, plural_categories, recognize

Path = tuple[str, ...]

_LOCALE_FIELDS = ("@@locale", "localeCode", "locale", "culture", "language", "lang")
_WRAPPERS = ("messages", "texts", "translations", "strings")
_MESSAGE_FIELDS = ("message", "defaultMessage")
# In a list of records these say which line it is, and are no text.
_RECORD_FIELDS = {"id", "key", "speaker", "listener", "scene", "note", "comment", "context"}
_PLURAL = re.compile(rf"(.+)_({'|'.join(CATEGORIES)})", re.DOTALL)
# Forms that a translation may have though the source does not.
_VARIANT = re.compile(rf"(?:_(?:{'|'.join(CATEGORIES)}|ordinal|plural|\d|male|female|neutral))+$")


class Json(Document):
    format = "json"

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(name, options)
        self._file = self._open(data, name)
        self._root = json_syntax.parse(self._file)
        top = self._root.by_name()
        self._wrapper, self._locale_field = _envelope(top)
        self._described = _has_descriptions(top, name)
        self._stated = recognize(self._root.string(self._locale_field)) if self._locale_field else None
        self.source_locale = self._stated or locale_in_path(name, options.locale_names)
        # The key of each string by its path, and each container's members with all plural forms.
        self._keys: dict[Path, str] = {}
        self._members: dict[Path, dict[str, Node]] = {}
        self._count = 0
        self.entries = list(self._entries(self._root, (), Keys(), in_list=False))
        self._spelled = {key for key in self._keys.values() if key.endswith("_zero")} & self._present()
        if name.lower().endswith(".arb") or "@@locale" in top:
            self.markup = "icu"
        elif any(entry.plural for entry in self.entries) and "{{" in self._file.text:
            self.markup = "i18next"

    def _present(self) -> set[str]:
        return {
            key for path, key in self._keys.items() if self._members[path[:-1]][path[-1]].name == path[-1]
        }

    @property
    def count(self) -> int:
        return self._count

    def _is_metadata(self, path: Path, *, in_list: bool) -> bool:
        if len(path) == 1 and self._wrapper:
            return path[0] != self._wrapper
        if len(path) == 1 and (path[0].startswith("@") or path[0] in ("$schema", self._locale_field)):
            return True
        if self._described and len(path) == 2:
            return path[1] not in _MESSAGE_FIELDS
        return in_list and path[-1] in _RECORD_FIELDS

    def _name(self, path: Path) -> str:
        return path[0] if self._described else ".".join(path[1:] if self._wrapper else path)

    def _entries(self, node: Node, path: Path, keys: Keys, *, in_list: bool) -> Iterator[Entry]:
        members = self._members[path] = _with_plural_forms(node.by_name())
        in_list = in_list or node.bracket == "["
        for name, member in members.items():
            place = (*path, name)
            if self._is_metadata(place, in_list=in_list):
                continue
            if member.bracket:
                yield from self._entries(member, place, keys, in_list=in_list)
            elif member.text and member.text.strip():
                self._keys[place] = keys.unique(self._name(place))
                self._count += member.name == name
                record = node if in_list or self._described else members.get(f"@{name}")
                yield self._entry(place, member, record)

    def _entry(self, path: Path, member: Node, record: Node | None) -> Entry:
        """`record` is the object that describes the string, if there is one."""
        scene = (
            path[bool(self._wrapper)] if len(path) > 1 + bool(self._wrapper) and not self._described else ""
        )
        entry = Entry(
            self._keys[path],
            member.text or "",
            self._file.line(member.start),
            scene=scene,
            note=_note(member),
        )
        if record and record.bracket == "{":
            described = "" if path[:-1] and not self._described else record.string("description")
            entry = replace(
                entry,
                speaker=record.string("speaker"),
                listener=record.string("listener"),
                scene=record.string("scene") or scene,
                context=record.string("context"),
                note=described or record.string("note") or record.string("comment") or entry.note,
            )
        members = self._members[path[:-1]]
        if (form := _PLURAL.fullmatch(path[-1])) and all(
            f"{form[1]}_{name}" in members for name in CATEGORIES
        ):
            sibling = members[f"{form[1]}_{'other' if form[2] == 'one' else 'one'}"]
            entry = replace(entry, plural=form[2], sibling=sibling.text or "")
        return entry

    def own_locale(self) -> str | None:
        return self._stated or super().own_locale()

    def applies(self, entry: Entry, locale: str, base: bytes | None = None) -> bool:
        # i18next looks for `_zero` in every language.
        if not entry.plural or entry.key in self._spelled:
            return True
        ordinal = entry.key.endswith(f"_ordinal_{entry.plural}")
        return entry.plural in (ordinal_categories if ordinal else plural_categories)(locale)

    def _place(self, locale: str) -> Place:
        path = PurePosixPath(self.name)
        arb = path.suffix.lower() == ".arb"
        fallback = "{stem}_{locale}{suffix}" if arb else "{locale}/{stem}{suffix}"
        # SMAPI's i18n/default.json.
        fallback = "{locale}{suffix}" if path.stem == "default" else fallback
        underscore = arb or "_locales" in path.parts
        return localized(self.name, locale, self.options.locale_names, fallback, underscore=underscore)

    def _read(self, locale: str, data: bytes | None, name: str) -> Mapping[str, Existing]:
        file = self._open(data or b"", name)
        strings = self._strings(json_syntax.parse(file), (), in_list=False)
        found = {path: Existing(node.text or "", row=file.line(node.start)) for path, node in strings}
        unknown = {self._name(path): old for path, old in found.items() if path not in self._keys}
        return unknown | {self._keys[path]: old for path, old in found.items() if path in self._keys}

    def _strings(self, node: Node, path: Path, *, in_list: bool) -> Iterator[tuple[Path, Node]]:
        in_list = in_list or node.bracket == "["
        for name, member in node.by_name().items():
            if not self._is_metadata((*path, name), in_list=in_list):
                if member.bracket:
                    yield from self._strings(member, (*path, name), in_list=in_list)
                elif member.text:
                    yield (*path, name), member

    def _write(self, texts: Texts, base: bytes | None) -> bytes:
        [(locale, changes)] = texts.items()
        file = self._open(base, self.destination(locale)) if base else self._file
        old = json_syntax.parse(file) if base else None
        old = old if old and old.members and old.bracket == self._root.bracket else None
        root = old or self._root
        body = _Writer(self, file, locale, changes).container(self._root, old, (), in_list=False)
        return file.encode(root.lead + (body or assemble(root, [], file.newline)) + root.remark)


class _Writer:
    """Walks the source and the base together."""

    def __init__(self, source: Json, file: TextFile, locale: str, changes: Changes) -> None:
        self._source, self._file, self._locale, self._changes = source, file, locale, changes
        self._written = 0

    def container(self, node: Node | None, old: Node | None, path: Path, *, in_list: bool) -> str | None:
        """The object or array, or None if it is left without any text."""
        shape = old or node
        assert shape
        in_list = in_list or shape.bracket == "["
        wanted = self._source._members.get(path, {}) if node else {}
        present = old.by_name() if old else {}
        before = self._written
        # Each new member follows the nearest one before it that the base has.
        added: dict[str | None, list[tuple[Node, str | None]]] = {}
        previous = None
        for name, member in wanted.items():
            if name in present:
                previous = name
            elif value := self._new(member, (*path, name), in_list=in_list, bare=old is not None):
                added.setdefault(previous, []).append((self._dressed(member, name, old), value))
        members = added.get(None, [])
        for member in old.members if old else ():
            value = self._kept(wanted, member, present[member.name], (*path, member.name), in_list=in_list)
            members += [
                (member, value),
                *(added.get(member.name, []) if member is present[member.name] else []),
            ]
        if self._written == before and path and not in_list and (old is None or old.members):
            unchanged = old and all(value == member.spelled for member, value in members)
            if not unchanged and (old is None or all(value is None for _, value in members)):
                return None
        if (
            self._written == before
            and old is None
            and shape.bracket == "["
            and path
            and not self._in_array(path)
        ):
            return None
        spelled = assemble(shape, members, self._file.newline)
        return spelled

    def _in_array(self, path: Path) -> bool:
        return path[-1].isdigit()

    def _new(self, member: Node, path: Path, *, in_list: bool, bare: bool) -> str | None:
        """A member that only the source has. `bare` leaves out what is no text, as the base does."""
        source = self._source
        if path in source._keys:
            text = self._changes.get(source._keys[path])
            # A list has no way to leave a line out without moving the rest.
            return self._spell(text) if text else '""' if in_list else None
        if path in source._members:
            return self.container(member, None, path, in_list=in_list)
        if (bare and not in_list) or (path[0].startswith("@") and not path[0].startswith("@@")):
            return None
        if path == (source._locale_field,):
            arb = path[0] == "@@locale"
            spelled = self._locale.replace("-", "_") if arb else self._locale
            return json.dumps(source.options.locale_names.get(self._locale, spelled))
        return member.spelled

    def _kept(
        self, wanted: Mapping[str, Node], old: Node, last: Node, path: Path, *, in_list: bool
    ) -> str | None:
        """A member of the base. `last` is the one that counts, if its name is repeated."""
        source, member = self._source, wanted.get(old.name)
        if source._is_metadata(path, in_list=in_list):
            return member.spelled if member and in_list else old.spelled
        if member is None and path[-1].isdigit() and not old.head:
            return None
        if path in source._keys:
            text = self._changes.get(source._keys[path], last.text or "")
            if text is None:
                return '""' if in_list else None
            return self._spell(text) if old is last and text != (old.text or "") else self._count(old.spelled)
        if member and member.bracket != old.bracket:
            return self._new(member, path, in_list=in_list, bare=True)
        if old.bracket:
            return self.container(member, old, path, in_list=in_list)
        stem = _VARIANT.sub("", old.name)
        is_variant = stem != old.name and (stem in wanted or f"{stem}_other" in wanted)
        return old.spelled if member or is_variant or old.text is None else None

    def _dressed(self, member: Node, name: str, old: Node | None) -> Node:
        """The source's member under `name`, indented like its new neighbours."""
        head, lead, remark = member.head, member.lead, member.remark
        if name != member.name:
            head = json.dumps(name, ensure_ascii=False) + head[head.rindex(":") :]
        comments = lead.rstrip()
        if name != member.name or (old and comments and self._file.adopt(comments).strip() in old.spelled):
            lead = _indentation(lead)
        if old and old.members and not lead.strip():
            lead = _indentation(old.members[-1].lead)
        return replace(member, head=head, lead=self._file.adopt(lead), remark=remark)

    def _spell(self, text: str) -> str:
        return self._count(json.dumps(text, ensure_ascii=not self._file.can_hold(text)))

    def _count(self, spelled: str) -> str:
        self._written += 1
        return spelled


def _indentation(lead: str) -> str:
    space = lead[len(lead.rstrip()) :]
    line_end = max(space.rfind("\n"), 0)
    return space[line_end - 1 if space[:line_end].endswith("\r") else line_end :]


def _envelope(top: Mapping[str, Node]) -> tuple[str, str]:
    """The member that holds all texts and the one that names the locale, where the file has them."""
    field = next((name for name in _LOCALE_FIELDS if name in top and _is_code(top[name].text)), "")
    containers = [name for name, member in top.items() if member.bracket == "{"]
    wrapper = containers[0] if field and len(containers) == 1 and containers[0] in _WRAPPERS else ""
    return wrapper, field


def _is_code(text: str | None) -> bool:
    return bool(text and re.fullmatch(r"[a-z]{2,3}([-_]\w+)*", text) and recognize(text))


def _has_descriptions(top: Mapping[str, Node], name: str) -> bool:
    """Whether each message is an object, as in a browser extension's messages.json or FormatJS."""
    field = "message" if PurePosixPath(name).name == "messages.json" else "defaultMessage"
    allowed = {field, "description", "placeholders"}
    return bool(top) and all(node.string(field) and node.by_name().keys() <= allowed for node in top.values())


def _with_plural_forms(members: dict[str, Node]) -> dict[str, Node]:
    """Gives each i18next plural message all six keys; a form that the source lacks is its `_other`."""
    stems = {name.removesuffix("_other") for name in members if name.endswith("_other")}
    stems = {stem for stem in stems if _is_plural(stem, members)}
    expanded = {}
    for name, member in members.items():
        form = _PLURAL.fullmatch(name) if stems else None
        if form and form[1] in stems:
            names = (f"{form[1]}_{category}" for category in CATEGORIES)
            expanded |= {name: members.get(name, members[f"{form[1]}_other"]) for name in names}
        else:
            expanded[name] = member
    return expanded


def _is_plural(stem: str, members: Mapping[str, Node]) -> bool:
    """`gender_other` alone is no plural."""
    other = members[f"{stem}_other"].text
    return bool(other and (f"{stem}_one" in members or re.search(r"\{\{\s*count\b", other)))


def _note(member: Node) -> str:
    """The comment on the line above a string, or after it."""
    above = member.lead.rstrip().rpartition("\n")[2].strip()
    comments = (comment for comment in (above, member.remark.strip()) if comment.startswith(("//", "/*")))
    return " ".join(comment.strip("/* ") for comment in comments)


parse = Json
