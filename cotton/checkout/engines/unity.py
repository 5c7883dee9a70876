"""Unity: the CSV files that the Localization package exports, one for each string table collection."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath

from cotton.checkout.config import FileOptions
from cotton.checkout.engines.detection import Detection, ExportNeeded
from cotton.checkout.engines.exports import escaped, readable
from cotton.checkout.engines.folder import GameFolder
from cotton.formats.document import Document
from cotton.formats.tables.columns import unity_heading
from cotton.formats.tables.spreadsheet import Spreadsheet
from cotton.locales import closest, recognize

_NOT_THE_GAMES = {"Library", "Packages", "Temp", "Logs", "obj"}
_TABLES = "Window > Asset Management > Localization Tables"
_LOCALE_ASSET = re.compile(r".+ \(([\w-]+)\)\.asset")
_STRING_ID = re.compile(r"(?m)^  - m_Id: (\d+)\s+m_Localized: \S")
_ASSET_GUID = re.compile(r"m_Localized: [0-9a-f]{32}\b")


def detect(game: GameFolder) -> Detection | None:
    tables = {
        path: document
        for path, document in readable(game, own_files(game, "*.csv")).items()
        if document.format == "csv-unity"
    }
    collections = _collections(game)
    if not (tables or collections):
        is_unity = game.matching("**/ProjectSettings/ProjectVersion.txt")
        note = "The project has no string tables of Unity's Localization package."
        return Detection("unity", "Unity", notes=(note,)) if is_unity else None
    named = (_LOCALE_ASSET.fullmatch(PurePosixPath(path).name) for path in own_files(game, "*).asset"))
    codes = {locale: found[1] for found in named if found and (locale := recognize(found[1]))}
    headed = {locale for one in tables.values() if isinstance(one, Spreadsheet) for locale in one.headings}
    known = {locale: match for locale in game.to if (match := closest(locale, [*codes, *sorted(headed)]))}
    names = {locale: unity_heading(match) for locale, match in known.items() if match != locale}
    needed = tuple(_exports_needed(game, collections, tables))
    return Detection(
        "unity",
        "Unity Localization",
        (*map(escaped, tables), *(["Localization/*.csv"] if needed and not tables else [])),
        FileOptions.model_validate({"in_place": True} | ({"locale_names": names} if names else {})),
        loads_from="Unity imports each locale from its column of the CSV that it exported.",
        switch_on=tuple(_steps([locale for locale in game.to if locale not in known])),
        exports_needed=needed,
    )


def own_files(game: GameFolder, *patterns: str) -> list[str]:
    """Without the packages' files and Unity's caches."""
    paths = game.matching(*patterns)
    return [path for path in paths if _NOT_THE_GAMES.isdisjoint(path.partition("Assets/")[0].split("/"))]


def _collections(game: GameFolder) -> dict[str, dict[str, set[str]]]:
    """For each string table collection, the ids that have a text in each of its locales' assets."""
    found: dict[str, dict[str, set[str]]] = {}
    names = {
        PurePosixPath(path).name[: -len(" Shared Data.asset")]
        for path in own_files(game, "* Shared Data.asset")
    }
    for path in own_files(game, "*_*.asset") if names else ():
        name, _, code = PurePosixPath(path).stem.rpartition("_")
        # An asset table has the same shape, with GUIDs for texts.
        if name in names and recognize(code) and not _ASSET_GUID.search(text := game.text(path)):
            found.setdefault(name, {})[path] = set(_STRING_ID.findall(text))
    return found


def _exports_needed(
    game: GameFolder, collections: Mapping[str, Mapping[str, set[str]]], tables: Mapping[str, Document]
) -> Iterator[ExportNeeded]:
    exported = {path: set(re.findall(r"\d+", game.text(path))) for path in tables}
    for name, assets in collections.items():
        ids = {one for of_locale in assets.values() for one in of_locale}
        # An export may leave the ids out.
        own = [path for path in tables if PurePosixPath(path).stem == name or ids & exported[path]]
        remedy = f"In {_TABLES}, open {name} and choose Export > CSV (With Comments)."
        if ids and not own:
            where = "" if tables else " Save it in a folder Localization beside Assets."
            yield ExportNeeded(f"The table {name} has no CSV.", remedy + where, tuple(assets))
        elif ids:
            held = ids.intersection(one for path in own for one in exported[path])
            source = f"_{tables[own[0]].source_locale}.asset"
            newer = game.newer_than([path for path in assets if path.endswith(source)], own)
            if held and ids - held:
                problem = f"{own[0]} lacks {len(ids - held):,} of the entries of the table {name}."
                yield ExportNeeded(problem, remedy, tuple(assets))
            elif newer:
                yield ExportNeeded(f"{own[0]} is older than the table {name}.", remedy, newer)


def _steps(new: Iterable[str]) -> Iterator[str]:
    if listed := ", ".join(new):
        yield f"Add {listed} under Project Settings > Localization, and a table for each to every collection."
    yield f"After translating, choose Import > CSV for each collection in {_TABLES}."
    yield "Tick Smart on the new entries whose source is a Smart String, and build the Addressables."
