"""The locale in a file's path, and the path of the same file in another locale."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from cotton.locales import from_label, language_name

# The folder that all locales share, and one locale's file within it.
Place = tuple[PurePosixPath, str]

# A name's tail after a separator: `menu_pt_BR`, `Intro - de`, `Space (de)`.
_TAIL = re.compile(r"(?<=[-_. (])(?=([^()]+)\)?$)")
# In a source file's name, as in `take_it.json`, these are words rather than Italian, Norwegian and so on.
WORDS = {"am", "be", "bg", "hi", "id", "is", "it", "my", "no"}
_FOLDERS_SEARCHED = 3


@dataclass(frozen=True, slots=True)
class _Label:
    part: int
    start: int
    text: str
    locale: str


def locale_in_path(name: str, names: Mapping[str, str], *, translated: bool = False) -> str | None:
    label = _find(PurePosixPath(name), names, translated=translated)
    return label.locale if label else None


def localized(
    name: str, locale: str, names: Mapping[str, str], fallback: str, *, underscore: bool = False
) -> Place:
    """`name` with its locale label replaced or, if it has none, made from the template `fallback`."""
    path = PurePosixPath(name)
    label = _find(path, names, translated=False)
    spelled = names.get(locale) or spell(locale, label.text if label else "", underscore=underscore)
    if label is None:
        return path.parent, fallback.format(locale=spelled, stem=path.stem, suffix=path.suffix)
    part, *rest = path.parts[label.part :]
    part = part[: label.start] + spelled + part[label.start + len(label.text) :]
    return PurePosixPath(*path.parts[: label.part]), "/".join([part, *rest])


def spell(locale: str, example: str, *, underscore: bool = False) -> str:
    """`locale` in the manner of `example`: pt_BR for en_US, pt-br for en-us, german for english."""
    if example.lower() == "english":
        name = re.sub(r"\W+", "_", language_name(locale)).strip("_")
        return name.lower() if example.islower() else name
    if "_" in example or (underscore and "-" not in example):
        locale = locale.replace("-", "_")
    return locale.lower() if example.islower() and re.search("[-_][a-z]", example) else locale


def _find(path: PurePosixPath, names: Mapping[str, str], *, translated: bool) -> _Label | None:
    last = len(path.parts) - 1
    folders = [(index, 0, path.parts[index]) for index in range(last - 1, -1, -1)][:_FOLDERS_SEARCHED]
    tails = [(last, match.start(), match[1]) for match in _TAIL.finditer(path.stem)]
    found = [
        _Label(part, start, text, locale)
        for part, start, text in [(last, 0, path.stem), *tails, *folders]
        if text == text.strip()
        and (translated or not start or text.lower() not in WORDS)
        and (locale := from_label(text, names))
    ]
    # In `en/take_it.json` and `de/french.json` the folder is the label; in `ml/de.json` the name is.
    return min(found, key=lambda label: label.part == last and _is_wordy(label.text), default=None)


def _is_wordy(text: str) -> bool:
    return text.lower() in WORDS or (text.isalpha() and len(text) > 3)
