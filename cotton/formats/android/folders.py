"""The `values` folder from which Android loads a locale."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from cotton.formats.paths import ANDROID_FOLDER, Place

# Android keeps Java's retired codes, and older versions know Chinese by its regions alone.
_LANGUAGES = {"he": "iw", "id": "in"}
_BY_REGION = {"zh-Hans": "zh-CN", "zh-Hant": "zh-TW"}


def qualifier(locale: str) -> str:
    """`de`, `pt-rBR`, or `b+es+419` for what the older form cannot say."""
    language, *rest = _BY_REGION.get(locale, locale).split("-")
    language = _LANGUAGES.get(language, language)
    if not rest or (len(rest) == 1 and len(rest[0]) == 2):
        return "-r".join((language, *rest))
    return "+".join(("b", language, *rest))


def place(name: str, locale: str, names: Mapping[str, str]) -> Place:
    path = PurePosixPath(name)
    own = names.get(locale, qualifier(locale)).removeprefix("values-")
    if folder := ANDROID_FOLDER.fullmatch(path.parent.name):
        # Other qualifiers, such as -land, follow the locale.
        return path.parent.parent, f"{folder['before']}-{own}{folder['after']}/{path.name}"
    return path.parent, f"values-{own}/{path.name}"
