"""Yarn Spinner: the strings file that it exports from the .yarn scripts."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from cotton.checkout.config import FileOptions
from cotton.checkout.engines.detection import Detection, ExportNeeded, LeftOut
from cotton.checkout.engines.exports import escaped, readable
from cotton.checkout.engines.folder import GameFolder
from cotton.checkout.engines.unity import own_files
from cotton.formats.document import Document
from cotton.locales import closest, recognize

_BODY = re.compile(r"(?ms)^---[ \t\r]*$(.*?)^===")
_LINE_ID = re.compile(r"#(line:\S+)")
_HOW_TO_EXPORT = (
    "In the Yarn Project's Inspector, press Add Line Tags to Scripts and then Export Strings as CSV."
)


def detect(game: GameFolder) -> Detection | None:
    scripts = {path: list(_lines(game.text(path))) for path in own_files(game, "*.yarn")}
    tables = readable(game, own_files(game, "*.csv"))
    strings = {path: document for path, document in tables.items() if document.format == "csv-yarn"}
    if not (scripts or strings):
        return None
    projects = own_files(game, "*.yarnproject")
    settings = _settings(game, projects)
    language = game.source_locale or recognize(str(settings.get("baseLanguage", "")))
    sources = [
        path for path, one in strings.items() if closest(language or "en", [one.source_locale or "en"])
    ]
    # With Unity's Localization package, the lines are in its string table instead.
    in_unity = [path for path, one in tables.items() if one.format == "csv-unity"]
    texts = {entry.key: entry.text for path in (*in_unity, *sources) for entry in tables[path].entries}
    needed = tuple(_exports_needed(scripts, texts))
    if not (sources or needed):
        return None
    folder = posixpath.dirname(next(iter([*projects, *scripts, *strings])))
    declared = settings.get("localisation")
    codes = (
        {locale: code for code in declared if (locale := recognize(code))}
        if isinstance(declared, dict)
        else {}
    )
    names = {one: codes[match] for one in game.to if (match := closest(one, codes)) and codes[match] != one}
    options = {"in_place": True, "source_locale": language, "locale_names": names}
    awaited = posixpath.join(escaped(folder), f"*({language or 'en'}).csv")
    is_missing = not any(key in texts for lines in scripts.values() for key, _ in lines) and not sources
    return Detection(
        "yarn",
        "Yarn Spinner",
        (awaited,) if is_missing else tuple(map(escaped, sources)),
        FileOptions.model_validate({name: value for name, value in options.items() if value}),
        loads_from="Yarn Spinner loads each language from the strings file that its Yarn Project names.",
        left_out=tuple(_left_out(strings, sources)),
        switch_on=(
            "After translating, add each language and its strings file to the Yarn Project's Localisations.",
            "Set the language code on the dialogue runner's line provider.",
        ),
        exports_needed=(
            (ExportNeeded("The strings file is missing.", _save_as(awaited), tuple(scripts)),)
            if is_missing
            else needed
        ),
    )


def _left_out(strings: Mapping[str, Document], sources: Sequence[str]) -> Iterator[LeftOut]:
    keys = {entry.key for path in sources for entry in strings[path].entries}
    for path, one in strings.items():
        if keys.isdisjoint(entry.key for entry in one.entries):
            yield LeftOut((path,), "translations whose source strings file is not here")
        elif path not in sources and one.source_locale:
            usual = [strings[source].beside(one.source_locale) for source in sources]
            if path not in usual:
                yield LeftOut((path,), "translations that are taken in once they are named like their source")


def _save_as(pattern: str) -> str:
    return f"{_HOW_TO_EXPORT} Save it as {pattern.replace('*', 'Lines ')}."


def _settings(game: GameFolder, projects: Sequence[str]) -> dict[str, Any]:
    """Before Yarn Spinner 2.3 a project is no JSON."""
    for path in projects:
        with suppress(ValueError, TypeError):
            return dict(json.loads(game.text(path)))
    return {}


def _lines(script: str) -> Iterator[tuple[str, str]]:
    """Each line's id, which is blank until the script is tagged, and what stands before its tags."""
    for body in _BODY.findall(script):
        for line in map(str.strip, body.splitlines()):
            if line and not line.startswith(("<<", "//")) and "#shadow:" not in line:
                tag = _LINE_ID.search(line)
                text = re.split(r"(?<!\\)(?:#|<<|//)", line)[0].removeprefix("->").removeprefix("=>")
                yield tag[1] if tag else "", text.strip()


def _exports_needed(
    scripts: Mapping[str, Sequence[tuple[str, str]]], texts: Mapping[str, str]
) -> Iterator[ExportNeeded]:
    def is_exported(key: str, text: str) -> bool:
        # The export numbers a line's expressions and resolves its escapes.
        return key in texts and (bool(re.search(r"[{\\]", text)) or texts[key].strip() == text)

    lacking = [
        (path, text) for path, lines in scripts.items() for key, text in lines if not is_exported(key, text)
    ]
    if lacking:
        problem = (
            f"The strings file lacks {len(lacking):,} of the scripts' lines, such as {lacking[0][1][:40]!r}."
        )
        yield ExportNeeded(problem, _HOW_TO_EXPORT, tuple(dict.fromkeys(path for path, _ in lacking)))
