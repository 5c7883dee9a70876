"""Ren'Py: one language's folder in game/tl is the source, and every language is written in place."""

import re
from collections.abc import Iterator, Mapping, Sequence

from cotton.checkout.config import FileOptions
from cotton.checkout.engines.detection import Detection, ExportNeeded, LeftOut
from cotton.checkout.engines.folder import GameFolder
from cotton.checkout.renpy_folder import Language, RenPyFolder, language_of
from cotton.formats.renpy.comparison import Comparison, compare
from cotton.formats.renpy.document import language_name
from cotton.locales import closest, is_rtl, recognize, scripts

# The scripts that Ren'Py's own font, DejaVu Sans, is enough for.
_IN_DEFAULT_FONT = {"Latn", "Cyrl", "Grek", "Armn", "Geor", "Hebr", "Arab"}
_NAMES_LISTED = 10


def detect(game: GameFolder) -> Detection | None:
    if not (path := _game_folder(game)):
        return None
    folder = RenPyFolder(game.root, path)
    languages = (language_of(one) for one in game.files if one.endswith(".rpy"))
    present = sorted({one.name for one in languages if one and one.game == path} - {"None"})
    names = {locale: _name_for(locale, present) for locale in game.to}
    source, found = _choose_source(folder, present, list(names.values()))
    others = [name for name in present if name not in (source.name, *names.values())]
    left_out = [
        LeftOut(
            tuple(folder.script_paths),
            f"scripts, whose text is in {source.folder} and which only give context",
        ),
        LeftOut(tuple(Language(path, name).folder for name in others), "languages that were not asked for"),
    ]
    return Detection(
        "renpy",
        "Ren'Py",
        (f"{source.folder}/**/*.rpy",),
        FileOptions(markup="renpy", in_place=True, locale_names=names),
        loads_from=f"Ren'Py loads each language from its folder in {Language(path, '').folder}.",
        left_out=tuple(one for one in left_out if one.paths),
        switch_on=tuple(_steps(game, folder, names)),
        exports_needed=tuple(_exports_needed(folder, source, found, exists=source.name in present)),
        notes=tuple(_notes(folder, source, found)),
    )


def _game_folder(game: GameFolder) -> str | None:
    """People also start in `game` itself."""
    if found := game.matching("game/*.rpy", "game/*.rpyc", "game/*.rpa"):
        return found[0].partition("/")[0]
    return "." if game.root.resolve().name.lower() == "game" and game.matching("*.rpy") else None


def _name_for(locale: str, present: Sequence[str]) -> str:
    """The game may have a folder for it already, such as `deutsch`."""
    known = {own: name for name in present if (own := recognize(name))}
    usual = language_name(locale)
    return usual if usual in present else known.get(closest(locale, known) or "", usual)


def _choose_source(
    folder: RenPyFolder, present: Sequence[str], wanted: Sequence[str]
) -> tuple[Language, Comparison]:
    """Any language's folder quotes the source text: a target's if there is one, and the most complete."""
    candidates = [name for name in wanted if name in present] or [*filter(recognize, present)] or present
    compared = {
        name: compare(folder.scripts, folder.translations(name))
        for name in candidates or wanted[:1] or ["german"]
    }
    name = min(compared, key=lambda name: len(compared[name].missing))
    return Language(folder.path, name), compared[name]


def _exports_needed(
    folder: RenPyFolder, source: Language, found: Comparison, *, exists: bool
) -> Iterator[ExportNeeded]:
    changed = tuple(dict.fromkeys(folder.place_of(one.script) for one in found.missing))
    if not exists:
        yield ExportNeeded(f"{source.folder} is missing.", source.how_to_generate, changed)
    elif changed:
        problem = (
            f"{source.folder} is older than the scripts, and lacks {len(found.missing):,} of their texts."
        )
        yield ExportNeeded(problem, source.how_to_generate, changed)


def _steps(game: GameFolder, folder: RenPyFolder, names: Mapping[str, str]) -> Iterator[str]:
    chosen = re.compile(r"""\b(?:Language\s*\(|config\.(?:default_)?language\s*=)\s*["'](\w+)""")
    offered = {name for path in folder.script_paths for name in chosen.findall(game.text(path))}
    for locale, name in names.items():
        if name not in offered:
            button = f'textbutton "{name.title()}" action Language("{name}")'
            yield f"Add `{button}` to the preferences screen in screens.rpy."
        own = game.matching(f"{Language(folder.path, name).folder}/*.rpy")
        if set(scripts(locale)) - _IN_DEFAULT_FONT and not any(map(_sets_font, map(game.text, own))):
            yield (
                f"Ren'Py's default font lacks the characters of {locale}. In a `translate {name} python:` "
                "block, set gui.text_font, gui.name_text_font and gui.interface_text_font to another."
            )
        if is_rtl(locale):
            yield f"Set `config.rtl = True`, so that {locale} is laid out from right to left."


def _sets_font(text: str) -> bool:
    return bool(re.search(r"(?m)^\s+(?:gui\.\w*font\s*=|font\s)", text))


def _notes(folder: RenPyFolder, source: Language, found: Comparison) -> Iterator[str]:
    if unmarked := found.untranslatable_names:
        listed = ", ".join(
            f"{one.text} ({folder.place_of(one.script)}:{one.row})" for one in unmarked[:_NAMES_LISTED]
        )
        more = f" and {len(unmarked) - _NAMES_LISTED:,} more" if len(unmarked) > _NAMES_LISTED else ""
        yield (
            f"These characters' names cannot be translated for lack of _(): {listed}{more}. "
            f'Write each as _("{unmarked[0].text}"), and generate tl/ again.'
        )
    if found.orphans:
        yield (
            f"The scripts changed or lost the lines of {len(found.orphans):,} blocks in {source.folder}. "
            "A person's translation goes to the reworded line, or is kept beside the record."
        )
    if not folder.script_paths:
        yield "There are no .rpy scripts, so speakers' names and changes to the scripts cannot be read."
    yield from (f"Not read: {error}" for error in folder.unreadable.values())
    yield "Ren'Py does not extract text in images, nor strings in screens and Python that lack _()."
