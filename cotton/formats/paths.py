"""The locale in a file's path, and the path of the same file in another locale."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from babel.core import get_global

from cotton.errors import InputError
from cotton.locales import from_label, language_name, normalize, recognize

# The folder that all locales share, and one locale's file within it.
Place = tuple[PurePosixPath, str]

# A name's tail after a separator: `menu_pt_BR`, `Intro - de`, `Space (de)`.
_TAIL = re.compile(r"(?<=[-_. (])(?=([^()]+)\)?$)")
# In a source file's name, as in `take_it.json`, these are words rather than Italian, Norwegian and so on.
WORDS = {"am", "be", "bg", "hi", "id", "is", "it", "my", "no"}
_FOLDERS_SEARCHED = 3
ANDROID_FOLDER = re.compile(
    r"(?P<before>values(?:-m[cn]c\d+)*)"
    r"(?:-(?P<locale>b\+[\w+]+|(?!car\b|hdr\b)[a-z]{2,3}(?:-r[A-Z]{2})?)(?=-|$))?(?P<after>(?:-[\w-]+)?)"
)
# As in `enUS.json`.
_JOINED = re.compile(r"([a-z]{2})([A-Z]{2})")
# Paradox's names, and codes of three letters that are no words.
_OTHER_LABELS = {
    "braz_por": "pt-BR", "simp_chinese": "zh-Hans", "trad_chinese": "zh-Hant", "jpn": "ja", "kor": "ko",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class _Label:
    part: int
    start: int
    text: str
    locale: str


def locale_in_path(name: str, names: Mapping[str, str], *, translated: bool = False) -> str | None:
    path = PurePosixPath(name)
    if path.parent.suffix == ".lproj" and path.suffix.lower() == ".strings":
        return from_label(path.parent.stem, names)
    if (folder := ANDROID_FOLDER.fullmatch(path.parent.name)) and path.suffix.lower() == ".xml":
        return android_locale(folder["locale"], names) if folder["locale"] else None
    label = _find(path, names, translated=translated)
    return label.locale if label else None


def android_locale(qualifier: str, names: Mapping[str, str]) -> str | None:
    """`pt-rBR` or `b+es+419`. Such a folder is a language's, however rare that is."""
    code = qualifier.removeprefix("b+").replace("+", "-")
    with suppress(InputError):
        return from_label(qualifier, names) or normalize(code)
    return None


def locale_of_label(label: str, names: Mapping[str, str]) -> str | None:
    """The locale that a folder's name, or a part of a file's, stands for."""
    joined = _JOINED.fullmatch(label)
    other = recognize("-".join(joined.groups())) if joined else _OTHER_LABELS.get(label.lower())
    return from_label(label, names) or other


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
    """`locale` in the manner of `example`: pt_BR for en_US, ptBR for enUS, german for english."""
    if example.lower() == "english":
        name = re.sub(r"\W+", "_", language_name(locale)).strip("_")
        return name.lower() if example.islower() else name
    if _JOINED.fullmatch(example) and locale != "pt":
        language, *rest = locale.split("-")
        likely = get_global("likely_subtags").get(locale.replace("-", "_"), "")
        return language + (rest[-1] if rest and len(rest[-1]) < 4 else likely.rpartition("_")[2])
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
        and (locale := locale_of_label(text, names))
    ]
    # In `en/take_it.json` and `de/french.json` the folder is the label; in `ml/de.json` the name is.
    return min(found, key=lambda label: label.part == last and _is_wordy(label.text), default=None)


def _is_wordy(text: str) -> bool:
    return text.lower() in WORDS or (text.isalpha() and len(text) > 3 and not _JOINED.fullmatch(text))
