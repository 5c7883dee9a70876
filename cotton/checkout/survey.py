"""How much text a game has, and how much of it is translated already."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cotton import markup
from cotton.checkout.language import may_be_english
from cotton.checkout.sources import Source
from cotton.checkout.workspace import Workspace, document_of
from cotton.entries import Entry
from cotton.errors import InputError
from cotton.markup.word_count import count_words


@dataclass(frozen=True, slots=True)
class FileSurvey:
    file: str
    format: str
    source_locale: str
    markup: str
    lines: int
    words: int
    # By target locale: how many of the lines the game has in it, and where its export goes.
    translated: Mapping[str, int]
    destinations: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Survey:
    files: list[FileSurvey] = field(default_factory=list)
    # What would stop `cotton translate`, or mislead it.
    problems: list[str] = field(default_factory=list)

    @property
    def lines(self) -> int:
        return sum(file.lines for file in self.files)

    @property
    def words(self) -> int:
        return sum(file.words for file in self.files)

    @property
    def translated(self) -> dict[str, int]:
        total: Counter[str] = Counter()
        for file in self.files:
            total.update(file.translated)
        return dict(total)


def survey(root: Path, sources: Sequence[Source], other_inputs: Iterable[str] = ()) -> Survey:
    workspace, problems = Workspace(root, sources), []
    try:
        workspace.check(other_inputs)
    except InputError as error:
        problems.append(str(error))
    files = [_of_file(workspace, source, problems) for source in sources]
    assumed = [one for one in sources if not (one.options.source_locale or document_of(one).source_locale)]
    if not may_be_english(entry.text for source in assumed for entry in source.entries):
        problems.append("The text does not look like English. Set `from` in cotton.toml to its language.")
    return Survey(files, list(dict.fromkeys(problems)))


def _of_file(workspace: Workspace, source: Source, problems: list[str]) -> FileSurvey:
    # A message with plural forms is one line, whatever the number of forms that a target has.
    entries = [one for one in source.entries if one.plural in ("", "other") and one.key not in source.skipped]
    profile = markup.profile(source.markup, source.options.patterns)
    translated, destinations = {}, {}
    for locale in source.locales:
        try:
            destinations[locale] = workspace.destination(source, locale)
            translated[locale] = _translated(workspace, source, locale, entries)
        except InputError as error:
            problems.append(str(error))
    words = sum(count_words(entry.text, profile) for entry in entries)
    format_ = document_of(source).format
    return FileSurvey(
        source.path,
        format_,
        source.source_locale,
        source.markup,
        len(entries),
        words,
        translated,
        destinations,
    )


def _translated(workspace: Workspace, source: Source, locale: str, entries: Sequence[Entry]) -> int:
    """A file that only repeats its source, as an engine's fresh export does, has no translation."""
    places = workspace.existing_translations(source, locale).found.values()
    pairs = [(entry, texts[entry.key].text) for texts in places for entry in entries if entry.key in texts]
    differing = {entry.key for entry, text in pairs if text != entry.text}
    held = {entry.key for entry, _ in pairs}
    return len(held if len(differing) * 2 > len(held) else differing)
