"""A checkout's exports and records, as one command finds them and leaves them."""

import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path, PurePosixPath
from typing import Any

from cotton import formats
from cotton.checkout import copies, destinations, disk, keeping, legends, orphans, plain_json, record
from cotton.checkout.config import FileOptions
from cotton.checkout.existing import ExistingTranslations, Files
from cotton.checkout.keeping import Keeping
from cotton.checkout.orphans import Orphan
from cotton.checkout.record import Record
from cotton.checkout.renpy_scripts import check_no_pair_repeats
from cotton.checkout.sources import Source
from cotton.entries import Existing
from cotton.errors import CottonError, InputError
from cotton.formats.document import Document
from cotton.formats.legend import DocumentWithLegend, Legend, renumbered
from cotton.formats.quotes import Quote
from cotton.formats.quoting import read_quotes, source_quotes
from cotton.locales import closest
from cotton.script.lines import Place
from cotton.script.record_row import Row


@dataclass(frozen=True, slots=True)
class Output:
    path: str
    data: bytes
    source: Source
    # For each locale, the record's rows by the label of a key. Pseudo-localization has none.
    rows: Mapping[str, dict[str, list[Row]]] = field(default_factory=dict)
    # For each locale, the changes to the translations that are kept beside the record.
    kept: Mapping[str, Keeping] = field(default_factory=dict)
    # For each locale, the legend of a format that needs one.
    legends: Mapping[str, bytes] = field(default_factory=dict)


