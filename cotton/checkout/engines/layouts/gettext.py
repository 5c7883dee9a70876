"""gettext catalogues."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from cotton.checkout.config import FileOptions
from cotton.checkout.engines.detection import Detection
from cotton.checkout.engines.folder import GameFolder
from cotton.checkout.engines.layouts.families import (
    LOCALE,
    Member,
    families,
    in_language,
    naming,
    templates_beside,
)

_SWITCH_ON = ("Compile each .po with msgfmt, and add a language to LINGUAS, unless the build does so.",)


def detect(game: GameFolder, *, beside_engine: bool) -> Iterator[Detection]:
    catalogues = game.matching("*.po")
    groups = families(catalogues)
    labelled = {member.path for members in groups.values() for member in members}
    templates = game.matching("*.pot")
    made = {path.removesuffix("t") for path in templates}
    templates += [path for path in catalogues if path not in labelled and path not in made]
    taken = set()
    for path in templates:
        family = _family_of(path, templates, groups)
        taken.add(family)
        place = {"in_place": True} if family == _beside(path) else {"out": family}
        options = FileOptions(**place, **naming(game.to, groups.get(family, ()), underscore=True))
        yield _detection(path, options)
    for family, members in groups.items():
        if family in taken:
            continue
        options = FileOptions(in_place=True, **naming(game.to, members, underscore=True))
        by_locale = {member.locale: member.path for member in members}
        if own := in_language(game.source_locale or "en", by_locale):
            yield _detection(by_locale[own], options)
        elif not beside_engine:
            latest = max(by_locale.values(), key=lambda path: _freshness(game.text(path)))
            note = (
                f"{latest} has no .pot template, so its msgids are the source. "
                "If the build makes a template, name that in `sources` instead."
            )
            yield _detection(latest, options, note)


def _detection(path: str, options: FileOptions, *notes: str) -> Detection:
    loads_from = "Each language's catalogue lies beside the others."
    return Detection(None, "gettext", (path,), options, {}, loads_from, switch_on=_SWITCH_ON, notes=notes)


def _freshness(catalogue: str) -> tuple[str, int]:
    """The day of the template that it was last merged with, and how many messages it has."""
    day = re.search(r"POT-Creation-Date: (\d{4}-\d\d-\d\d)", catalogue)
    return day[1] if day else "", catalogue.count("\nmsgid ")


def _beside(path: str) -> str:
    return (PurePosixPath(path).parent / f"{LOCALE}.po").as_posix()


def _family_of(path: str, templates: Sequence[str], groups: Mapping[str, Sequence[Member]]) -> str:
    file = PurePosixPath(path)
    own = list(templates_beside(path, ".po"))
    # As locale/de/LC_MESSAGES/game.po is to po/game.pot.
    elsewhere = [family for family in groups if PurePosixPath(family).name == f"{file.stem}.po"]
    others = [PurePosixPath(other) for other in templates if other != path]
    if any(other.stem == file.stem for other in others):
        elsewhere = [family for family in elsewhere if PurePosixPath(family).is_relative_to(file.parent)]
    usual = own[0] if any(other.parent == file.parent for other in others) else _beside(path)
    return next((family for family in (*own, usual, *elsewhere) if family in groups), usual)
