"""Godot: its CSV tables and gettext templates, and those of Dialogue Manager and Dialogic."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from cotton import markup
from cotton.checkout.config import FileOptions
from cotton.checkout.engines.detection import Detection, ExportNeeded, LeftOut
from cotton.checkout.engines.exports import escaped, readable
from cotton.checkout.engines.folder import GameFolder
from cotton.entries import ReadOptions
from cotton.formats.document import Document
from cotton.formats.godot.locales import STAND_INS
from cotton.formats.godot.scripts import Spoken, comparable, names_of, read_script
from cotton.formats.tables.spreadsheet import Spreadsheet
from cotton.locales import closest, recognize

_ADDONS = {".dialogue": "Dialogue Manager", ".dtl": "Dialogic"}
_SETTINGS = "Project Settings > Localization"
_HOW_TO_EXPORT = {
    ".dialogue": f"Generate the POT under {_SETTINGS} > POT Generation, or use the dialogue editor's "
    "Translations menu to save the lines to CSV.",
    ".dtl": "In Dialogic's Settings > Translations, enable translation and press Update CSV files.",
}
_EXPORTS = {".dialogue": "translations/*.pot", ".dtl": "**/dialogic_*translation*.csv"}
# Godot 3 knows no scripts in a locale.
_GODOT_3 = {"zh-Hans": "zh_CN", "zh-Hant": "zh_TW"}


class _Project:
    def __init__(self, game: GameFolder, path: str) -> None:
        self.game, self.prefix, self._settings = game, path[: -len("project.godot")], game.text(path)
        self.listed = re.findall(r'"res://([^"]+)"', self.setting("locale/translations"))
        self.scripts = {one: read_script(game.text(one), one) for one in self.files("*.dialogue", "*.dtl")}

    def setting(self, name: str) -> str:
        found = re.search(rf"(?m)^{re.escape(name)}=(.*)", self._settings)
        return found[1].strip().strip('"') if found else ""

    def files(self, *patterns: str) -> list[str]:
        own = (path for path in self.game.matching(*patterns) if path.startswith(self.prefix))
        return [path for path in own if not path.startswith(f"{self.prefix}addons/")]


def detect(game: GameFolder) -> Detection | None:
    if not (paths := game.matching("**/project.godot")):
        return None
    project = _Project(game, min(paths, key=lambda path: path.count("/")))
    tables = {
        path: document
        for path, document in readable(game, project.files("*.csv")).items()
        if document.format == "csv-godot"
    }
    language = game.source_locale or _language(project, tables.values())
    options = ReadOptions(language)
    catalogues = _catalogues(readable(game, project.files("*.po", "*.pot"), options))
    exports = tables | readable(game, tables, options) | catalogues
    needed = list(_exports_needed(project, exports))
    awaited = [
        escaped(project.prefix) + _EXPORTS[suffix]
        for suffix in _ADDONS
        if _scripts(project, suffix) and not _exported(_scripts(project, suffix), exports.values())
    ]
    names = _locale_names(project, tables.values())
    stated = {"in_place": True, "source_locale": language, "locale_names": names}
    addons = [title for suffix, title in _ADDONS.items() if _scripts(project, suffix)]
    apart = _apart(list(catalogues))
    return Detection(
        "godot",
        f"Godot with {' and '.join(addons)}" if addons else "Godot",
        (*dict.fromkeys(map(_pattern, exports)), *awaited),
        FileOptions.model_validate({name: value for name, value in stated.items() if value}),
        dict(_own_options(project, exports, apart)),
        loads_from="Godot imports each column of a CSV, and loads a PO file, where project.godot lists them.",
        left_out=tuple(_left_out(project, exports)),
        switch_on=tuple(_steps(project, exports, names, apart)),
        exports_needed=tuple(needed),
        notes=tuple(_notes(tables)),
    )


def _pattern(path: str) -> str:
    """Dialogic adds a table with each new timeline."""
    folder, name = posixpath.split(path)
    is_dialogics = re.fullmatch(r"dialogic_.+_translations?\.csv", name)
    return posixpath.join(escaped(folder), "dialogic_*.csv") if is_dialogics else escaped(path)


def _catalogues(documents: Mapping[str, Document]) -> dict[str, Document]:
    """The templates, unless a file in the source language has the texts and the template only their keys."""
    own = {path: one for path, one in documents.items() if one.source_locale and not path.endswith(".pot")}
    templates = {path: one for path, one in documents.items() if path.endswith(".pot")}
    keyed = {path: one for path, one in own.items() if not one.keyed_by_text}
    keys = {entry.key for one in keyed.values() for entry in one.entries}
    others = {path: one for path, one in templates.items() if keys.isdisjoint(e.key for e in one.entries)}
    return keyed | others if templates else own


def _apart(catalogues: Sequence[str]) -> list[str]:
    """The templates that share a folder, and so cannot each have their de.po."""
    templates = [path for path in catalogues if path.endswith(".pot")]
    sharing = Counter(map(posixpath.dirname, templates))
    return [path for path in templates if sharing[posixpath.dirname(path)] > 1]


def _own_options(
    project: _Project, exports: Mapping[str, Document], apart: Sequence[str]
) -> Iterator[tuple[str, FileOptions]]:
    scripts = _scripts(project, ".dialogue")
    for path, document in exports.items():
        if path in apart:
            yield escaped(path), FileOptions(in_place=False, out="{dir}/{stem}_{locale}.po")
        elif document.markup == "bbcode" and _exported(scripts, [document]):
            # Nothing in the table itself shows that it is Dialogue Manager's.
            texts = (entry.text for entry in document.entries)
            yield escaped(path), FileOptions(markup=markup.infer(texts, "dialogue_manager"))


def _language(project: _Project, tables: Iterable[Document]) -> str | None:
    """Dialogic's setting, else the column that has the scripts' own words, else the fallback locale."""
    written = {comparable(line.text) for lines in project.scripts.values() for line in lines}
    votes: Counter[str] = Counter()
    for table in tables if written else ():
        votes[table.source_locale or ""] += sum(comparable(one.text) in written for one in table.entries)
        for locale in table.locales:
            votes[locale] += sum(
                comparable(one.text) in written for one in table.translations(locale).values()
            )
    spoken = next((locale for locale, count in votes.most_common(1) if count), "")
    columns = {locale for table in tables for locale in (table.source_locale or "", *table.locales)}
    fallback = recognize(project.setting("locale/fallback"))
    return (
        recognize(project.setting("translation/original_locale"))
        or spoken
        or (fallback if fallback and closest(fallback, columns - {""}) else None)
    )


def _headings(table: Document) -> Mapping[str, str]:
    return table.headings if isinstance(table, Spreadsheet) else {}


def _locale_names(project: _Project, tables: Iterable[Document]) -> dict[str, str]:
    """A new column is headed as the game's other tables head it."""
    headings = {locale: heading for table in tables for locale, heading in _headings(table).items()}
    is_godot_3 = project.setting("config_version") in ("3", "4")
    names = {}
    for locale in project.game.to:
        if locale in STAND_INS and locale not in headings:
            name = "es_AR" if STAND_INS[locale] in project.game.to else STAND_INS[locale].replace("-", "_")
        else:
            name = headings.get(closest(locale, headings) or "") or (
                _GODOT_3.get(locale, "") if is_godot_3 else ""
            )
        if name and name != locale.replace("-", "_"):
            names[locale] = name
    return names


