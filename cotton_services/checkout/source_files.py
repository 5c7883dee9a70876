"""From flags, cotton.toml and what the project remembers, to sources that are read and checked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from cotton.checkout import destinations, disk
from cotton.checkout.config import Checkout
from cotton.checkout.sources import DEFAULT_SOURCE_LOCALE, Source, read_source
from cotton.errors import InputError
from cotton.formats.paths import locale_in_path
from cotton.registration.plan import Project

Flags = Mapping[str, Any]


def find_sources(
    checkout: Checkout, patterns: Sequence[str], flags: Flags, others: Sequence[str] = ()
) -> list[str]:
    """A folder or glob stands for its scripts: not exports, translations, or `others` such as a glossary."""
    paths: list[str] = []
    for pattern in patterns:
        if (checkout.root / pattern).is_file():
            paths.append(checkout.relative(checkout.root / pattern))
            continue
        found = [path for path in disk.expand(checkout.root, pattern) if path not in others]
        found = [path for path in found if not _is_export(checkout, path, flags, pattern)]
        # Ren'Py's and gettext's translated files are sources too, where there is nothing else.
        found = [path for path in found if _in_source_language(checkout, path, flags)] or found
        if not found:
            raise InputError("no script file is there", "Check the path.", file=pattern)
        paths += found
    for path in paths:
        if not path.isprintable():
            raise InputError("the name has a control character", "Rename the file.", file=path)
    return list(dict.fromkeys(paths))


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


def home_of(checkout: Checkout, project: Project, paths: Sequence[str]) -> Checkout:
    """With --project, a command may run outside the game's folder, which the project remembers."""
    root = project.checkout.get("root")
    if root and not any((checkout.root / path).exists() for path in paths) and Path(root).is_dir():
        return replace(checkout, root=Path(root))
    return checkout
