"""Edits a YAML file, the source or a base, until it is the source with one locale's texts."""

import re
from collections.abc import Iterator, Mapping

from cotton.formats.json.outline import Outline, Path
from cotton.formats.text import Edit, TextFile, splice
from cotton.formats.yaml import syntax
from cotton.formats.yaml.syntax import Value

_REST_OF_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)?")


class Writer:
    def __init__(
        self, outline: Outline, source: TextFile, language: str, texts: Mapping[str, str], file: TextFile
    ) -> None:
        """`texts` are all the translations that `file` is to have."""
        self._outline, self._source, self._language, self._texts = outline, source, language, texts
        self._file = file
        # What each anchor that has been passed stands for, by the id of its value.
        self._anchored: dict[int, str] = {}

    def can_edit(self, old: Value, model: Value, path: Path) -> bool:
        """Only a mapping outside all lists can gain and lose members. Anything else must have the shape."""
        if model.bracket != old.bracket or (path in self._outline.places and old.text is None):
            return False
        if not model.bracket or _is_open(old, path):
            return True
        wanted, present = self._wanted(path), old.by_name()
        return wanted.keys() == present.keys() and all(
            self.can_edit(one, wanted[one.name], (*path, one.name)) for one in old.values
        )

    def edits(self, old: Value, model: Value, path: Path) -> Iterator[Edit]:
        if old.bracket and path not in self._outline.members:
            return
        if not old.bracket:
            yield from self._scalar(old, model, path)
            return
        wanted, present = self._wanted(path), old.by_name()
        if old.flow and wanted.keys() != present.keys():
            members = (self._copy(member, (*path, name)) for name, member in wanted.items())
            yield old.start, old.end, "{" + ", ".join(members) + "}"
            return
        for member in old.values:
            if member is present[member.name] or member.name not in wanted:
                yield from self._member(member, wanted.get(member.name), (*path, member.name))
        if wanted.keys() <= present.keys():
            return
        first = previous = old.values[0]
        # Nothing can go before a member that follows a dash.
        start = lines[0] if (lines := self._lines(first)) else None
        for name, member in wanted.items():
            if isinstance(own := present.get(name), Value):
                previous, start = own, None
            else:
                at = self._line_end(previous) if start is None else start
                yield at, at, self._block(member, (*path, name), _column(self._file, first))

    def _member(self, old: Value, model: Value | None, path: Path) -> Iterator[Edit]:
        outline, is_source = self._outline, self._file is self._source
        if outline.is_metadata(path) and not is_source and len(path) == 1:
            return
        if model is None:
            yield from self._removal(old, path)
        elif is_source or self.can_edit(old, model, path):
            yield from self.edits(old, model, path)
        elif lines := self._lines(old):
            yield *lines, self._block(model, path, _column(self._file, old))
        if model and path == (outline.locale_root,) and self._spelled_key(old) != self._language:
            yield old.key_start, old.key_end, syntax.spell(self._language, self._file)

    def _removal(self, old: Value, path: Path) -> Iterator[Edit]:
        """A base keeps its blank texts, and the settings that only it has."""
        is_dropped = path[-1] not in self._outline.members.get(path[:-1], {})
        is_own = old.is_blank or (is_dropped and not _holds_text(old))
        if (lines := self._lines(old)) and not is_own:
            yield *lines, ""

    def _scalar(self, old: Value, model: Value, path: Path) -> Iterator[Edit]:
        if path in self._outline.places:
            text = self._texts.get(self._outline.places[path].key) or model.text or ""
        elif path == (self._outline.locale_field,):
            text = self._language
        else:
            # Rails keeps each locale's number formats among its texts.
            is_own = self._outline.locale_root or (model.is_blank and old.text is not None)
            if old.value != model.value and not is_own:
                spelled = model.spelled if model.text is None else syntax.spell(model.text, self._file)
                yield old.start, old.end, " " * (old.start == old.end) + spelled
            return
        if old.anchor:
            self._anchored[id(old)] = text
        if text != (self._anchored.get(id(old.original), self._unpassed(old)) if old.original else old.text):
            yield old.start, old.end, syntax.spell(text, self._file, old)

    def _unpassed(self, alias: Value) -> str | None:
        """None where the anchored text is left out, or lies outside the part that is being written."""
        return None if self._file is self._source or alias.original is None else alias.original.text

    def _wanted(self, path: Path) -> dict[str | int, Value]:
        """The source's members that the export has."""
        members = self._outline.members.get(path)
        if members is None:
            return {}
        return {
            n: one for n, one in members.items() if isinstance(one, Value) and self._stays(one, (*path, n))
        }

    def _stays(self, model: Value, path: Path) -> bool:
        outline = self._outline
        must = outline.is_data or any(isinstance(name, int) for name in path)
        if place := outline.places.get(path):
            if place.key in self._texts or (must and not place.plural):
                return True
            # A plural that has any form needs the one on which all fall back.
            forms = (outline.places.get((*path[:-1], name)) for name in outline.members[path[:-1]])
            return path[-1] == place.plural == "other" and (
                must or any(form and form.key in self._texts for form in forms)
            )
        if (
            must
            or not model.members
            or model.anchor
            or path not in outline.members
            or path == (outline.locale_root,)
        ):
            return True
        if model.bracket == "[":
            return any(self._is_needed(one, (*path, one.name)) for one in model.values)
        return any(
            isinstance(one, Value) and self._stays(one, (*path, n))
            for n, one in outline.members[path].items()
        )

    def _is_needed(self, model: Value, path: Path) -> bool:
        """A list with nothing but untranslated texts is left out whole, unless an alias may lead into it."""
        if place := self._outline.places.get(path):
            return place.key in self._texts
        if model.anchor:
            return True
        members = self._outline.members.get(path, {}).items()
        return not members or any(isinstance(m, Value) and self._is_needed(m, (*path, n)) for n, m in members)

    def _copy(self, model: Value, path: Path) -> str:
        """The source's member with its key, translated."""
        text = self._source.text
        writer = Writer(self._outline, self._source, self._language, self._texts, self._source)
        edits = list(writer._member(model, model, path))
        if path[-1] != model.name:
            edits.append((model.key_start, model.key_end, str(path[-1])))
        end = model.end if model.flow else _end_of_line(text, model.end)
        return splice(text, _closed(edits, text), model.key_start, end).rstrip("\r\n")

    def _block(self, model: Value, path: Path, column: int) -> str:
        """A copy as whole lines, indented to `column`."""
        indent = " " * _column(self._source, model)
        lines = re.split(r"\r?\n", indent + self._copy(model, path))
        return "".join(
            (line and " " * column + line.removeprefix(indent)) + self._file.newline for line in lines
        )

    def _lines(self, member: Value) -> tuple[int, int] | None:
        """None for a member that shares its first line, as one after a dash does."""
        start = syntax.line_start(self._file.text, member.key_start)
        return None if self._file.text[start : member.key_start].strip() else (start, self._line_end(member))

    def _line_end(self, member: Value) -> int:
        return _end_of_line(self._file.text, member.end)

    def _spelled_key(self, member: Value) -> str:
        return self._file.text[member.key_start : member.key_end].strip("\"'")


def _is_open(container: Value, path: Path) -> bool:
    in_list = any(isinstance(name, int) for name in path)
    return container.bracket == "{" and bool(container.members) and not container.flow and not in_list


def _holds_text(node: Value) -> bool:
    return bool(node.text) or any(map(_holds_text, node.values))


def _column(file: TextFile, member: Value) -> int:
    return member.key_start - syntax.line_start(file.text, member.key_start)


def _end_of_line(text: str, at: int) -> int:
    rest = _REST_OF_LINE.match(text, at)
    return rest.end() if rest else at


def _closed(edits: list[Edit], text: str) -> list[Edit]:
    """Lines that are added after a last line without an ending need one."""
    is_open = not text.endswith("\n") and not any(
        start < end == len(text) and not new for start, end, new in edits
    )
    added = is_open and any(start == len(text) for start, _, _ in edits)
    return [(len(text), len(text), "\n"), *edits] if added else edits
