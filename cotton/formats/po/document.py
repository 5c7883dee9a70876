"""gettext PO and POT, with the dialects of Unreal, Godot and Wesnoth."""

import codecs
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from cotton.entries import Entry, Existing, ReadOptions
from cotton.formats import plural_forms
from cotton.formats.document import Changes, Document, Keys, Texts
from cotton.formats.godot.locales import STAND_INS
from cotton.formats.limits import length_limit
from cotton.formats.paths import Place, locale_in_path, localized
from cotton.formats.plural_forms import usual_categories
from cotton.formats.po.godot import Comments, described, holds_dialogue, is_godots, read_comments
from cotton.formats.po.obsolete import as_catalogue, revise
from cotton.formats.po.syntax import Message, read_messages, read_obsolete, spell_forms
from cotton.formats.po.unreal import first_location, source_locations, with_object_scenes
from cotton.formats.quotes import Quote
from cotton.formats.repeats import Repeat, find_repeats
from cotton.formats.structure import Structure
from cotton.formats.text import Edit, TextFile, insertions
from cotton.locales import CATEGORIES, closest, from_label, recognize

_FLAG_MARKUP = {
    "c-format": "printf",
    "php-format": "printf",
    "python-format": "printf",
    "lua-format": "printf",
    "java-format": "java",
    "csharp-format": "braces",
    "python-brace-format": "braces",
}
# These formatters refuse what the file's other messages may need.
_STRICT_FLAGS = {"lua-format": "lua", "java-format": "messageformat"}
_UNREAL = re.compile(r"^#\. (?:Key|SourceLocation):\t", re.MULTILINE)
_WESNOTH = re.compile(r"^#\. \[[a-z_]+\]: \w+=|^#: \S+\.cfg:\d|bugs\.wesnoth\.org", re.MULTILINE)
_SPEAKER = re.compile(r"(?:\[\w+\]:.*?\b)?speaker\s*[=:]\s*([^,]+)", re.IGNORECASE)
_MACHINE_NOTE = re.compile(r"(?:Key|SourceLocation):\t|\[message\]")
_LIMIT = re.compile(r"\bmax[-_ ]?length\s*[:=]\s*(\d{1,6})\b", re.IGNORECASE)
_CARET = re.compile(r"([^^\n]{1,80})\^(?=\s*\S)")
_BLANK_LINES = re.compile(r"(?:[ \t\r]*\n)*")


class _Catalogue:
    def __init__(self, file: TextFile) -> None:
        self.file = file
        self.header: Message | None = None
        self.messages: dict[str, Message] = {}
        keys = Keys()
        for message in read_messages(file):
            if message.id or message.context is not None:
                self.messages[keys.unique(_key(message.context, message.id))] = message
            elif self.header is None:
                self.header = message

    def field(self, name: str) -> str:
        match = self.header and re.search(rf"(?im)^{name}:(.*)", self.header.forms[0])
        return match[1].strip() if match else ""

    def language(self, names: Mapping[str, str]) -> str | None:
        template = self.file.name.lower().endswith(".pot")
        stated = from_label(self.field("Language"), names)
        named = None if template else locale_in_path(self.file.name, names)
        return named if not stated or STAND_INS.get(named or "") == stated else stated

    def misstates_charset(self) -> bool:
        """True of a copied template, which says `CHARSET`, and of an ASCII file that claims to be Latin-1."""
        stated = self.field("Content-Type").partition("charset=")[2]
        try:
            return bool(stated) and codecs.lookup(stated).name != self.file.encoding
        except LookupError:
            return True

    def categories(self, locale: str) -> tuple[str, ...]:
        return plural_forms.categories(self.field("Plural-Forms"), locale) or usual_categories(locale)


def _key(context: str | None, msgid: str) -> str:
    return msgid if context is None else f"{context}|{msgid}"


def _form_keys(key: str, message: Message, categories: tuple[str, ...]) -> list[str]:
    return [key] if message.plural is None else [f"{key}[{category}]" for category in categories]


