"""Where a source file's translations go. Paths are relative to the checkout."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from cotton.checkout.config import FileOptions
from cotton.checkout.sources import Source
from cotton.errors import InputError
from cotton.formats.document import Document
from cotton.formats.paths import localized
from cotton.locales import closest, recognize

PSEUDO_FOLDER = "pseudo"
APART = "Keep them apart with a template, such as --out 'translations/{locale}/{dir}/{name}'."


def beside(document: Document, locale: str) -> str:
    """The file that holds the locale in the game as it is: the source itself, or its neighbour."""
    if document.multilingual or closest(locale, document.locales):
        return document.name
    return posixpath.normpath(document.beside(locale))


def around_locale(path: str, locale: str) -> tuple[str, str]:
    """What stands before and after the locale's label in a path."""
    shared, own = localized(path, locale, {locale: "\0"}, "{locale}")
    before, _, after = (shared / own).as_posix().partition("\0")
    return before, after


def spells(label: str, locale: str, source: Source) -> bool:
    """Whether a label such as de-DE, or game_de beside game.pot, means this target and no other."""
    named = recognize(re.sub(rf"^{re.escape(PurePosixPath(source.path).stem)}[-_.]", "", label))
    return named is not None and closest(named, (locale, *source.locales)) == locale


def folder(options: FileOptions) -> str:
    """The output folder: for a template, its part before the first placeholder."""
    if options.in_place:
        return "."
    fixed, brace, _ = options.out.partition("{")
    return posixpath.normpath(posixpath.dirname(fixed) if brace else fixed)


def destination(document: Document, locale: str, options: FileOptions) -> str:
    """The export's place in the output folder."""
    usual = PurePosixPath(document.destination(locale))
    if "{" not in options.out:
        return posixpath.normpath(posixpath.join(options.out, usual))
    path = PurePosixPath(document.name)
    parts = {
        "locale": options.locale_names.get(locale, locale),
        "name": path.stem + usual.suffix,
        "stem": path.stem,
        "dir": "/".join(part for part in path.parent.parts if part not in ("..", "/")) or ".",
    }
    filled = options.out
    for name, value in parts.items():
        filled = filled.replace(f"{{{name}}}", value)
    if _has_unknown_placeholder(options.out, parts):
        remedy = "Use {locale}, {name}, {stem} and {dir}."
        raise InputError(f"the output template {options.out!r} has an unknown placeholder", remedy)
    # A template such as po/{locale} names a folder.
    is_file = PurePosixPath(filled).suffix and not options.out.rstrip("/").endswith(("{dir}", "/{locale}"))
    return posixpath.normpath(filled if is_file else posixpath.join(filled, parts["name"]))


def _has_unknown_placeholder(template: str, names: Iterable[str]) -> bool:
    for name in names:
        template = template.replace(f"{{{name}}}", "")
    return "{" in template or "}" in template


def pseudo_destination(document: Document, locale: str, options: FileOptions) -> str:
    options = options.model_copy(update={"in_place": False})
    real = PurePosixPath(destination(document, locale, options))
    return posixpath.normpath(
        posixpath.join(folder(options), PSEUDO_FOLDER, real.relative_to(folder(options)))
    )


def check_apart(targets: Iterable[tuple[Source, str, str, bool]], inputs: Iterable[str]) -> None:
    """No export may replace another or an input. A target is source, locale, destination and `in_place`."""
    # Windows and macOS do not tell file names apart by letter case.
    protected = {path.casefold() for path in inputs}
    owners: dict[str, tuple[str, str]] = {}
    for source, locale, path, in_place in targets:
        if path.casefold() in protected and not (in_place and path == source.path):
            remedy = "Choose another --out, or pass --in-place to write translations into their source."
            raise InputError(f"the {locale} export would replace {path}", remedy, file=source.path)
        other, other_locale = owners.setdefault(path.casefold(), (source.path, locale))
        if other != source.path:
            raise InputError(f"{other} and {source.path} would both be written to {path}", APART)
        if other_locale != locale and not (source.document and source.document.multilingual):
            remedy = "Put {locale} in the --out template."
            raise InputError(f"{other_locale} and {locale} would both be written to {path}", remedy)
