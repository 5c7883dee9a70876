"""String tables whose place a platform fixes: Paradox's, Android's and Apple's."""

import glob
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from cotton.checkout.config import FileOptions
from cotton.checkout.engines.detection import Detection, LeftOut
from cotton.checkout.engines.folder import GameFolder
from cotton.checkout.engines.layouts.families import in_language, source_language
from cotton.locales import recognize

_PARADOX_FILE = re.compile(r"((?:.*/)?locali[sz]ation)/(?:.*[/_])?l_([a-z_]+)\.yml", re.IGNORECASE)
_PARADOX_NAMES = {"braz_por": "pt-BR", "simp_chinese": "zh-Hans"}
_IN_PLACE = FileOptions(in_place=True)


def detect(game: GameFolder) -> Iterator[Detection]:
    return (found for found in (_paradox(game), _android(game), _apple(game)) if found)


def _paradox(game: GameFolder) -> Detection | None:
    files = [match for path in game.files if (match := _PARADOX_FILE.fullmatch(path))]
    locales = {one[0]: code for one in files if (code := _PARADOX_NAMES.get(one[2]) or recognize(one[2]))}
    if not (own := in_language(source_language(game, locales), locales.values())):
        return None
    globs = (f"{glob.escape(one[1])}/**/*l_{one[2]}.yml" for one in files if locales.get(one[0]) == own)
    return Detection(
        "paradox",
        "Paradox localisation",
        tuple(dict.fromkeys(globs)),
        FileOptions(in_place=True, source_locale=own),
        loads_from="The game loads a language from the files whose names end as in _l_german.yml.",
        switch_on=("Choose the language in the launcher. It offers only those that the game itself ships.",),
    )


def _android(game: GameFolder) -> Detection | None:
    resources = game.matching("**/res/values/*.xml", "**/composeResources/values/*.xml")
    strings = [path for path in resources if re.search(r"<(?:string|plurals)\b", game.text(path))]
    sources = [path for path in strings if _is_android_text(game, PurePosixPath(path))]
    others = [path for path in strings if path not in sources]
    if not sources:
        return None
    reason = "resources that no language of the app translates, such as keys and settings"
    return Detection(
        "android",
        "Android",
        tuple(sources),
        _IN_PLACE,
        loads_from="Android loads a language from its own folder beside res/values, such as res/values-de.",
        left_out=(LeftOut(tuple(others), reason),) if others else (),
        switch_on=("If build.gradle or locales_config.xml lists the app's languages, add each one there.",),
    )


def _is_android_text(game: GameFolder, file: PurePosixPath) -> bool:
    if "donottranslate" in file.stem.replace("_", ""):
        return False
    if "string" in file.stem.lower() or "plural" in file.stem.lower():
        return True
    translated = game.matching(f"{glob.escape(str(file.parent))}-*/{glob.escape(file.name)}")
    return any(recognize(PurePosixPath(path).parent.name.removeprefix("values-")) for path in translated)


def _apple(game: GameFolder) -> Detection | None:
    tables = [PurePosixPath(path) for path in game.matching("*.lproj/*.strings")]
    locales = {str(file): code for file in tables if (code := recognize(file.parent.stem))}
    base = [file for file in tables if file.parent.stem == "Base"]
    language = (game.source_locale or "en") if base else source_language(game, locales)
    own = in_language(language, locales.values())
    files = [file for file in tables if own and locales.get(str(file)) == own]
    named = {(file.parent.parent, file.name) for file in files}
    files += [file for file in base if (file.parent.parent, file.name) not in named]
    if not (sources := (*game.matching("*.xcstrings"), *map(str, files))):
        return None
    plurals = tuple(game.matching("*.stringsdict"))
    reason = "Cotton does not read .stringsdict; Xcode can migrate it to a string catalog"
    return Detection(
        "apple",
        "Apple",
        sources,
        _IN_PLACE,
        loads_from="A string catalog holds every language itself, and a .strings file goes to de.lproj.",
        left_out=(LeftOut(plurals, reason),) if plurals else (),
        switch_on=("In Xcode, add each language under the project's Info > Localizations.",),
    )
