"""Tells a game's text from its other files of the same suffix, where nobody has named the file."""

import re
from pathlib import PurePosixPath

from cotton.checkout.config import FileOptions
from cotton.formats.paths import locale_in_path

# More often settings or data than text.
GENERAL_SUFFIXES = (".xml", ".yml", ".yaml")
NO_SIGN = "nothing in the name or place says that it is text for players"
OF_A_TOOL = "a tool's settings"
_NO_SOURCE = "named for a language, but no source that could be read goes with it"

_FOLDER = re.compile(
    r"i18n|l10n|intl|locs?|_?locales?|locali[sz]ations?|langs?|languages?|translations?|strings"
)
_STEM = re.compile(r"(?:.*[-_. ])?(?:strings|messages|texts|translations?|locali[sz]ation|i18n|l10n)")
_TOOL = re.compile(
    r"(?:package|package-lock|composer|[jt]sconfig(?:\..+)?)\.json|(?:gradle|gradle-wrapper|local)\.properties"
    r"|(?:crowdin|l10n|pubspec|pnpm-lock|mkdocs|docker-compose.*)\.ya?ml"
)
DRAFTED = re.compile(
    r"(?:glossary|cast|synopsis)\.(?:draft|candidates)(?:-\d+)?\.(?:csv|xlsx|md)", re.IGNORECASE
)


def is_of_a_tool(path: str) -> bool:
    return bool(_TOOL.fullmatch(PurePosixPath(path).name.lower()))


def is_named_for_text(path: str) -> bool:
    file = PurePosixPath(path.lower())
    return bool(_STEM.fullmatch(file.stem)) or any(map(_FOLDER.fullmatch, file.parent.parts[-2:]))


def why_left_over(path: str) -> str:
    """Why `init` leaves out a file that no detector spoke of."""
    if is_of_a_tool(path):
        return OF_A_TOOL
    return _NO_SOURCE if locale_in_path(path, {}) else NO_SIGN


def why_unrelated(path: str, options: FileOptions) -> str:
    """Why a folder does not stand for this file, as far as its path tells. Empty if it may."""
    if DRAFTED.fullmatch(PurePosixPath(path).name):
        return "written by `cotton draft`"
    if options.text_fields:
        return ""
    if is_of_a_tool(path):
        return OF_A_TOOL
    file = PurePosixPath(path.lower())
    if file.suffix == ".xml":
        return "" if file.parent.name.startswith("values") or is_named_for_text(path) else NO_SIGN
    if file.suffix in GENERAL_SUFFIXES:
        return "" if is_named_for_text(path) or locale_in_path(path, options.locale_names) else NO_SIGN
    return ""