class Po(Document):
    format = "po"
    bilingual = True
    keeps_obsolete = True

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(name, options)
        self._source = self._last = _Catalogue(self._open(data, name))
        self._unreal = bool(_UNREAL.search(self._source.file.text))
        self._wesnoth = bool(_WESNOTH.search(self._source.file.text))
        self.of_godot = is_godots(self._source.file.text)
        self._dialogue = holds_dialogue(self._source.file.text)
        messages = self._source.messages.values()
        self._language = self._source.language(options.locale_names)
        # Unreal's file for its native culture repeats each msgid.
        native = self._unreal and all(message.forms == [message.id] for message in messages)
        if self._language and (native or closest(options.source_locale or "en", [self._language])):
            self.source_locale = self._language
        elif self._language:
            self.locales = (self._language,)
        self.entries = [entry for item in self._source.messages.items() for entry in self._entries(*item)]
        if self._unreal:
            locations = {self._source.file.line(one.keywords_start): first_location(one) for one in messages}
            self.entries = with_object_scenes(self.entries, locations)
        # A message with a static id quotes its text in a comment, and its neighbours may have none.
        self.keyed_by_text = all(
            self._texts(message)[0] == (self._comments(message).line or message.id) for message in messages
        )
        self.entry_markup = {
            entry.key: _STRICT_FLAGS[flag]
            for key, message in self._source.messages.items()
            for flag in message.flags
            if flag in _STRICT_FLAGS
            for entry in self._entries(key, message)
        }
        flagged = {_FLAG_MARKUP.get(flag) for message in messages for flag in message.flags}
        dialect = "unreal" if self._unreal else "wesnoth" if self._wesnoth else None
        profiles = [dialect] if dialect else sorted(filter(None, flagged))
        # Another tool may call a context "dialogue" too.
        if self._dialogue and (self.of_godot or any(self._comments(one).line for one in messages)):
            profiles.append("dialogue_manager")
        compiled = self.keyed_by_text and not self._unreal
        self.markup = "+".join([*profiles, "gettext"] if compiled else profiles) or None

    @property
    def quotes_source(self) -> bool:
        # Otherwise a msgid is only a key.
        return self.keyed_by_text or self._unreal

    @property
    def may_be_translated(self) -> bool:
        return not self.source_locale

    def quotes(self, entries: Sequence[Entry], data: bytes, name: str) -> dict[str, Quote]:
        quotes = super().quotes(entries, data, name)
        if self._unreal:
            locations = source_locations(self._open(data, name))
            quotes |= {one.key: quotes[one.key]._replace(location=locations[one.row]) for one in entries}
        return quotes

    def declared_forms(self, locale: str, data: bytes, name: str) -> tuple[str, ...] | None:
        header = next((one.forms[0] for one in read_messages(self._open(data, name)) if not one.id), "")
        rule = re.search(r"(?im)^Plural-Forms:(.*)", header)
        return (rule and plural_forms.categories(rule[1].strip(), locale)) or ()

    def obsolete_as_live(self, data: bytes, name: str) -> bytes | None:
        return as_catalogue(self._open(data, name))

    def revise_obsolete(
        self, data: bytes, name: str, retired: Mapping[str, bool], dropped: Collection[str]
    ) -> bytes:
        return revise(self._open(data, name), retired, dropped)

    def _texts(self, message: Message) -> tuple[str, str]:
        """Singular and plural. In the source language's own file the msgid may be only a key."""
        forms = message.forms if self.source_locale and not message.fuzzy else [""]
        return forms[0] or self._comments(message).line or message.id, forms[-1] or message.plural or ""

    def _comments(self, message: Message) -> Comments:
        return read_comments(message) if self._dialogue else Comments()

    def _entries(self, key: str, message: Message) -> Iterator[Entry]:
        singular, plural = self._texts(message)
        context = message.context or ""
        if self._unreal:
            context = re.sub(r",?[0-9A-F]{32}$", "", context)
        if self._wesnoth and (caret := _CARET.match(singular)):
            context, singular, plural = caret[1], singular[caret.end() :], plural.removeprefix(caret[0])
        if not singular.strip():
            return
        remarks = message.remarks(".")
        speaker = next(filter(None, map(_SPEAKER.match, remarks)), None)
        limit = _LIMIT.search(" ".join(remarks + message.flags))
        entry = Entry(
            key,
            singular,
            self._source.file.line(message.keywords_start),
            speaker=speaker[1].strip() if speaker else "",
            scene=self._scene(message),
            note="\n".join(dict.fromkeys(line for line in remarks if not _MACHINE_NOTE.match(line))),
            context=context,
            max_length=length_limit(limit[1]) if limit else None,
        )
        if self._dialogue:
            entry = described(entry, message)
        if message.plural is None:
            yield entry
            return
        for category, form_key in zip(CATEGORIES, _form_keys(key, message, CATEGORIES), strict=True):
            text, sibling = (singular, plural) if category == "one" else (plural or singular, singular)
            yield replace(entry, key=form_key, text=text, plural=category, sibling=sibling)

    def _scene(self, message: Message) -> str:
        """The first file that uses the message."""
        reference = next(iter(message.remarks(":")), "")
        path = re.split(r"[.(]" if self._unreal else r":\d|\s", reference)[0]
        return "/".join(path.replace("\\", "/").split("/")[-2:])

    def own_locale(self) -> str | None:
        return self._language or super().own_locale()

    def applies(self, entry: Entry, locale: str, base: bytes | None = None) -> bool:
        if not entry.plural:
            return True
        catalogue = self._base(locale, base)
        return entry.plural in (catalogue.categories(locale) if catalogue else usual_categories(locale))

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        messages = (self._source if data is None else self._load(data, name)).messages
        return Structure({(key,): message.plural or "no plural" for key, message in messages.items()})

    def repeats(self, locale: str = "", data: bytes | None = None, name: str = "") -> list[Repeat]:
        catalogue = self._source if data is None else self._load(data, name)
        return find_repeats(
            (
                _key(message.context, message.id),
                "\n".join(message.forms if locale else self._texts(message)),
                catalogue.file.line(message.keywords_start),
            )
            for message in catalogue.messages.values()
        )

    def _place(self, locale: str) -> Place:
        fallback = "{locale}/{stem}.po" if self._unreal else "{locale}.po"
        name = str(PurePosixPath(self.name).with_suffix(".po"))
        return localized(name, locale, self.options.locale_names, fallback, underscore=not self._unreal)

    def _load(self, data: bytes, name: str) -> _Catalogue:
        if data != self._last.file.data:
            self._last = _Catalogue(self._open(data, name))
        return self._last

    def _base(self, locale: str, base: bytes | None) -> _Catalogue | None:
        if base:
            return self._load(base, self.destination(locale))
        return self._source if self._holds(locale) else None

    def _read(self, locale: str, data: bytes | None, name: str) -> Mapping[str, Existing]:
        catalogue = self._base(locale, None) if data is None else self._load(data, name)
        if catalogue is None:
            return {}
        categories = catalogue.categories(locale)
        return {
            form_key: Existing(form, message.fuzzy, catalogue.file.line(message.keywords_start))
            for key, message in catalogue.messages.items()
            for form_key, form in zip(_form_keys(key, message, categories), message.forms, strict=False)
        }

    def _write(self, texts: Texts, base: bytes | None) -> bytes:
        [(locale, changes)] = texts.items()
        old = self._base(locale, base)
        file = (old or self._source).file
        self._require_encodable(file, changes)
        if old is None:
            categories = usual_categories(locale)
            blocks = [self._block(key, None, changes, categories) for key in self._source.messages]
            return file.encode(file.adopt("\n".join([self._new_header(locale), *blocks])))
        edits = [*self._header_edits(old, locale, changes), *self._message_edits(old, locale, changes)]
        return file.edit_lines((start, end, file.adopt(text)) for start, end, text in edits)

    def _message_edits(self, old: _Catalogue, locale: str, changes: Changes) -> Iterator[Edit]:
        source, text, categories = self._source.messages, old.file.text, old.categories(locale)
        ends = {}
        for key, message in old.messages.items():
            if key not in source:
                gap = _BLANK_LINES.match(text, message.end)
                yield message.start, gap.end() if gap else message.end, ""
                continue
            ends[key] = message.end
            reworded = key in changes and self._comments(message).line != self._comments(source[key]).line
            if message.plural != source[key].plural or (reworded and self._comments(message).line):
                yield message.start, message.end, self._block(key, message, changes, categories)
            elif (new := _updated(key, message, changes, categories)) != (message.forms, message.fuzzy):
                yield message.start, message.end, _spell(message, text, *new)
        added = {key: "\n" + self._block(key, None, changes, categories) for key in source if key not in ends}
        yield from insertions(source, ends, added, old.header.end if old.header else 0)
        # msgfmt rejects a message that is there twice, even if one of the two is obsolete.
        for context, msgid, start, end in read_obsolete(text) if added else ():
            if _key(context, msgid) in added:
                yield start, end, ""

    def _block(self, key: str, old: Message | None, changes: Changes, categories: tuple[str, ...]) -> str:
        """The source's message, without what another language's translator left in it."""
        message = self._source.messages[key]
        comments = [line for line in message.comments if not self.locales or line[1:2] in (".", ":", ",")]
        kept = old and (old.plural is None) == (message.plural is None)
        previous = old if old and kept else replace(message, forms=[], comments=[])
        forms, fuzzy = _updated(key, previous, changes, categories)
        forms = forms or [""] * len(_form_keys(key, message, categories))
        return _spell(replace(message, comments=comments), self._source.file.text, forms, fuzzy)

    def _fields(self, locale: str, file: TextFile) -> dict[str, str]:
        return {
            "Language": self._language_field(locale),
            "MIME-Version": "1.0",
            "Content-Type": f"text/plain; charset={file.encoding.upper()}",
            "Content-Transfer-Encoding": "8bit",
            "Plural-Forms": plural_forms.usual_forms(locale),
        }

    def _language_field(self, locale: str) -> str:
        """Godot and Unreal go by this field, so it has the engine's own code for the locale."""
        name = self.options.locale_names.get(locale, "")
        code = name if re.fullmatch(r"[a-z]{2,3}([-_]\w+)+", name) and recognize(name) else ""
        code = code or (STAND_INS.get(locale, locale) if self.of_godot else locale)
        return code if self._unreal else code.replace("-", "_")

    def _new_header(self, locale: str) -> str:
        source = self._source
        fields = self._fields(locale, source.file)
        if self.locales:
            fields |= {"Last-Translator": "", "Language-Team": ""}
        return _header(source, fields, keep_comments=not self.locales)

    def _header_edits(self, old: _Catalogue, locale: str, changes: Changes) -> Iterator[Edit]:
        """A header is touched only where the new texts would not load without it."""
        fields = self._fields(locale, old.file)
        needed = {}
        if old.misstates_charset() and not all(text.isascii() for text in changes.values() if text):
            needed = {
                "Content-Type": fields["Content-Type"],
                "Language": old.field("Language") or fields["Language"],
            }
        if self.of_godot and changes and recognize(old.field("Language")) in STAND_INS:
            needed["Language"] = fields["Language"]
        if not plural_forms.categories(old.field("Plural-Forms"), locale) and any(
            entry.plural and changes.get(entry.key) for entry in self.entries
        ):
            needed["Plural-Forms"] = fields["Plural-Forms"]
        if needed and old.header:
            yield old.header.start, old.header.end, _header(old, needed, keep_comments=True)
        elif needed:
            yield 0, 0, _header(old, fields, keep_comments=True) + "\n"


