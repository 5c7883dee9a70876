"""JSON with several locales: {"en": {...}, "de": {...}}, or {"key": {"en": "...", "de": "..."}}."""

import fnmatch
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from cotton.entries import Entry, Existing, ReadOptions
from cotton.errors import InputError
from cotton.formats.document import Changes, Document, Keys
from cotton.formats.json import syntax
from cotton.formats.json.document import Json
from cotton.formats.json.locale_members import LocaleMembers
from cotton.formats.json.outline import are_locales, is_code
from cotton.formats.json.syntax import Node
from cotton.formats.paths import WORDS
from cotton.formats.structure import Structure
from cotton.formats.text import TextFile
from cotton.locales import closest, recognize

_NOTES = ("note", "comment", "description")


def parse(data: bytes, name: str, options: ReadOptions) -> Document:
    """Any JSON file."""
    file = TextFile(data, name, options.encoding)
    root = syntax.parse(file)
    objects = bool(root.members) and all(member.bracket == "{" for member in root.members)
    if objects and root.members[1:] and are_locales(root):
        return ByLocale(file, root, options, _source_label([root], name, options))
    lines = list(_lines(root))
    translated = [codes for _, codes in lines if len(codes) > 1]
    if not translated:
        return Json(data, name, options, root)
    # A new line has its source alone.
    labels = set().union(*translated)
    ours = [line for line, codes in lines if codes <= labels]
    is_whole = objects and len(translated) == len(root.members) and ours == root.members
    # A table of one locale may name a few languages, as in {"languages": {"en": "English", "de": "German"}}.
    is_most = len(ours) > 1 and sum(map(_count_strings, ours)) * 2 > _count_strings(root)
    if is_whole or (is_most and not options.text_fields):
        return ByKey(file, root, options, _source_label(ours, name, options))
    return Json(data, name, options, root)


def _lines(node: Node) -> Iterator[tuple[Node, set[str]]]:
    """The objects that have a string, or null, for some locale; and those locales."""
    for member in node.members:
        if member.bracket:
            texts = (one for one in member.members if one.text is not None or one.spelled == "null")
            codes = {str(one.name) for one in texts if is_code(str(one.name))}
            codes -= set() if _is_plain(member) else {"id"}
            yield from _lines(member) if codes <= WORDS else [(member, codes)]


def _is_plain(line: Node) -> bool:
    """Outside a list, `id` beside another locale is Indonesian."""
    return isinstance(line.name, str) and are_locales(line)


def _count_strings(node: Node) -> int:
    return sum(_count_strings(one) if one.bracket else one.text is not None for one in node.members)


def _source_label(holders: Iterable[Node], name: str, options: ReadOptions) -> str:
    """The locale that is asked for, else English, else the first."""
    names = dict.fromkeys(str(member.name) for holder in holders for member in holder.members)
    labels = {recognize(one) or one: one for one in sorted(names, key=WORDS.__contains__) if is_code(one)}
    wanted = options.source_locale or "en"
    same_language = (locale for locale in labels if locale.split("-")[0] == wanted.split("-")[0])
    source = closest(wanted, labels) or next(same_language, None)
    if source is None and options.source_locale:
        problem = f"the file has no {wanted} texts; there are {', '.join(labels)}"
        raise InputError(problem, "Correct --from.", file=name)
    return labels[source or next(iter(labels))]


class ByLocale(LocaleMembers):
    """Each locale's object is read and written as a JSON file of its own."""

    format = "json-locales"

    def __init__(self, file: TextFile, root: Node, options: ReadOptions, source_label: str) -> None:
        super().__init__(file, root, options, source_label)
        own = _as_file(root.by_name()[source_label], file)
        self._table = Json(own, file.name, replace(options, encoding="utf-8"))
        self.entries, self.markup = self._table.entries, self._table.markup
        self._find_locales()

    @property
    def count(self) -> int:
        return self._table.count

    def applies(self, entry: Entry, locale: str, base: bytes | None = None) -> bool:
        return self._table.applies(entry, locale)

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        found, parsed = super().structure(locales, data, name), self._parsed(data, name)
        for locale in locales:
            member = parsed.root.by_name().get(self._label_of(locale, self._labels(parsed)))
            if data is None or member:
                own = self._table.structure(
                    [locale], _as_file(member, parsed.file) if data and member else None, name
                )
                found.lines[locale] = own.values
                found.lines |= {f"{locale}.{key}": values for key, values in own.lines.items()}
        return found

    def _holders(self, root: Node) -> Iterator[tuple[str, Node]]:
        yield "", root

    def _texts(self, key: str, member: Node, locale: str, file: TextFile) -> Mapping[str, Existing]:
        return self._table.translations(locale, _as_file(member, file), file.name)

    def _spell(self, key: str, old: Node | None, locale: str, changes: Changes) -> str | None:
        if old is None and not any(changes.values()):
            return None
        return self._table.render({locale: changes}, old.spelled.encode() if old else None).decode().strip()


def _as_file(member: Node, file: TextFile) -> bytes:
    """The value alone, on the lines that it has in the file."""
    return (file.newline * (file.line(member.start) - 1) + member.spelled).encode()


class ByKey(LocaleMembers):
    format = "json-locales"

    def __init__(self, file: TextFile, root: Node, options: ReadOptions, source_label: str) -> None:
        super().__init__(file, root, options, source_label)
        self.entries = [
            Entry(
                key,
                member.text,
                file.line(member.start),
                speaker=line.string("speaker"),
                scene=line.string("scene"),
                note=next(filter(None, map(line.string, _NOTES)), ""),
                context=line.string("context"),
            )
            for key, line in self._source.holders.items()
            if (member := line.by_name()[source_label]).text and member.text.strip()
            if not options.text_fields or any(fnmatch.fnmatchcase(key, one) for one in options.text_fields)
        ]
        self._find_locales()

    def _is_translation(self, holder: Node, name: str | int) -> bool:
        names_record = name == "id" and isinstance(holder.name, int)
        return not names_record and super()._is_translation(holder, name)

    def _holders(self, root: Node) -> Iterator[tuple[str, Node]]:
        keys = Keys()

        def walk(node: Node, path: tuple[str, ...]) -> Iterator[tuple[str, Node]]:
            for name, member in node.by_name().items():
                fields = member.by_name()
                # A record is known by its id, so that adding one does not rename the rest.
                own = (fields.get("id") or fields.get("key")) if isinstance(name, int) else None
                place = (*path, (own.text or own.spelled) if own and not own.bracket else str(name))
                if self._label in fields and fields[self._label].text is not None:
                    yield keys.unique(".".join(place)), member
                else:
                    yield from walk(member, place)

        return walk(root, ())

    def _texts(self, key: str, member: Node, locale: str, file: TextFile) -> Mapping[str, Existing]:
        return {key: Existing(member.text or "", row=file.line(member.start))}

    def _spell(self, key: str, old: Node | None, locale: str, changes: Changes) -> str | None:
        held = old.text if old and not old.is_blank else None
        if (text := changes.get(key, held)) == held:
            return old.spelled if old else None
        return json.dumps(text, ensure_ascii=False) if text else None
