"""The locale in a file's path, and the path of the same file in another locale."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from cotton.locales import from_label, language_name

# A name's tail after a separator: `menu_pt_BR`, `Intro - de`, `Space (de)`.
_TAIL = re.compile(r"(?<=[-_. (])(?=([^()]+)\)?$)")
# Words that end file names more often than they name Indonesian, Norwegian and so on.
_WORDS = {"id", "no", "is", "my", "am", "be", "bg", "hi"}
# Java, Flutter, gettext and Godot write pt_BR.
_UNDERSCORED = {".properties", ".arb", ".po", ".pot"}
_LOCALE_FOLDER_DEPTH = 3


@dataclass(frozen=True, slots=True)
class _Label:
    part: int
    start: int
    text: str
    locale: str


def locale_in_path(name: str, names: Mapping[str, str]) -> str | None:
    label = _find(PurePosixPath(name), names)
    return label.locale if label else None


def localized_path(
    name: str, locale: str, names: Mapping[str, str], fallback: str = "{locale}/{name}"
) -> str:
    """`name` from its locale label on, with the label replaced; without a label, `fallback`."""
    path = PurePosixPath(name)
    label = _find(path, names)
    example = label.text if label else ""
    spelled = names.get(locale) or spell(locale, example, underscore=path.suffix.lower() in _UNDERSCORED)
    if label is None:
        return fallback.format(locale=spelled, name=path.name, stem=path.stem, suffix=path.suffix)
    part, *rest = path.parts[label.part :]
    return "/".join([part[: label.start] + spelled + part[label.start + len(label.text) :], *rest])


def spell(locale: str, example: str, *, underscore: bool = False) -> str:
    """`locale` in the manner of `example`: pt_BR for en_US, pt-br for en-us, german for english."""
    if example.lower() == "english":
        name = re.sub(r"\W+", "_", language_name(locale)).strip("_")
        return name.lower() if example.islower() else name
    if "_" in example or (underscore and "-" not in example):
        locale = locale.replace("-", "_")
    return locale.lower() if example.islower() and re.search("[-_][a-z]", example) else locale


def _find(path: PurePosixPath, names: Mapping[str, str]) -> _Label | None:
    last = len(path.parts) - 1
    folders = [(index, 0, path.parts[index]) for index in range(last - 1, -1, -1)][:_LOCALE_FOLDER_DEPTH]
    tails = [(last, match.start(), match[1]) for match in _TAIL.finditer(path.stem)]
    # In `en/french.json` and `en/dialogue-de.json` the folder is the label.
    candidates = [*folders[:1], (last, 0, path.stem), *tails, *folders[1:]]
    found = [
        _Label(part, start, text, locale)
        for part, start, text in candidates
        if text == text.strip() and (locale := from_label(text, names))
    ]
    return next((label for label in found if not label.start or label.text.lower() not in _WORDS), None)
