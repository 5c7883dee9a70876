"""JSON: flat or nested, with comments, i18next's plural keys, ARB, and messages with descriptions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from cotton.entries import Entry, Existing, ReadOptions
from cotton.errors import InputError
from cotton.formats.document import Document, Texts
from cotton.formats.json import numbered_plurals, structure, syntax
from cotton.formats.json.game_data import game_data
from cotton.formats.json.outline import Outline, Path, TextPlace
from cotton.formats.json.short_arrays import short_arrays
from cotton.formats.json.syntax import Node
from cotton.formats.json.writer import Writer
from cotton.formats.paths import Place, locale_in_path, localized
from cotton.formats.repeats import Repeat
from cotton.formats.structure import Structure
from cotton.formats.text import TextFile
from cotton.locales import ordinal_categories, plural_categories, recognize


class Json(Document):
    format = "json"
    holds_settings = True

    def __init__(self, data: bytes, name: str, options: ReadOptions, root: Node | None = None) -> None:
        """`root` is the parsed file, if the caller has it already."""
        super().__init__(name, options)
        self._file = self._open(data, name)
        self._outline = outline = self._outlined(root or self._parse(self._file))
        self._is_arb = name.lower().endswith(".arb") or outline.locale_field == "@@locale"
        if outline.holds_several_locales():
            problem = "the file holds several locales"
            raise InputError(problem, "Give each a file of its own.", file=name)
        self._stated = recognize(
            outline.locale_root or (outline.locale_field and outline.root.string(outline.locale_field))
        )
        self.source_locale = self._stated or locale_in_path(name, options.locale_names)
        self.entries = [self._entry(path, text_place) for path, text_place in outline.places.items()]
        if example := outline.unnamed_key():
            problem = f"no string matches the text fields {', '.join(options.text_fields)}"
            raise InputError(problem, f"Give patterns of whole keys, such as {example[:60]}.", file=name)
        if not options.text_fields:
            self.game_data = game_data(outline.root, [entry.text for entry in self.entries])
        self._spelled = {
            text_place.key for path, text_place in outline.places.items() if text_place.node.name == path[-1]
        }
        self._numbered = {
            text_place.key
            for path, text_place in outline.places.items()
            if text_place.plural and str(path[-1]).rpartition("_")[0] in outline.numbered.get(path[:-1], ())
        }
        if self._is_arb:
            self.markup = "icu"
        elif any(entry.plural for entry in self.entries) and "{{" in self._file.text:
            self.markup = "i18next"

    def _parse(self, file: TextFile) -> Node:
        return syntax.parse(file)

    def _outlined(self, root: Node) -> Outline:
        return Outline(root, self.name, self.options.text_fields)

    def _note(self, node: Node) -> str:
        return _comment(node)

    def _entry(self, path: Path, text_place: TextPlace) -> Entry:
        names = self._outline.names(path)
        entry = Entry(
            text_place.key,
            text_place.node.text or "",
            self._file.line(text_place.node.start),
            scene=names[0] if names[1:] and isinstance(path[0], str) else "",
            note=self._note(text_place.node),
            plural=text_place.plural,
            sibling=text_place.sibling,
        )
        if text_place.record is None:
            return entry
        fields = defaultdict(
            str, {str(one.name).lower(): one.text or "" for one in text_place.record.members}
        )
        # In a list of records a description is a text of its own.
        description = "" if isinstance(text_place.record.name, int) else fields["description"]
        return replace(
            entry,
            speaker=fields["speaker"],
            listener=fields["listener"],
            scene=fields["scene"] or entry.scene,
            context=fields["context"],
            note=description or fields["note"] or fields["comment"] or entry.note,
        )

    @property
    def count(self) -> int:
        return len(self._spelled)

    def own_locale(self) -> str | None:
        return self._stated or super().own_locale()

    def short_arrays(self, data: bytes, name: str) -> Iterable[tuple[str, int, int, int]]:
        file = self._open(data, name)
        return short_arrays(self._parse(self._file), self._parse(file), file)

    def applies(self, entry: Entry, locale: str, base: bytes | None = None) -> bool:
        # i18next looks for `_zero` in every language.
        if not entry.plural or (entry.plural == "zero" and entry.key in self._spelled):
            return True
        if entry.key in self._numbered:
            return entry.plural in numbered_plurals.categories(locale)
        ordinal = entry.key.endswith(f"_ordinal_{entry.plural}")
        return entry.plural in (ordinal_categories if ordinal else plural_categories)(locale)

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        root = self._outline.root if data is None else self._translated(self._open(data, name), locales[0])
        return structure.structure(self._outline, root)

    def repeats(self, locale: str = "", data: bytes | None = None, name: str = "") -> list[Repeat]:
        if data is None:
            return [] if locale else list(structure.repeats(self._outline, self._outline.root, self._file))
        file = self._open(data, name)
        return list(structure.repeats(self._outline, self._translated(file, locale), file))

    def _place(self, locale: str) -> Place:
        path = PurePosixPath(self.name)
        fallback = "{stem}_{locale}{suffix}" if self._is_arb else "{locale}/{stem}{suffix}"
        # SMAPI's i18n/default.json.
        fallback = "{locale}{suffix}" if path.stem == "default" else fallback
        underscore = self._is_arb or "_locales" in path.parts
        return localized(self.name, locale, self.options.locale_names, fallback, underscore=underscore)

    def _translated(self, file: TextFile, locale: str) -> Node:
        root = self._parse(file)
        if self._outline.locale_root and len(root.members) == 1 and recognize(str(root.members[0].name)):
            root.members[0].name = self._outline.locale_root
        self._outline.rename_plurals(root, locale)
        return root

    def _read(self, locale: str, data: bytes | None, name: str) -> Mapping[str, Existing]:
        file, outline = self._open(data or b"", name), self._outline
        found: dict[str, Existing] = {}
        for path, node in outline.strings(self._translated(file, locale)):
            existing = Existing(node.text or "", row=file.line(node.start))
            if path in outline.places:
                found[outline.places[path].key] = existing
            else:
                found.setdefault(".".join(outline.names(path)), existing)
        return found

    def _write(self, texts: Texts, base: bytes | None) -> bytes:
        [(locale, changes)] = texts.items()
        file, root, old = self._file, self._outline.root, None
        if base:
            theirs = self._open(base, self.destination(locale))
            parsed = self._translated(theirs, locale)
            if parsed.members and parsed.bracket == root.bracket:
                file, root, old = theirs, parsed, parsed
                # A file that nests its keys differently from the source is put into the source's shape.
                found = self._read(locale, base, theirs.name) if self._is_reshaped(parsed) else {}
                changes = {**{key: existing.text for key, existing in found.items()}, **changes}
        language = self.options.locale_names.get(locale, locale.replace("-", "_") if self._is_arb else locale)
        body = Writer(self._outline, file, locale, language, changes).container(old, root, ())
        if base and not parsed.members and not any(changes.values()) and not self.structure([locale]).values:
            return base
        return file.encode(f"{root.lead}{body}{root.remark}")

    def _is_reshaped(self, root: Node) -> bool:
        outline = self._outline
        strays = (path for path, _ in outline.strings(root) if path not in outline.places)
        return any(".".join(outline.names(path)) in self._spelled for path in strays)


def _comment(member: Node) -> str:
    """The comment on the line above a string, or after it."""
    above = member.lead.rstrip().rpartition("\n")[2].strip()
    comments = (comment for comment in (above, member.remark.strip()) if comment.startswith(("//", "/*")))
    return " ".join(comment.strip("/* ") for comment in comments)


parse = Json
