"""A file for each language: JSON, YAML, properties, .resx, Fluent, XLIFF. Also tables with all of them."""

import glob
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from cotton import formats
from cotton.checkout import destinations
from cotton.checkout.config import FileOptions
from cotton.checkout.engines.detection import Detection, LeftOut
from cotton.checkout.engines.folder import GameFolder
from cotton.checkout.engines.layouts.families import (
    LOCALE,
    Member,
    families,
    in_language,
    naming,
    source_language,
    templates_beside,
)
from cotton.checkout.unrelated import is_named_for_text, is_of_a_tool
from cotton.checks.script import WrongScript, check_source_script
from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.formats.document import Document
from cotton.formats.paths import WORDS
from cotton.locales import closest

_TITLES = {
    ".json": "JSON", ".jsonc": "JSON", ".arb": "ARB", ".yml": "YAML", ".yaml": "YAML",
    ".properties": "Java properties", ".resx": ".NET resources", ".ftl": "Fluent",
    ".xlf": "XLIFF", ".xliff": "XLIFF", ".csv": "tables", ".tsv": "tables", ".xlsx": "tables",
}  # fmt: skip
_TABLES = (".csv", ".tsv", ".xlsx")
# Files of these kinds are made for text, whatever they are called.
_ALWAYS_TEXT = (".arb", ".resx", ".xlf", ".xliff")
_GUIDANCE = {"glossary": "--glossary", "cast": "--cast"}
_OFFER = ("If the game lists its languages, in a menu or a settings file, add each one there.",)


def detect(game: GameFolder, options: ReadOptions) -> Iterator[Detection]:
    paths = [path for path in game.files if _suffix(path) in _TITLES and not is_of_a_tool(path)]
    groups = families(paths)
    labelled = {member.path for members in groups.values() for member in members}
    taken = set()
    # A default file comes first: where there are both, ui_en.properties overrides a part of ui.properties.
    for path in (path for path in paths if path not in labelled):
        family = _family_beside(path, groups)
        if _is_default(game, path, groups.get(family, ())):
            taken.add(family)
            yield from _unlabelled(game, options, path, family, groups)
    rest = {family: members for family, members in groups.items() if family not in taken}
    yield from _labelled(game, options, rest)


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def _family_beside(path: str, groups: Mapping[str, Sequence[Member]]) -> str:
    file = PurePosixPath(path)
    templates = list(templates_beside(path, file.suffix))
    if file.stem.lower() in ("default", "base"):
        templates.append(file.with_stem(LOCALE).as_posix())
    return next((family for family in templates if _are_translations(groups.get(family, ()))), "")


def _are_translations(members: Sequence[Member]) -> bool:
    """A lone bg/ or id.json is no Bulgarian or Indonesian."""
    return len(members) > 1 or any(member.label.lower() not in WORDS for member in members)


def _is_default(game: GameFolder, path: str, members: Sequence[Member]) -> bool:
    """Whether the file, and no labelled one of its family, has the source text."""
    by_locale = {member.locale: member.path for member in members}
    own = in_language(game.source_locale or "en", by_locale)
    return not own or game.size(by_locale[own]) * 2 < game.size(path)


def _unlabelled(
    game: GameFolder, options: ReadOptions, path: str, family: str, groups: Mapping[str, Sequence[Member]]
) -> Iterator[Detection]:
    suffix = _suffix(path)
    if suffix in _TABLES and (flag := _GUIDANCE.get(PurePosixPath(path).stem.lower())):
        yield _left_out(path, f"it is no script; {flag} takes it")
        return
    sure = bool(family) or suffix in _ALWAYS_TEXT
    if not (sure or suffix in _TABLES or is_named_for_text(path) or _may_hold_locales(game, path)):
        return
    try:
        document = formats.read(game.read(path), path, options)
    except InputError as error:
        yield Detection(None, "", left_out=(LeftOut.because_of(path, error),))
        return
    if document.multilingual and (document.source_locale or document.locales):
        where = "A file with a column or a section for each language gains one more."
        yield _detection(path, {"in_place": True}, where)
    elif document.multilingual:
        where = (
            "Nothing shows where the game reads translations, so each table is copied, with a column more."
        )
        yield _detection(path, {"out": "translations/{dir}/{name}"}, where)
    elif sure or (is_named_for_text(path) and not _is_among_labelled(path, groups)):
        usual = not family or _template(document) == family
        place = {"in_place": True} if usual else {"out": family}
        names = naming(game.to, groups.get(family, ()), underscore=suffix == ".properties")
        yield _detection(path, place | names)


def _may_hold_locales(game: GameFolder, path: str) -> bool:
    """Whether a JSON file has a member named for the source's language, which makes it worth parsing."""
    language = (game.source_locale or "en").split("-")[0]
    return _suffix(path) == ".json" and bool(re.search(rf'"{language}(?:[-_]\w+)?"\s*:', game.text(path)))


def _template(document: Document) -> str:
    return LOCALE.join(destinations.around_locale(destinations.beside(document, "fi"), "fi"))


def _is_among_labelled(path: str, groups: Mapping[str, Sequence[Member]]) -> bool:
    """Beside en.json or en/, a file such as languages.json is a list of them."""
    folder = PurePosixPath(path).parent
    shared = (PurePosixPath(family.partition(LOCALE)[0] + "_").parent for family in groups)
    return any(one == folder or one == folder.parent != PurePosixPath() for one in shared)


def _labelled(
    game: GameFolder, options: ReadOptions, groups: Mapping[str, Sequence[Member]]
) -> Iterator[Detection]:
    sure = {
        member.path: member.locale
        for family, members in groups.items()
        for member in members
        if len(members) > 1 or closest("en", [member.locale]) or is_named_for_text(family)
    }
    language = game.source_locale or _as_written(game, options, source_language(game, sure), sure)
    # All that lies in locales/en/ is one source, so that next week's files are found too.
    by_source: dict[tuple[str, str], list[Member]] = {}
    for family, members in groups.items():
        by_locale = {member.locale: member for member in members}
        if not (own := in_language(language, by_locale)):
            continue
        before, _, after = family.partition(LOCALE)
        source = by_locale[own].path
        if after.startswith("/"):
            source = f"{glob.escape(before + by_locale[own].label)}/**/*{PurePosixPath(source).suffix}"
        by_source.setdefault((source, own), []).extend(members)
    for (source, own), members in by_source.items():
        names = naming(game.to, members, underscore=_suffix(source) in (".properties", ".arb"))
        named = {} if in_language("en", [own]) else {"source_locale": own}
        yield _detection(source, {"in_place": True, **named, **names})


def _as_written(game: GameFolder, options: ReadOptions, language: str, locales: Mapping[str, str]) -> str:
    """An en.json that is mostly Korean is an unfinished translation of ko.json."""
    own = (path for path, locale in locales.items() if in_language(language, [locale]))
    if path := max(own, key=game.size, default=None):
        try:
            entries = formats.read(game.read(path), path, options).entries
            check_source_script((entry.text for entry in entries), language, path)
        except WrongScript as error:
            return in_language(error.guess or language, locales.values()) or language
        except InputError:
            pass  # It is named when it is read as a source.
    return language


def _detection(source: str, options: Mapping[str, Any], where: str = "") -> Detection:
    return Detection(
        None,
        _TITLES[_suffix(source)],
        (source,),
        FileOptions(**options),
        loads_from=where or "Each language's file lies beside the source's.",
        switch_on=_OFFER,
    )


def _left_out(path: str, reason: str) -> Detection:
    return Detection(None, "", left_out=(LeftOut((path,), reason),))