def _scripts(project: _Project, suffix: str) -> dict[str, list[Spoken]]:
    return {path: lines for path, lines in project.scripts.items() if lines and path.lower().endswith(suffix)}


def _exported(scripts: Mapping[str, Sequence[Spoken]], exports: Iterable[Document]) -> dict[str, set[str]]:
    """The texts that the exports have under each name of these scripts' lines."""
    wanted = {line.name for lines in scripts.values() for line in lines}
    found: dict[str, set[str]] = {}
    for entry in (entry for document in exports for entry in document.entries):
        for name in wanted.intersection(names_of(entry)):
            found.setdefault(name, set()).add(comparable(entry.text))
    return found


def _exports_needed(project: _Project, exports: Mapping[str, Document]) -> Iterator[ExportNeeded]:
    for suffix, addon in _ADDONS.items():
        scripts = _scripts(project, suffix)
        held = _exported(scripts, exports.values())
        lacking = [
            (path, line)
            for path, lines in scripts.items()
            for line in lines
            if line.name not in held or (line.id and comparable(line.text) not in held[line.name])
        ]
        if lacking:
            some = f"lacks {len(lacking):,} of the scripts' lines, such as {lacking[0][1].text[:40]!r}"
            problem = f"{addon}'s export {some if held else 'is missing'}."
            where = (
                "" if held or suffix == ".dtl" else f" Save it as {project.prefix}translations/dialogue.pot."
            )
            paths = tuple(dict.fromkeys(path for path, _ in lacking))
            yield ExportNeeded(problem, _HOW_TO_EXPORT[suffix] + where, paths)
    if not (exports or project.scripts):
        remedy = f"Add the scenes and scripts under {_SETTINGS} > POT Generation, and generate a POT."
        yield ExportNeeded("The project has no translation table or template.", remedy)


