"""A family is one file in several languages. Its template is their path with `{locale}` for the label."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from cotton.checkout.engines.folder import GameFolder
from cotton.formats.paths import locale_in_path, localized, spell
from cotton.locales import closest, with_region

LOCALE = "{locale}"


class Member(NamedTuple):
    path: str
    locale: str
    # As the path spells the locale.
    label: str


def families(paths: Iterable[str]) -> dict[str, list[Member]]:
    """The files whose path names a locale, by template."""
    found: dict[str, list[Member]] = {}
    for path in paths:
        if locale := locale_in_path(path, {}):
            folder, rest = localized(path, locale, {locale: LOCALE}, "")
            template = (folder / rest).as_posix()
            before, _, after = template.partition(LOCALE)
            found.setdefault(template, []).append(
                Member(path, locale, path[len(before) : len(path) - len(after)])
            )
    return found


def templates_beside(path: str, suffix: str) -> Iterator[str]:
    """Where the translations of a file without a label may lie."""
    file = PurePosixPath(path)
    names = [f"{file.stem}{separator}{LOCALE}" for separator in "_.-"] + [f"{LOCALE}/{file.stem}"]
    return ((file.parent / f"{name}{suffix}").as_posix() for name in names)


def in_language(locale: str, available: Collection[str]) -> str | None:
    """The locale itself or, failing that, another of its language."""
    language = locale.split("-")[0]
    return closest(locale, available) or next(
        (one for one in available if one.split("-")[0] == language), None
    )


def source_language(game: GameFolder, paths: Mapping[str, str]) -> str:
    """Given each path's locale: the one named, else English, else the one with the most text."""
    if game.source_locale or in_language("en", paths.values()):
        return game.source_locale or "en"
    sizes = dict.fromkeys(paths.values(), 0)
    for path, locale in paths.items():
        sizes[locale] += game.size(path)
    return max(sizes, key=lambda locale: (not closest(locale, game.to), sizes[locale]), default="en")


def naming(
    targets: Iterable[str], members: Collection[Member], *, underscore: bool = False
) -> dict[str, Any]:
    """The `locale_names` option for the targets that the game spells, or would spell, in its own way."""
    labels = {member.locale: member.label for member in members}
    example = max(labels.values(), key=lambda label: ("_" in label, "-" in label), default="")
    # Beside en-US and de-DE, the game will look for ja-JP.
    regions = bool(labels) and all(with_region(locale) == locale for locale in labels)
    names = {}
    for target in targets:
        if known := closest(target, labels):
            names[target] = labels[known]
        else:
            names[target] = spell(with_region(target) if regions else target, example, underscore=underscore)
    own = {target: name for target, name in names.items() if name != target}
    return {"locale_names": own} if own else {}
