"""The interface that every format implements."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from types import MappingProxyType

from cotton.entries import Entry, Existing, ReadOptions
from cotton.errors import InputError
from cotton.formats.notices import Notice
from cotton.formats.paths import Place, locale_in_path, localized
from cotton.formats.quotes import Quote, quote
from cotton.formats.repeats import Repeat
from cotton.formats.structure import Structure
from cotton.formats.text import TextFile
from cotton.locales import closest
from cotton.text import is_storable

# One locale's texts by key. None removes a translation; an absent key is left as the base has it.
Changes = Mapping[str, str | None]
# By locale, then key.
Texts = Mapping[str, Changes]


class Document(ABC):
    """A parsed source file."""

    format: str
    entries: Sequence[Entry]
    # What the file itself says, if anything.
    source_locale: str | None = None
    markup: str | None = None
    # By key, a profile that the file gives to that entry alone.
    entry_markup: Mapping[str, str] = MappingProxyType({})
    # The locales whose translations this very file holds.
    locales: tuple[str, ...] = ()
    # Whether all locales share one exported file.
    multilingual: bool = False
    # Whether one locale's file also has the source texts.
    bilingual: bool = False
    # Whether editing a source text changes its key.
    keyed_by_text: bool = False
    # Whether an export can hold translations whose source is gone, as gettext's does with `#~`.
    keeps_obsolete: bool = False
    # Whether the values beside its texts are settings, which a locale's own file may have changed.
    holds_settings: bool = False
    # What the file is, if its reader cannot tell its texts from its other strings.
    game_data: str = ""
    # Whether the engine loads this file's folder as a whole, so that an export needs its other files too.
    brings_folder: bool = False
    # Whether the engine has this file though it may hold no text, so that having none is no mistake.
    may_be_empty: bool = False
    # How many places of each kind, such as "plugin commands", seem to hold text that is not translated.
    text_left: Mapping[str, int] = MappingProxyType({})
    # Whether the engine, when it generates the file again, leaves a reworded line's translation behind.
    leaves_orphans: bool = False
    # Whether its entries depend on the game's scripts as well as on the file, and what was noticed in those.
    reads_scripts: bool = False
    notices: Sequence[Notice] = ()

    def __init__(self, name: str, options: ReadOptions) -> None:
        self.name, self.options = name, options

    @property
    def count(self) -> int:
        """The source strings as the file has them, without the plural forms that only other locales need."""
        return sum(entry.plural in ("", "other") for entry in self.entries)

    @property
    def quotes_source(self) -> bool:
        """Whether a translated file shows the source that each translation was made from."""
        return self.multilingual or self.bilingual

    @property
    def may_be_translated(self) -> bool:
        """Whether it may hold translations in a language that it does not name, as `tl/fanpatch` does."""
        return self.bilingual

    def quotes(self, entries: Sequence[Entry], data: bytes, name: str) -> dict[str, Quote]:
        """What `data`, this file or a translation of it, says of the sources of its `entries`."""
        return quote(entries, self.markup)

    def source_hashes(self, data: bytes, name: str) -> dict[str, Quote]:
        """The quotes of a format that has a hash in place of each source text."""
        return {}

    def applies(self, entry: Entry, locale: str, base: bytes | None = None) -> bool:
        """False for a plural form that the locale does not have. `base` is the destination as it stands."""
        return True

    def own_locale(self) -> str | None:
        """The locale of this file, taken as a translation."""
        if self.locales:
            return self.locales[0] if len(self.locales) == 1 else None
        return locale_in_path(self.name, self.options.locale_names, translated=True)

    def translations(self, locale: str, data: bytes | None = None, name: str = "") -> dict[str, Existing]:
        """The non-blank translations by key, in this file or in `data`, a translated file called `name`.

        Keys that the source no longer has are included.
        """
        name = name or (self.name if data is None else self.destination(locale))
        found = {key: old for key, old in self._read(locale, data, name).items() if old.text.strip()}
        for key, old in found.items():
            if not is_storable(old.text):
                problem = f"{key[:60]!r} has an escape for NUL or for half a surrogate pair"
                raise InputError(problem, "Remove it.", file=name, place=f"line {old.row}")
        return found

    def may_hold_others(self, locales: Collection[str], data: bytes, name: str) -> bool:
        """False if it is quickly seen that `data`, a translated file, has no locale but these."""
        return True

    def passing_over(self, keys: Set[str]) -> "Document":
        """A document that may leave these keys out of the translations that it reads, to save time."""
        return self

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        """What an export must share with its source: of this file, or of `data`, a translation of it."""
        return Structure()

    def repeats(self, locale: str = "", data: bytes | None = None, name: str = "") -> list[Repeat]:
        """The repeated keys among this file's source texts or, given a locale, among its translations."""
        return []

    def short_arrays(self, data: bytes, name: str) -> Iterable[tuple[str, int, int, int]]:
        """For each array that a translated file cuts short: key, line, its length and the source's."""
        return ()

    def declared_forms(self, locale: str, data: bytes, name: str) -> tuple[str, ...] | None:
        """A translated file's own plural categories: empty if unusable, None if the format has none."""
        return None

    def obsolete_as_live(self, data: bytes, name: str) -> bytes | None:
        """A file of only the obsolete translations in `data`, made live. None if there are none."""
        return None

    def revise_obsolete(
        self, data: bytes, name: str, retired: Mapping[str, bool], dropped: Collection[str]
    ) -> bytes:
        """`data` with the keys `retired` made obsolete, fuzzy where it says so, and `dropped` removed."""
        return data

    def destination(self, locale: str) -> str:
        """Where the engine looks for the locale's file, relative to the output folder."""
        return self._place(locale)[1]

    def beside(self, locale: str) -> str:
        """The path that the locale's file has among the source's own folders."""
        folder, path = self._place(locale)
        return str(folder / path)

    def render(self, texts: Texts, base: bytes | None = None) -> bytes:
        """The export. `base` is the destination as it stands; all that `texts` leaves out is kept.

        The result is read back, and a text that did not survive is refused with its key.
        """
        if not self.multilingual and len(texts) != 1:
            raise ValueError(f"a {self.format} file holds one locale")
        blank = base if base and not base.strip() else None
        base = None if blank else base or None
        wanted = {locale: self._changes(locale, texts[locale], base) for locale in sorted(texts)}
        data = self._write(wanted, base)
        for locale, changes in wanted.items():
            found = self.translations(locale, data) if changes else {}
            for key, text in changes.items():
                if text is not None and (key not in found or found[key].text != text):
                    raise self.refusal(key, "the format would not give the same text back")
        return data if data.strip() else blank or data

    def refusal(self, key: str, cause: str) -> InputError:
        problem = f"the translation of {key!r} cannot be written: {cause}"
        return InputError(problem, "Correct the line, then export again.", file=self.name)

    def _place(self, locale: str) -> Place:
        return localized(self.name, locale, self.options.locale_names, "{locale}/{stem}{suffix}")

    def _holds(self, locale: str) -> bool:
        return closest(locale, self.locales) is not None

    def _open(self, data: bytes, name: str) -> TextFile:
        return TextFile(data, name, self.options.encoding)

    def _require_encodable(self, file: TextFile, changes: Changes) -> None:
        for key, text in changes.items():
            if text and not file.can_hold(text):
                problem = f"the translation of {key!r} cannot be written in {file.encoding}"
                raise InputError(problem, "Save the file as UTF-8 and drop --encoding.", file=file.name)

    def _changes(self, locale: str, texts: Changes, base: bytes | None) -> Changes:
        changes = {
            entry.key: texts[entry.key] or None
            for entry in self.entries
            if entry.key in texts and (not entry.plural or self.applies(entry, locale, base))
        }
        for key, text in changes.items():
            if text and not (text.strip() and is_storable(text)):
                raise self.refusal(key, "it is blank, or has a NUL or half a surrogate pair")
        return changes

    @abstractmethod
    def _read(self, locale: str, data: bytes | None, name: str) -> Mapping[str, Existing]: ...

    @abstractmethod
    def _write(self, texts: Texts, base: bytes | None) -> bytes: ...


class Keys:
    """Tells apart the keys that a game's file repeats: `title`, `title#2`."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def unique(self, key: str) -> str:
        self._seen[key] += 1
        return key if self._seen[key] == 1 else self.unique(f"{key}#{self._seen[key]}")
