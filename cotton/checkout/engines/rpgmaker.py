"""RPG Maker MV and MZ: a data folder, of which each locale gets a copy."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from cotton import formats
from cotton.checkout.config import FileOptions
from cotton.checkout.engines.detection import Detection, LeftOut
from cotton.checkout.engines.folder import GameFolder
from cotton.checks import check_source_script
from cotton.errors import InputError
from cotton.formats.document import Document
from cotton.formats.rpgmaker import WITH_TEXT, kind_of
from cotton.locales import closest, recognize, scripts

# The editor's project, and games deployed for the desktop.
_FOLDERS = ("data", "www/data")
# In MZ's pixels: what the margins and padding take of the screen's width, and what a face takes.
_FRAME, _FACE = 36, 160
# The languages for which the engine has a keyboard or a font.
_SPECIAL = ("ja", "ko", "ru", "zh")


def detect(game: GameFolder) -> Detection | None:
    found = (path for folder in _FOLDERS for path in game.matching(f"{folder}/System.json"))
    if not (path := next((one for one in found if '"gameTitle"' in game.text(one)), None)):
        return None
    folder, system = PurePosixPath(path).parent.as_posix(), _settings(game, path)
    files = [one for one in game.files if one.startswith(f"{folder}/")]
    own = [one for one in files if PurePosixPath(one).parent.as_posix() == folder and one.endswith(".json")]
    maps = [one for one in own if kind_of(one) == "Map"]
    tables = [one for one in own if kind_of(one) in WITH_TEXT]
    documents = list(_readable(game, [*maps, *tables]))
    guess = None if game.source_locale else _language(system, documents, game.to)
    options = {"markup": "rpgmaker", "source_locale": guess, "message_columns": _columns(system)}
    is_mz = "advanced" in system or game.matching("*.rmmzproject", "js/rmmz_core.js")
    return Detection(
        "rpgmaker",
        "RPG Maker MZ" if is_mz else "RPG Maker MV",
        (*_map_patterns(folder, maps), *tables),
        FileOptions.model_validate({name: value for name, value in options.items() if value}),
        loads_from=f"The game loads one language, from {folder}/. Each locale gets a complete copy of it.",
        left_out=tuple(_left_out([one for one in files if one not in {*maps, *tables}])),
        switch_on=tuple(_steps(folder, game.to)),
        notes=tuple(_notes(documents, guess)),
    )


def _settings(game: GameFolder, path: str) -> dict[str, Any]:
    """A damaged file is named later, with the other sources that cannot be read."""
    with suppress(ValueError, TypeError):
        return dict(json.loads(game.text(path)))
    return {}


def _readable(game: GameFolder, paths: Sequence[str]) -> Iterator[Document]:
    for path in paths:
        with suppress(InputError):
            yield formats.read(game.read(path), path)


def _map_patterns(folder: str, maps: Sequence[str]) -> list[str]:
    """They find next week's maps, and no backup."""
    stems = (PurePosixPath(path).stem for path in maps)
    return sorted({f"{folder}/{stem[:3]}{'[0-9]' * len(stem[3:])}.json" for stem in stems})


def _language(system: Mapping[str, Any], documents: Sequence[Document], targets: Sequence[str]) -> str | None:
    """`locale` is the editor's language, which need not be the game's."""
    locale = recognize(str(system.get("locale", "")))
    if not locale or closest(locale, targets):
        return None
    texts = [entry.text for one in documents for entry in one.entries]
    if "Latn" not in scripts(locale) and sum(map(str.isascii, texts)) * 2 > len(texts):
        return None
    try:
        check_source_script(texts, locale, "")
    except InputError:
        return None
    return locale


def _columns(system: Mapping[str, Any]) -> tuple[int, int] | None:
    """MV's window is fixed in its code. MZ states its screen and font."""
    with suppress(KeyError, TypeError, ZeroDivisionError):
        pixels, letter = system["advanced"]["uiAreaWidth"] - _FRAME, system["advanced"]["fontSize"] / 2
        if pixels - _FACE >= letter > 0:
            return int(pixels / letter), int((pixels - _FACE) / letter)
    return None


def _left_out(paths: Sequence[str]) -> Iterator[LeftOut]:
    if known := tuple(path for path in paths if kind_of(path)):
        yield LeftOut(known, "no player reads their names; they are copied as they are")
    if others := tuple(path for path in paths if not kind_of(path)):
        yield LeftOut(others, "backups or plugins' own data; they are copied as they are")


def _steps(folder: str, targets: Sequence[str]) -> Iterator[str]:
    yield f"In a copy of the game for each locale, replace {folder}/ with the locale's exported data folder."
    if special := [locale for locale in targets if locale.split("-")[0] in _SPECIAL]:
        yield (
            f"For {', '.join(special)}, set `locale` in the exported System.json, as in ja_JP. "
            "It chooses the keyboard for names, and MV's font."
        )
    yield "Check that the font in fonts/ has each language's characters."


def _notes(documents: Sequence[Document], guess: str | None) -> Iterator[str]:
    left = sum((Counter(document.text_left) for document in documents), Counter[str]())
    if left:
        counts = ", ".join(f"{kind} ({number:,})" for kind, number in left.items())
        yield f"Text that a plugin may show stays as it is, in {counts}."
    yield "Text in images, and in the plugins' settings in js/plugins.js, is not read."
    if guess:
        yield f"System.json gives the source locale, {guess}. If the game is in another, pass --from."