def _left_out(project: _Project, exports: Mapping[str, Document]) -> Iterator[LeftOut]:
    addons = f"{project.prefix}addons"
    if any(path.startswith(f"{addons}/") for path in project.game.matching("*.csv", "*.po", "*.pot")):
        yield LeftOut((addons,), "the add-ons' own interface")
    if data := tuple(path for path in project.files("*.csv") if path not in exports):
        yield LeftOut(data, "no table that Godot would import, with keys and a column for each locale")
    has_catalogue = any(document.format == "po" for document in exports.values())
    if not has_catalogue and (translated := tuple(project.files("*.po", "*.pot"))):
        yield LeftOut(translated, "there is no readable template to translate from")


def _steps(
    project: _Project, exports: Mapping[str, Document], names: Mapping[str, str], apart: Sequence[str]
) -> Iterator[str]:
    codes = {locale: names.get(locale, locale.replace("-", "_")) for locale in project.game.to}
    listed = {project.prefix + path for path in project.listed}
    unlisted = []
    for path, document in exports.items():
        stem = PurePosixPath(path).with_suffix("")
        for locale, code in codes.items():
            if document.multilingual:
                loaded = f"{stem}.{_headings(document).get(locale, code)}.translation"
            elif path in apart:
                loaded = f"{stem}_{names.get(locale, locale)}.po"
            else:
                usual = PurePosixPath(document.beside(locale).replace(locale.replace("-", "_"), code))
                own = usual.with_name(f"{stem.name}_{code}.po").as_posix()
                loaded = own if own in project.game.files else usual.as_posix()
            unlisted += [f"res://{loaded.removeprefix(project.prefix)}"] if loaded not in listed else []
    if unlisted:
        more = f" and {len(unlisted) - 4:,} more like them" if unlisted[4:] else ""
        yield (
            f"After translating, open the editor, and add {', '.join(unlisted[:4])}{more} "
            f"under {_SETTINGS} > Translations."
        )
    if _scripts(project, ".dtl") and project.setting("translation/enabled") != "true":
        yield "Enable translation in Dialogic's Settings > Translations."
    yield f'Choose the language with TranslationServer.set_locale("{next(iter(codes.values()), "de")}").'


def _notes(tables: Mapping[str, Document]) -> Iterator[str]:
    for path, table in tables.items():
        if heading := _headings(table).get("es-419"):
            yield f"Godot loads {heading} in {path} as plain Spanish. Head the column es_MX."
