"""From flags, cotton.toml and what the project remembers, to sources that are read and checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cotton.checkout import destinations, disk
from cotton.checkout.config import CONFIG, Checkout, StyleFile
from cotton.checkout.sources import DEFAULT_SOURCE_LOCALE, Guidance, Source, read_source
from cotton.errors import InputError
from cotton.formats.paths import locale_in_path
from cotton.guidance.cast import read_cast
from cotton.guidance.glossary import read_glossary
from cotton.locales import parse_list as parse_locales
from cotton.registration.plan import Project, Selection

Flags = Mapping[str, Any]


def writing(checkout: Checkout, out: str | None, in_place: bool) -> dict[str, Any]:
    if out is not None and in_place:
        raise InputError("--out and --in-place name two destinations", "Pass one of them.")
    if out is None:
        return {"in_place": True} if in_place else {}
    return {"out": checkout.relative(out)}


def selection(
    checkout: Checkout,
    files: Sequence[str] | None,
    keys: Sequence[str] | None,
    states: Sequence[str] | None,
    locales: Sequence[str] | None,
    stale: bool = False,
) -> Selection:
    # A file may be named from the working folder, or as `cotton lines` prints it.
    names = tuple(name for file in files or () for name in (file, checkout.relative(file)))
    return Selection(names, tuple(keys or ()), tuple(states or ()), parse_locales(locales), stale)


def guidance_names(checkout: Checkout, glossary: Path | None, cast: Path | None) -> dict[str, str]:
    names = {
        "glossary": checkout.relative(glossary) if glossary else checkout.config.glossary,
        "cast": checkout.relative(cast) if cast else checkout.config.cast,
    }
    return {kind: name for kind, name in names.items() if name is not None}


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


@dataclass(frozen=True, slots=True)
class Guides:
    """The glossary, cast and style guides that a command names."""

    checkout: Checkout
    source: Source
    names: Mapping[str, str]
    guidance: Guidance

    @classmethod
    def read(cls, checkout: Checkout, source: Source, names: Mapping[str, str]) -> "Guides":
        styles = {locale: _style(checkout, style) for locale, style in checkout.config.styles.items()}
        return cls(checkout, source, {}, Guidance(styles=styles))._with(names)

    def completed(self, project: Project | None) -> "Guides":
        """What is not named stays as it was, so that leaving out a flag makes no line stale."""
        if project is None:
            return self
        stored, own = project.guidance, self.guidance
        kept = Guidance(
            own.terms if "glossary" in self.names else stored.terms,
            own.cast if "cast" in self.names else stored.cast,
            own.styles if (self.checkout.root / CONFIG).exists() else stored.styles,
        )
        names = {kind: project.checkout.get(kind) for kind in ("glossary", "cast") if kind not in self.names}
        present = {
            kind: name for kind, name in names.items() if name and (self.checkout.root / name).is_file()
        }
        return replace(self, guidance=kept)._with(present)

    @property
    def remembered(self) -> dict[str, str]:
        return {"root": str(self.checkout.root), **self.names}

    def _with(self, names: Mapping[str, str]) -> "Guides":
        guidance, encoding = self.guidance, self.source.options.encoding
        if name := names.get("glossary"):
            data = disk.read(self.checkout.root / name, name)
            guidance = replace(
                guidance, terms=tuple(read_glossary(data, name, self.source.source_locale, encoding))
            )
        if name := names.get("cast"):
            guidance = replace(
                guidance, cast=tuple(read_cast(disk.read(self.checkout.root / name, name), name, encoding))
            )
        return replace(self, names={**self.names, **names}, guidance=guidance)


def _style(checkout: Checkout, style: str | StyleFile) -> str:
    if isinstance(style, str):
        return style
    try:
        return disk.read(checkout.root / style.file, style.file).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("the style guide is not UTF-8 text", "Save it as UTF-8.", file=style.file) from None


def home_of(checkout: Checkout, project: Project, paths: Sequence[str]) -> Checkout:
    """With --project, a command may run outside the game's folder, which the project remembers."""
    root = project.checkout.get("root")
    if root and not any((checkout.root / path).exists() for path in paths) and Path(root).is_dir():
        return replace(checkout, root=Path(root))
    return checkout


def shown(root: Path, path: str) -> str:
    """A path as the user would type it here."""
    whole, here = (root / path).resolve(), Path.cwd().resolve()
    return (whole.relative_to(here) if whole.is_relative_to(here) else whole).as_posix()
