"""From flags, cotton.toml and what the project remembers, to sources that are read and checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cotton.checkout import destinations, disk, unrelated
from cotton.checkout.config import Checkout, FileOptions
from cotton.checkout.engines.detection import LeftOut
from cotton.checkout.scripts import with_scripts
from cotton.checkout.sources import DEFAULT_SOURCE_LOCALE, Source, read_source
from cotton.errors import InputError
from cotton.formats.paths import locale_in_path
from cotton.formats.registry import format_of
from cotton.registration.plan import Project

Flags = Mapping[str, Any]


class NothingThere(InputError):
    """A folder or glob has no script file."""


@dataclass(slots=True)
class Found:
    paths: list[str] = field(default_factory=list)
    # Those of the paths that a folder or glob stood for, and that nobody named.
    unnamed: set[str] = field(default_factory=set)
    left_out: list[LeftOut] = field(default_factory=list)


def find_sources(
    checkout: Checkout, patterns: Sequence[str], flags: Flags, others: Sequence[str] = ()
) -> list[str]:
    return find(checkout, patterns, flags, others).paths


def find(checkout: Checkout, patterns: Sequence[str], flags: Flags, others: Sequence[str] = ()) -> Found:
    """A folder or glob stands for its scripts: not exports, translations, or `others` such as a glossary."""
    paths: list[str] = []
    named: set[str] = set()
    left_out: list[LeftOut] = []
    for pattern in patterns:
        if (checkout.root / pattern).is_file():
            paths.append(checkout.relative(checkout.root / pattern))
            named.add(paths[-1])
            continue
        found = [path for path in disk.expand(checkout.root, pattern) if path not in others]
        found = [path for path in found if not _is_export(checkout, path, flags, pattern)]
        found = [path for path in found if not disk.is_excluded(path, checkout.config.exclude)]
        reasons = {path: unrelated.why_unrelated(path, checkout.options_for(path, flags)) for path in found}
        # Where there is nothing else, they are what was meant.
        if not all(reasons.values()):
            left_out += [LeftOut((path,), reason) for path, reason in reasons.items() if reason]
            found = [path for path in found if not reasons[path]]
        # Ren'Py's and gettext's translated files are sources too, where there is nothing else.
        found = [path for path in found if _in_source_language(checkout, path, flags)] or found
        if not found:
            raise NothingThere("no script file is there", "Check the path.", file=pattern)
        paths += found
    for path in paths:
        if not path.isprintable():
            raise InputError("the name has a control character", "Rename the file.", file=path)
    return Found(list(dict.fromkeys(paths)), set(paths) - named, LeftOut.grouped(left_out, but=paths))


def _is_export(checkout: Checkout, path: str, flags: Flags, pattern: str) -> bool:
    options = checkout.options_for(path, flags)
    folder = destinations.folder(options.model_copy(update={"in_place": False}))
    holds_sources = folder in (".", pattern) or disk.is_within(pattern, [folder])
    return disk.is_within(
        path, [f"{folder}/{destinations.PSEUDO_FOLDER}".removeprefix("./") if holds_sources else folder]
    )


def _in_source_language(checkout: Checkout, path: str, flags: Flags) -> bool:
    options = checkout.options_for(path, flags)
    locale = locale_in_path(path, options.locale_names)
    return (
        locale is None
        or locale.split("-")[0] == (options.source_locale or DEFAULT_SOURCE_LOCALE).split("-")[0]
    )


def read(
    checkout: Checkout, path: str, flags: Flags, locales: Sequence[str], remembered: Flags | None = None
) -> Source:
    data = disk.read(checkout.root / path, path)
    return read_source(data, path, checkout.options_for(path, flags, remembered), locales)


def read_found(
    checkout: Checkout,
    found: Found,
    flags: Flags,
    locales: Sequence[str],
    remembered: Mapping[str, Flags] | None = None,
) -> tuple[list[Source], list[LeftOut]]:
    """Among a folder's scripts, a file that proves to be something else is left out. A broken one is not."""
    sources, refused, left_out = [], [], list(found.left_out)
    for path in found.paths:
        known = (remembered or {}).get(path)
        try:
            source = read(checkout, path, flags, locales, known)
        except InputError as error:
            data, options = disk.read(checkout.root / path, path), checkout.options_for(path, flags, known)
            if path not in found.unnamed or not _is_something_else(data, path, options):
                raise
            refused.append(error)
            left_out.append(LeftOut.because_of(path, error))
        else:
            sources.append(source)
    # Android keeps colours and sizes in the same kind of file as its strings.
    empty = [one.path for one in sources if one.path.endswith(".xml") and not one.entries]
    if len(empty) < len(sources) and (unwanted := tuple(path for path in empty if path in found.unnamed)):
        left_out.append(LeftOut(unwanted, "it holds no text"))
        sources = [source for source in sources if source.path not in unwanted]
    if refused and not sources:
        raise refused[0]
    return with_scripts(checkout.root, sources), LeftOut.grouped(left_out)


def _is_something_else(data: bytes, path: str, options: FileOptions) -> bool:
    try:
        found = format_of(data, path, options.read_options)
    except InputError:
        return path.lower().endswith(unrelated.GENERAL_SUFFIXES)
    return bool(found.parse(data, path, options.read_options).game_data)


def home_of(checkout: Checkout, project: Project, paths: Sequence[str]) -> Checkout:
    """With --project, a command may run outside the game's folder, which the project remembers."""
    root = project.checkout.get("root")
    if root and not any((checkout.root / path).exists() for path in paths) and Path(root).is_dir():
        return replace(checkout, root=Path(root))
    return checkout
