"""Which of a game's files are translations of its sources, in any language."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from cotton import formats
from cotton.checkout import destinations
from cotton.checkout.engines.folder import GameFolder
from cotton.checkout.engines.layouts.families import families
from cotton.checkout.sources import Source
from cotton.checkout.workspace import Workspace
from cotton.errors import InputError
from cotton.formats.paths import locale_in_path
from cotton.locales import closest


def translated_files(game: GameFolder, sources: Sequence[Source]) -> dict[str, str]:
    """The locale of each, by path."""
    workspace = Workspace(game.root, sources)
    suffixes = {_suffix(source.path).replace(".pot", ".po") for source in sources}
    own = {source.path for source in sources}
    candidates = {path: None for path in game.files if _suffix(path) in suffixes and path not in own}
    found: dict[str, str] = {}
    tried: set[str] = set()

    def look_for(locale: str | None) -> None:
        if locale and locale not in tried:
            tried.add(locale)
            places = (path for source in sources for path in _places(workspace, source, locale))
            found.update({path: locale for path in places if path in candidates and path not in found})

    for locale in (*game.to, *(locale_in_path(path, {}, translated=True) for path in candidates)):
        look_for(locale)
    # A language may be spelled in a way of the game's own, as in base-kor.yaml beside base-en.yaml.
    for members in families([*own, *candidates]).values():
        if any(member.path in own for member in members):
            found |= {
                one.path: one.locale for one in members if one.path not in own and one.path not in found
            }
    # Only its format knows that values-in or l_braz_por is a language. One file tells for its whole folder.
    folders = {str(PurePosixPath(path).parent): path for path in candidates if path not in found}
    for path in folders.values():
        with suppress(InputError):
            look_for(None if path in found else formats.locale_of(game.read(path), path))
    return found


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def _places(workspace: Workspace, source: Source, locale: str) -> Iterator[str]:
    if closest(locale, [source.source_locale]):
        return
    # An engine may have no name for the locale.
    with suppress(InputError):
        yield workspace.beside(source, locale)
        yield workspace.destination(source, locale)
        if "{locale}" in source.options.out and source.document:
            # As gettext spells it.
            names = {"locale_names": {locale: locale.replace("-", "_")}}
            yield destinations.destination(source.document, locale, source.options.model_copy(update=names))