def _updated(key: str, old: Message, changes: Changes, categories: tuple[str, ...]) -> tuple[list[str], bool]:
    """A message's forms after the changes, and whether it is then fuzzy."""
    keys = _form_keys(key, old, categories)
    before = dict(zip(keys, old.forms, strict=False))
    forms = [changes.get(form, before.get(form)) or "" for form in keys]
    confirmed = all(form in changes for form in keys)
    if forms == [before.get(form, "") for form in keys] and not (old.fuzzy and confirmed and all(forms)):
        return old.forms, old.fuzzy
    # gettext would show a missing form as nothing; for a fuzzy message it shows the source.
    return forms, any(forms) and (not all(forms) or (old.fuzzy and not confirmed))


def _spell(message: Message, text: str, forms: list[str], fuzzy: bool) -> str:
    comments = message.comments
    if fuzzy != message.fuzzy:
        flags = ["fuzzy", *message.flags] if fuzzy else [flag for flag in message.flags if flag != "fuzzy"]
        comments = [line for line in comments if line[1:2] not in (",", "|")]
        comments += [f"#, {', '.join(flags)}"] if flags else []
    lead = "".join(f"{line}\n" for line in comments)
    keywords = text[message.keywords_start : message.forms_start]
    return lead + keywords + spell_forms(forms, plural=message.plural is not None)


def _header(catalogue: _Catalogue, fields: Mapping[str, str], *, keep_comments: bool) -> str:
    header = catalogue.header
    lines = header.forms[0].splitlines() if header else []
    present = {line.partition(":")[0].lower(): line for line in lines}
    present |= {name.lower(): f"{name}: {value}" for name, value in fields.items()}
    comments = [line for line in header.comments if line[1:2] != ","] if header and keep_comments else []
    body = spell_forms(["".join(f"{line}\n" for line in present.values())], plural=False)
    return "".join(f"{line}\n" for line in comments) + 'msgid ""\n' + body


parse = Po