class Workspace(Files):
    def __init__(
        self,
        root: Path,
        sources: Sequence[Source],
        patterns: Sequence[str] = (),
        elsewhere: Mapping[str, Any] | None = None,
    ) -> None:
        """`elsewhere` has an `out` or `in_place` for this command alone; it is not remembered."""
        self.root, self._sources, self._patterns = root, sources, patterns
        self._elsewhere = {"in_place": False, **elsewhere} if elsewhere else {}
        self._contents: dict[str, bytes | None] = {source.path: source.content for source in sources}
        self._records: dict[str, Record] = {}
        self._between = cache(partial(disk.between, root))
        # By source and locale, the translations of a file that was given to `import`.
        self.imported: dict[tuple[str, str], Mapping[str, Existing]] = {}
        # That file's name and content.
        self.imported_from: tuple[str, bytes] | None = None
        self._own_quotes: dict[str, Callable[[], Mapping[str, Quote]]] = {}
        self._quiet: Mapping[str, Set[str]] = {}
        self._quiet_labels: Mapping[str, Set[str]] = {}
        self._documents: dict[str, Document] = {}

    def pass_over(self, keys: Mapping[str, Set[str]]) -> None:
        if keys or self._quiet:
            self._quiet, self._records, self._documents = keys, {}, {}
            self._quiet_labels = {path: set(map(record.label, some)) for path, some in keys.items()}

    def document(self, source: Source) -> Document:
        if source.path not in self._quiet:
            return document_of(source)
        if source.path not in self._documents:
            self._documents[source.path] = document_of(source).passing_over(self._quiet[source.path])
        return self._documents[source.path]

    def options(self, source: Source) -> FileOptions:
        return source.options.model_copy(update=self._elsewhere)

    def destination(self, source: Source, locale: str, *, pseudo: bool = False) -> str:
        if self.options(source).in_place and not pseudo:
            return self.beside(source, locale)
        if self.options(source).in_place and self._names_clash:
            folder = destinations.folder(source.options.model_copy(update={"in_place": False}))
            inside = (
                part for part in PurePosixPath(self.beside(source, locale)).parts if part not in ("..", "/")
            )
            return posixpath.normpath(posixpath.join(folder, destinations.PSEUDO_FOLDER, *inside))
        find = destinations.pseudo_destination if pseudo else destinations.destination
        return find(document_of(source), locale, self.options(source))

    @cached_property
    def _names_clash(self) -> bool:
        """Whether exports that are apart in the game, as ui/de.po and story/de.po, meet in one folder."""
        names = [
            document_of(one).destination(one.locales[0]).casefold() for one in self._sources if one.locales
        ]
        return len(set(names)) < len(names)

    def beside(self, source: Source, locale: str) -> str:
        """The game's own file for the locale, which may spell it another way: de-DE for de."""
        usual = destinations.beside(document_of(source), locale)
        if locale in source.options.locale_names or (self.root / usual).exists():
            return usual
        before, after = destinations.around_locale(usual, locale)
        labels = (one for one in self._between(before, after) if destinations.spells(one, locale, source))
        return next((before + one + after for one in labels if before + one + after != source.path), usual)

    def check(self, other_inputs: Iterable[str] = (), *, pseudo: bool = False) -> list[str]:
        """The destinations, once it is certain that they can all be written."""
        targets = [
            (source, locale, self.destination(source, locale, pseudo=pseudo), self.options(source).in_place)
            for source in self._sources
            for locale in source.locales
        ]
        destinations.check_apart(targets, [*(source.path for source in self._sources), *other_inputs])
        check_no_pair_repeats(self.root, ((source, path) for source, _, path, _ in targets))
        paths = list(dict.fromkeys(path for _, _, path, _ in targets))
        for path in paths:
            disk.check_writable(self.root / path, path)
        return paths

    def content(self, path: str) -> bytes | None:
        if path not in self._contents:
            self._contents[path] = disk.read_if_present(self.root / path, path)
        return self._contents[path]

    def paths_read(self) -> list[str]:
        """Those that were found absent too."""
        return sorted(self._contents)

    def existing_translations(self, source: Source, locale: str) -> ExistingTranslations:
        path, own = self.destination(source, locale), self.beside(source, locale)
        known, legend = self._record_of(source, locale), self.load_legend(source, locale)
        held = ExistingTranslations(rows=known.rows.get(source.path, {}), base=self.content(path))
        held.without_contexts = bool(held.rows) and source.path not in known.with_contexts
        held.leaves_orphans = document_of(source).leaves_orphans
        plain = self._plain_export(source, locale, path, legend) if held.without_contexts else None
        if plain == path:
            held.base = None
        if legend:
            exported = (key for key in legend.sources() if record.label(key) in held.rows)
            unsure = renumbered(exported, (entry.key for entry in source.entries))
            held.renumbered = set(map(record.label, unsure))
        if held.base:
            self._check_owner(source, locale, path)
            found = held.found["destination"] = self._translations(source, locale, path)
            if quiet := self._quiet.get(source.path):
                held.passed_over = {key: one.text for key, one in found.items() if key in quiet}
                held.found["destination"] = {key: one for key, one in found.items() if key not in quiet}
            if held.found["destination"] and not held.rows:
                self._check_spelling(source, locale, path, held.found["destination"])
            if legend:
                held.quoted_sources = legend.sources
            elif document_of(source).keyed_by_text:
                held.quoted_sources = partial(_quoted_sources, held.base, path, source.options)
        if own == source.path:
            held.in_source = "destination" if own == path else "source"
        if plain and (data := self.content(plain)):
            earlier = plain_json.translations(source, locale, data, plain)
            held.found["destination"] = {**earlier, **held.found.get("destination", {})}
            held.in_source = None if own == path else held.in_source
        if own != path and self.content(own):
            held.found["source"] = self._translations(source, locale, own)
            held.base = held.base or (None if own == source.path else self.content(own))
        if (source.path, locale) in self.imported:
            held.found["imported"] = self.imported[source.path, locale]
        own_quotes = partial(source_quotes, document_of(source), source.content or b"")
        held.own_quotes = self._own_quotes.setdefault(source.path, cache(own_quotes))
        files: dict[Place, tuple[str, bytes | None] | None] = {
            "destination": (path, self.content(path)),
            "source": (own, self.content(own)),
            "imported": self.imported_from,
        }
        held.quotes = cache(lambda place: _quotes(source, files[place]))
        held.obsolete = list(keeping.obsolete(document_of(source), locale, held.base, path).values())
        return held

    def _plain_export(self, source: Source, locale: str, path: str, legend: Legend | None) -> str | None:
        """Where an earlier Cotton exported the source as plain JSON, if that file must be read as such."""
        document = document_of(source)
        if document.format not in plain_json.FORMATS or (legend and legend.passages):
            return None
        folder = destinations.folder(self.options(source))
        name = self._record(folder, locale).destinations.get(source.path)
        earlier = name and posixpath.normpath(posixpath.join(folder, name))
        return earlier if earlier and (earlier != path or document.keyed_by_text) else None

    def load_legend(self, source: Source, locale: str) -> Legend | None:
        """Gives a document that needs one the legend of its exports."""
        if not isinstance(document := source.document, DocumentWithLegend):
            return None
        document.legends[locale] = self._legend(
            destinations.folder(self.options(source)), locale, source.path
        )
        return document.legends[locale]

    def _legend(self, folder: str, locale: str, file: str) -> Legend:
        path = legends.path(folder, locale, file)
        return Legend.parse(self.content(path) or b"", path)

    def kept(self, locale: str) -> list[Orphan]:
        paths = (orphans.kept_path(folder, locale) for folder in self._folders())
        return [one for path in paths for one in orphans.parse(self.content(path) or b"", path)]

    def kept_path(self, source: Source, locale: str) -> str:
        return orphans.kept_path(destinations.folder(self.options(source)), locale)

    def left_behind(self, locale: str) -> Mapping[str, ExistingTranslations]:
        found = {}
        for folder in self._folders():
            known = self._record(folder, locale)
            for file, name in known.destinations.items():
                reader = next((one for one in self._sources if _suffix(one.path) == _suffix(file)), None)
                if reader and self.is_gone(file):
                    path = posixpath.normpath(posixpath.join(folder, name))
                    texts: Mapping[str, Existing] = {}
                    if (data := self.content(path)) and isinstance(reader.document, DocumentWithLegend):
                        texts = reader.document.left_behind(data, path, self._legend(folder, locale, file))
                    elif data:
                        texts = self._translations(reader, locale, path)
                    found[file] = ExistingTranslations({"destination": texts}, known.rows.get(file, {}))
                    found[file].without_contexts = file not in known.with_contexts
        return found

    def exported_locales(self, source: Source) -> list[str]:
        folder = destinations.folder(self.options(source))
        filed = {one: self._record(folder, one).rows.get(source.path, {}) for one in self._locales(folder)}
        return [one for one, keys in filed.items() if any(rows[0].origin for rows in keys.values())]

    def is_gone(self, path: str) -> bool:
        return not (self.root / path).exists() and all(source.path != path for source in self._sources)

    def covers(self, path: str) -> bool:
        return disk.matches(path, self._patterns)

    def write(self, outputs: Sequence[Output], vacated: Iterable[tuple[str, str]] = ()) -> None:
        changed = [output for output in outputs if output.data != self._on_disk(output.path)]
        records = self._update_records(outputs, vacated)
        kept = self._update_kept(outputs)
        for path, (had, has) in kept.items():
            self._put(path, orphans.render(had | has))
            self._put(posixpath.join(posixpath.dirname(path), ".gitattributes"), orphans.ATTRIBUTES)
        # Until the files are written, the record has the rows of both sides, so a crash mislabels nothing.
        for path, (before, after) in records.items():
            if changed and before != after:
                self._put(path, record.render(before + after))
        for output in outputs:
            self._put_legends(output)
        for output in changed:
            self._put(output.path, output.data)
        for output in outputs:
            self._complete_folder(output)
        for path, (_, after) in records.items():
            self._put(path, record.render(after))
            self._put(posixpath.join(posixpath.dirname(path), ".gitattributes"), record.ATTRIBUTES)
        for path, (_, has) in kept.items():
            self._put(path, orphans.render(has))

    def _put_legends(self, output: Output) -> None:
        folder = destinations.folder(self.options(output.source))
        for locale, legend in output.legends.items():
            if legend:
                self._put(legends.path(folder, locale, output.source.path), legend)
                self._put(f"{legends.folder(folder)}/.gitattributes", legends.ATTRIBUTES)

    def _complete_folder(self, output: Output) -> None:
        source = output.source
        if document_of(source).brings_folder:
            folder, own = destinations.folder(self.options(source)), {one.path for one in self._sources}
            for path, data in copies.complete(self.root, folder, source.path, output.path, own, self.content):
                self._put(path, data)

    def _update_kept(self, outputs: Sequence[Output]) -> dict[str, tuple[set[Orphan], set[Orphan]]]:
        """For each file of kept translations that changes, those before and after."""
        kept: dict[str, tuple[set[Orphan], set[Orphan]]] = {}
        for output in outputs:
            for locale, (added, removed) in output.kept.items():
                if (path := self.kept_path(output.source, locale)) not in kept:
                    had = orphans.parse(self.content(path) or b"", path)
                    kept[path] = set(had), set(had)
                kept[path][1].difference_update(removed)
                kept[path][1].update(added)
        return {path: (had, has) for path, (had, has) in kept.items() if had != has}

    def _check_owner(self, source: Source, locale: str, path: str) -> None:
        """Another source's export, from another command, would be read as this one's and then replaced."""
        folder = destinations.folder(self.options(source))
        name = posixpath.relpath(path, folder)
        for one in self._locales(folder) if document_of(source).multilingual else [locale]:
            owners = self._record(folder, one).destinations
            for other in () if owners.get(source.path) == name else owners:
                if owners[other] == name and not self.is_gone(other):
                    raise InputError(f"{path} is the export of {other}", destinations.APART, file=source.path)

    def _check_spelling(self, source: Source, locale: str, path: str, texts: Mapping[str, Existing]) -> None:
        """A column or file that was written as de also answers to de-DE."""
        other = closest(locale, self.exported_locales(source))
        if (
            other
            and self.destination(source, other) == path
            and self._translations(source, other, path) == texts
        ):
            raise InputError(f"{locale} is exported here as {other}", f"Call it {other}.", file=path)

    def _locales(self, folder: str) -> list[str]:
        return self._between(posixpath.join(folder, record.FOLDER, ""), ".tsv")

    def _on_disk(self, path: str) -> bytes | None:
        data = disk.read_if_present(self.root / path, path)
        if self._contents.setdefault(path, data) != data:
            raise CottonError(f"{path} changed while Cotton was reading it. Run `cotton export`.")
        return data

    def _put(self, path: str, data: bytes) -> None:
        if data != self.content(path):
            disk.write(self.root / path, data)
            self._contents[path] = data

    def _update_records(
        self, outputs: Sequence[Output], vacated: Iterable[tuple[str, str]]
    ) -> dict[str, tuple[list[str], list[str]]]:
        """For each record's path, its lines before and after."""
        touched: dict[tuple[str, str], list[str]] = {}
        for output in outputs:
            folder = destinations.folder(self.options(output.source))
            for locale, rows in output.rows.items():
                known = self._record(folder, locale)
                if (folder, locale) not in touched:
                    touched[folder, locale] = list(known.lines())
                if known.rows.get(output.source.path) != rows:
                    known.with_contexts.add(output.source.path)
                known.rows[output.source.path] = rows
                known.destinations[output.source.path] = posixpath.relpath(output.path, folder)
        for file, locale in vacated:
            for folder in self._folders():
                self._record(folder, locale).forget(file)
        return {
            _record_path(*place): (before, list(self._record(*place).lines()))
            for place, before in touched.items()
        }

    def _translations(self, source: Source, locale: str, path: str) -> Mapping[str, Existing]:
        document = self.document(source)
        if path != source.path:
            return document.translations(locale, self.content(path), path)
        return document.translations(locale) if closest(locale, document.locales) else {}

    def _record_of(self, source: Source, locale: str) -> Record:
        # What an earlier run wrote in place is no person's work just because this one writes to a folder.
        for folder in (destinations.folder(self.options(source)), "."):
            if (known := self._record(folder, locale)).rows.get(source.path):
                return known
        return Record()

    def _folders(self) -> list[str]:
        return list(dict.fromkeys(destinations.folder(self.options(source)) for source in self._sources))

    def _record(self, folder: str, locale: str) -> Record:
        path = _record_path(folder, locale)
        if path not in self._records:
            self._records[path] = Record.parse(self.content(path) or b"", path, self._quiet_labels)
        return self._records[path]


def document_of(source: Source) -> Document:
    assert source.document, "a service's entries have no file"
    return source.document


def _quotes(source: Source, file: tuple[str, bytes | None] | None) -> dict[str, Quote]:
    name, data = file or ("", None)
    return read_quotes(document_of(source), data, name) if data and data.strip() else {}


def _quoted_sources(data: bytes, path: str, options: FileOptions) -> dict[str, str]:
    return {entry.key: entry.text for entry in formats.read(data, path, options.read_options).entries}


def _record_path(folder: str, locale: str) -> str:
    return posixpath.normpath(f"{folder}/{record.FOLDER}/{locale}.tsv")


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()
