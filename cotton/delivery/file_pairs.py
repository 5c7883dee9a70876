"""Reads the files given to a check. Each is paired with its source, or is named with the reason why not."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cotton import formats
from cotton.checkout import disk
from cotton.checkout.config import CONFIG, Checkout
from cotton.checkout.destinations import destination
from cotton.checkout.sources import DEFAULT_SOURCE_LOCALE, Source, read_source
from cotton.checkout.workspace import document_of
from cotton.delivery.file_checks import TranslatedFile
from cotton.errors import InputError
from cotton.formats.paths import locale_in_path
from cotton.locales import closest


@dataclass(frozen=True, slots=True)
class Unchecked:
    file: str
    # The file, the cause and the remedy.
    message: str


@dataclass(frozen=True, slots=True)
class Pair:
    source: Source
    file: TranslatedFile


@dataclass(slots=True)
class Reading:
    pairs: list[Pair] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)


def read_translations(
    checkout: Checkout,
    source: Path,
    translations: Sequence[Path] = (),
    flags: Mapping[str, Any] | None = None,
    locales: Sequence[str] = (),
) -> Reading:
    """Any path may be a folder. Only a lone source file that cannot be read raises an error."""
    reader = _Reader(checkout, flags or {}, tuple(locales))
    others = [name for path in translations for name in reader.names(path)]
    if source.is_dir():
        reader.read_folder(reader.names(source), others)
    else:
        first = checkout.relative(source)
        rest = [name for name in dict.fromkeys(others) if name != first]
        reader.read_against(reader.source(first), rest)
    return reader.reading


class _Reader:
    def __init__(self, checkout: Checkout, flags: Mapping[str, Any], asked: tuple[str, ...]) -> None:
        self._checkout, self._flags, self._asked = checkout, flags, asked
        self.reading = Reading()

    def names(self, path: Path) -> list[str]:
        """A file's name, or those of the files in a folder that may hold text."""
        name = self._checkout.relative(path)
        if not path.is_dir():
            return [name]
        config, found = self._checkout.config, []
        for file in disk.files_in(self._checkout.root, name):
            if file not in (CONFIG, config.glossary, config.cast, config.synopsis):
                with self._naming(file):
                    if Path(file).suffix.lower() not in formats.SUFFIXES:
                        raise InputError("unknown file type", f"Cotton reads {', '.join(formats.SUFFIXES)}.")
                    found.append(file)
        if not found:
            with self._naming(name):
                raise InputError("the folder has no script file", "Check the path.")
        return found

    def source(self, name: str) -> Source:
        return read_source(self._content(name), name, self._checkout.options_for(name, self._flags), ())

    def read_against(self, source: Source, names: Sequence[str]) -> None:
        held = document_of(source).locales
        # Beside other files, --locale may rule out the source's own translations.
        wanted = [one for one in self._asked if closest(one, held)]
        if not names or (_has_own_translations(source) and (wanted or not self._asked)):
            with self._naming(source.path):
                self._add_own(source, tuple(wanted) if names else self._asked)
        for name in names:
            with self._naming(name):
                if held and (own := self._own_source(name, source)):
                    self._add_own(own, self._asked)
                else:
                    self._add(source, name)

    def read_folder(self, names: Sequence[str], others: Sequence[str]) -> None:
        """A source's translations lie where Cotton would write them. Any other file stands for itself."""
        left = dict.fromkeys([*names, *others])
        labelled = {name: self._label(name) for name in left}
        locales = sorted(set(filter(None, labelled.values())))
        for name in names:
            if name in left and self._is_in_source_language(name):
                del left[name]
                with self._naming(name):
                    source = self.source(name)
                    found = [one for one in _places(source, locales) if one in left]
                    for one in found:
                        del left[one]
                    if source.entries or not document_of(source).may_be_empty:
                        self.read_against(source, found)
        for name in left:
            with self._naming(name):
                self._add_own(self.source(name), self._asked)

    def _label(self, name: str) -> str | None:
        return locale_in_path(name, self._checkout.options_for(name, self._flags).locale_names)

    def _is_in_source_language(self, name: str) -> bool:
        language = self._checkout.options_for(name, self._flags).source_locale or DEFAULT_SOURCE_LOCALE
        label = self._label(name)
        return label is None or label.split("-")[0] == language.split("-")[0]

    def _own_source(self, name: str, first: Source) -> Source | None:
        """In `de.po fr.po` or `act1.csv act2.csv` the first file is no source for the second."""
        try:
            own = self.source(name)
        except InputError:
            return None
        if not document_of(own).locales:
            return None
        if document_of(first).multilingual:
            lines = {(entry.key, entry.text) for entry in first.entries}
            if sum((entry.key, entry.text) in lines for entry in own.entries) * 2 >= len(own.entries):
                return None
        return own

    def _add_own(self, source: Source, asked: tuple[str, ...]) -> None:
        document, name, data = document_of(source), source.path, source.content or b""
        if not source.entries:
            raise InputError("the file has no text", "Check the file and its columns.", file=name)
        if not (_has_own_translations(source) or _has_translation_column(source)):
            remedy = "Name the source file first, and the translated files after it."
            raise InputError("the file holds no translation beside a source text", remedy, file=name)
        _require_held(asked, document.locales, name, columns=document.multilingual)
        for locale in _known(asked or document.locales, name):
            texts = document.translations(locale, None if document.locales else data, name)
            self._keep(source, TranslatedFile(name, data, locale, texts))

    def _add(self, source: Source, name: str) -> None:
        document, data, options = document_of(source), self._content(name), source.options.read_options
        held = formats.read(data, name, options).locales if document.multilingual else ()
        _require_held(self._asked, held, name, columns=True)
        locales = self._asked or held
        if not held and len(locales) != 1 and (own := formats.locale_of(data, name, options)):
            locales = (closest(own, locales) or own,)
        for locale in _known(locales, name):
            self._keep(source, TranslatedFile(name, data, locale, document.translations(locale, data, name)))

    def _keep(self, source: Source, file: TranslatedFile) -> None:
        with self._naming(file.name):
            if not file.texts:
                raise InputError(f"the file has no {file.locale} translation", "Check it, or leave it out.")
            if not any(entry.key in file.texts for entry in source.entries):
                raise InputError(f"none of its keys is in {source.path}", "Name its own source before it.")
            self.reading.pairs.append(Pair(source, file))

    def _content(self, name: str) -> bytes:
        data = disk.read(self._checkout.root / name, name)
        if not data.removeprefix(b"\xef\xbb\xbf").strip():
            raise InputError("the file is empty", "Restore it, or leave it out.", file=name)
        return data

    @contextmanager
    def _naming(self, name: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            named = error if error.file else InputError(error.problem, error.remedy, file=name)
            self.reading.unchecked.append(Unchecked(name, str(named)))


def _places(source: Source, locales: Sequence[str]) -> list[str]:
    """Where the source's translations may lie: beside it, or in the output folder."""
    document = document_of(source)
    beside = [document.beside(locale) for locale in locales]
    exports = (
        [] if document.quotes_source else [destination(document, one, source.options) for one in locales]
    )
    return list(dict.fromkeys([*beside, *exports]))


def _has_own_translations(source: Source) -> bool:
    document = document_of(source)
    if document.locales:
        return any(document.translations(locale) for locale in document.locales)
    return document.may_be_translated and bool(
        document.translations(source.source_locale, source.content, source.path)
    )


def _has_translation_column(source: Source) -> bool:
    """As a table with `key`, `text` and `translation` has, which does not say its locale."""
    document = document_of(source)
    return document.multilingual and bool(
        document.translations(source.source_locale, source.content, source.path)
    )


def _known(locales: tuple[str, ...], name: str) -> tuple[str, ...]:
    if not locales:
        raise InputError("the file does not say its locale", "Name it with --locale.", file=name)
    return locales


def _require_held(asked: Sequence[str], held: Sequence[str], name: str, *, columns: bool) -> None:
    if held and (absent := ", ".join(one for one in asked if not closest(one, held))):
        if columns:
            problem = f"no column holds {absent}; there are {', '.join(held)}"
            raise InputError(problem, "Correct --locale or --columns.", file=name)
        raise InputError(f"the file is in {held[0]}, not {absent}", "Correct --locale.", file=name)
