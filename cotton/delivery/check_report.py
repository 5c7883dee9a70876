"""The checks in code on a set of files, with no server or key."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from cotton.checkout import disk
from cotton.checkout.config import Checkout
from cotton.checkout.font_files import read_fonts
from cotton.checkout.own_markup import with_own_markup
from cotton.checkout.sources import Source
from cotton.checkout.workspace import document_of
from cotton.checks.case import error
from cotton.checks.language import not_run
from cotton.delivery import soundness
from cotton.delivery.file_checks import FileChecker, Located, TranslatedFile
from cotton.delivery.file_pairs import Pair, Reading, Unchecked
from cotton.formats.repeats import Repeat
from cotton.guidance.cast import Cast, read_cast
from cotton.guidance.glossary import Glossary, read_glossary


@dataclass(slots=True)
class Report:
    unchecked: list[Unchecked]
    markup: str = ""
    segments: int = 0
    checked: int = 0
    # Translations that are fuzzy, or whose keys are skipped.
    left_out: int = 0
    findings: list[tuple[TranslatedFile, Located]] = field(default_factory=list)
    sources: Sequence[Source] = ()
    # A sentence for each check that could not be made.
    not_run: Sequence[str] = ()

    @property
    def errors(self) -> int:
        return sum(found.finding.severity == "error" for _, found in self.findings)


def check_translations(reading: Reading, checkout: Checkout, glossary: str | None = None) -> Report:
    """`glossary` is a name in the checkout, in place of the one in cotton.toml."""
    sources = {one.path: one for one in learned_sources(reading.pairs)}
    name = glossary or checkout.config.glossary
    fonts = read_fonts(
        checkout.root, [replace(one.source, locales=(one.file.locale,)) for one in reading.pairs]
    )
    checkers = {
        path: FileChecker(one, _glossary(checkout, name, one), fonts) for path, one in sources.items()
    }
    # de.po and fr.po have the same segments.
    scripts = {tuple((e.key, e.text) for e in one.entries): one for one in sources.values()}
    report = Report(
        reading.unchecked,
        markup=", ".join(dict.fromkeys(one.markup for one in sources.values())),
        segments=sum(document_of(one).count for one in scripts.values()),
        sources=list(sources.values()),
        not_run=not_run(pair.file.locale for pair in reading.pairs),
    )
    report.findings += _repeated_keys(reading.pairs)
    cast = _cast(checkout, next(iter(sources.values()), None))
    for pair in reading.pairs:
        checker, file = checkers[pair.source.path], pair.file
        checked = len(checker.entries(file))
        report.checked += checked
        report.left_out += sum(entry.key in file.texts for entry in pair.source.entries) - checked
        report.findings += [(file, found) for found in checker.check(file, cast)]
    return report


def learned_sources(pairs: Sequence[Pair]) -> list[Source]:
    """Each once, with the game's own markup."""
    translated = defaultdict(list)
    for pair in pairs:
        translated[pair.source.path].append((pair.file.locale, pair.file.texts))
    sources = {pair.source.path: pair.source for pair in pairs}
    return with_own_markup(list(sources.values()), lambda source: translated[source.path])


def _repeated_keys(pairs: Sequence[Pair]) -> Iterator[tuple[TranslatedFile, Located]]:
    """Each key once a file, in however many of its columns the texts differ."""
    found: dict[tuple[str, str], tuple[TranslatedFile, Repeat]] = {}
    for source in {pair.source.path: pair.source for pair in pairs}.values():
        own = TranslatedFile(source.path, source.content or b"", source.source_locale, {})
        found |= {(own.name, repeat.key): (own, repeat) for repeat in soundness.repeats(source)}
    for pair in pairs:
        file = pair.file
        repeats = soundness.repeats(pair.source, file.locale, file.data, file.name)
        found |= {(file.name, repeat.key): (file, repeat) for repeat in repeats}
    for file, repeat in found.values():
        yield file, Located(repeat.key, repeat.rows[-1], error("repeated_key", repeat.message, (0, 0)))


def _cast(checkout: Checkout, source: Source | None) -> Cast:
    if not (source and (name := checkout.config.cast)):
        return Cast(())
    return Cast(read_cast(disk.read(checkout.root / name, name), name, source.options.encoding))


def _glossary(checkout: Checkout, name: str | None, source: Source) -> Glossary:
    if not name:
        return Glossary(())
    data = disk.read(checkout.root / name, name)
    return Glossary(read_glossary(data, name, source.source_locale, source.options.encoding))
