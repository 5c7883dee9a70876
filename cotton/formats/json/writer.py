"""Writes one locale's JSON by walking the source and the base together."""

import json
import re
from dataclasses import replace

from cotton.formats.document import Changes
from cotton.formats.json.outline import Outline, Path
from cotton.formats.json.syntax import Node, assemble
from cotton.formats.text import TextFile
from cotton.locales import CATEGORIES

# A member and its value as spelled, or None to leave it out.
_Members = list[tuple[Node, str | None]]
# Forms that a translation may have though the source does not.
_VARIANT = re.compile(rf"(?:_(?:{'|'.join(CATEGORIES)}|ordinal|plural|male|female|neutral)){{1,3}}$")


class Writer:
    def __init__(self, source: Outline, file: TextFile, locale: str, language: str, changes: Changes) -> None:
        self._source, self._file, self._language, self._changes = source, file, language, changes
        # How many translations and other values have been written.
        self._written = 0
        # The names that the locale's file spells in its own way.
        self._names = source.plural_spellings(locale)
        if source.locale_root:
            self._names[source.locale_root,] = language

    def container(self, old: Node | None, shape: Node, path: Path) -> str | None:
        """The base's object or array `old`, or a new one like `shape`. None if nothing is left in it."""
        source, before = self._source, self._written
        present = old.by_name() if old else {}
        added = self._additions(old, path)
        members = added.get(None, [])
        for member in old.members if old else ():
            counts = member is present[member.name]
            members.append((member, self._kept(member, (*path, member.name), counts=counts)))
            members += added.get(member.name, []) if counts else []
        if source.described and path:
            # A browser refuses a message that has a description and no text.
            empty = not any(value and (*path, member.name) in source.places for member, value in members)
        elif source.members.get(path) == {}:
            self._written, empty = self._written + 1, False
        elif old is None:
            empty = self._written == before
        else:
            empty = bool(members) and all(value is None for _, value in members)
        if empty and path and not _in_array(path):
            return None
        return assemble(shape, members, self._file.newline)

    def _additions(self, old: Node | None, path: Path) -> dict[str | int | None, _Members]:
        """The members that only the source has, by the nearest one before them that the base has."""
        present = old.by_name() if old else {}
        comments = {line.strip() for member in present.values() for line in member.lead.splitlines()}
        added: dict[str | int | None, _Members] = {}
        previous = None
        for name, member in self._source.members.get(path, {}).items():
            if name in present:
                previous = name
            elif old and self._source.is_note((*path, name)):
                continue
            elif value := self._new(member, (*path, name)):
                added.setdefault(previous, []).append(
                    (self._dressed(member, (*path, name), old, comments), value)
                )
        return added

    def _new(self, member: Node, path: Path) -> str | None:
        source = self._source
        if path in source.places:
            return self._spell(self._changes.get(source.places[path].key), path)
        if path in source.members:
            return self.container(None, member, path)
        # ARB's `@key` belongs in the source alone.
        if len(path) == 1 and source.is_note(path):
            return None
        self._written += 1
        return json.dumps(self._language) if path == (source.locale_field,) else member.spelled

    def _kept(self, old: Node, path: Path, *, counts: bool) -> str | None:
        """A member of the base. Of a repeated name, the last one counts."""
        source = self._source
        wanted = source.members.get(path[:-1], {})
        member = wanted.get(old.name)
        if source.is_metadata(path):
            return member.spelled if member and _in_array(path) else old.spelled
        if member and path in source.places and old.text is None and _in_array(path):
            return self._new(member, path)
        if path in source.places:
            text = self._changes.get(source.places[path].key, old.text or "")
            unchanged = text is not None and (text == (old.text or "") or not counts)
            return old.spelled if unchanged else self._spell(text, path)
        if member and member.bracket != old.bracket:
            return self._new(member, path)
        if member and not member.bracket:
            # A locale may need a text where the source has none, such as a suffix.
            same = old.value == member.value or (member.is_blank and old.text is not None)
            return old.spelled if same else member.spelled
        # In a list, another record may have moved into the place.
        if member is None and (isinstance(old.name, int) or (_in_array(path) and old.text is None)):
            return None
        if old.bracket:
            return self.container(old, old, path)
        stem = _VARIANT.sub("", str(old.name))
        numbered = re.sub(r"_[0-5]$", "_plural", str(old.name))
        is_variant = stem in wanted or f"{stem}_other" in wanted or numbered in wanted
        return old.spelled if is_variant or old.text is None else None

    def _spell(self, text: str | None, path: Path) -> str | None:
        text_place = self._source.places[path]
        if text:
            self._written += 1
        elif (_in_array(path) or self._source.is_data) and (
            not text_place.plural or text_place.key in self._changes
        ):
            # An array cannot leave a line out without moving the rest, and a game does not fall back
            # for a field of its data, so the source's text stands in.
            self._written += self._source.is_data
            text = text_place.node.text
        return json.dumps(text, ensure_ascii=not self._file.can_hold(text)) if text else None

    def _dressed(self, member: Node, path: Path, old: Node | None, comments: set[str]) -> Node:
        """The source's member at `path`, indented like its new neighbours."""
        head, lead, name = member.head, member.lead, path[-1]
        if name != member.name or path in self._names:
            head = json.dumps(self._names.get(path, name), ensure_ascii=False) + head[head.rindex(":") :]
        if name != member.name or (lead.strip() and comments.issuperset(map(str.strip, lead.splitlines()))):
            lead = _indentation(lead)
        if old and old.members and not lead.strip():
            lead = _indentation(old.members[-1].lead)
        if head == member.head and lead == member.lead and not old:
            return member
        return replace(member, head=head, lead=self._file.adopt(lead))


def _in_array(path: Path) -> bool:
    return any(isinstance(name, int) for name in path)


def _indentation(lead: str) -> str:
    """The last line break before a member, and the space after it."""
    space = lead[len(lead.rstrip()) :]
    before, newline, indent = space.rpartition("\n")
    return "\r" * before.endswith("\r") + newline + indent
