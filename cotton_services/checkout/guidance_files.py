"""The glossary, cast, synopsis and style guides of a checkout."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from cotton.checkout import disk
from cotton.checkout.config import CONFIG, Checkout, StyleFile
from cotton.checkout.guidance_rows import merge
from cotton.checkout.sources import Guidance, Source
from cotton.guidance.cast import read_cast
from cotton.guidance.glossary import read_glossary
from cotton.guidance.synopsis import read_synopsis
from cotton.registration.plan import Project
from cotton.text import decode


def guidance_names(checkout: Checkout, glossary: Path | None, cast: Path | None) -> dict[str, str]:
    names = {
        "glossary": checkout.relative(glossary) if glossary else checkout.config.glossary,
        "cast": checkout.relative(cast) if cast else checkout.config.cast,
        "synopsis": checkout.config.synopsis,
    }
    return {kind: name for kind, name in names.items() if name is not None}


@dataclass(frozen=True, slots=True)
class Guides:
    """The glossary, cast, synopsis and style guides that a command names."""

    checkout: Checkout
    source: Source
    names: Mapping[str, str]
    guidance: Guidance

    @classmethod
    def read(cls, checkout: Checkout, source: Source, names: Mapping[str, str]) -> "Guides":
        styles = {locale: _style(checkout, style) for locale, style in checkout.config.styles.items()}
        return cls(checkout, source, {}, Guidance(styles=styles))._with(names)

    def completed(self, project: Project | None) -> "Guides":
        """What is not named stays as it was, so that leaving out a flag makes no line stale.

        The edits that were made in the review app are merged in.
        """
        if project is None:
            return self
        stored, own = project.guidance.filed or project.guidance, self.guidance
        kept = Guidance(
            own.terms if "glossary" in self.names else stored.terms,
            own.cast if "cast" in self.names else stored.cast,
            own.styles if (self.checkout.root / CONFIG).exists() else stored.styles,
            own.synopsis if "synopsis" in self.names else stored.synopsis,
        )
        kinds = ("glossary", "cast", "synopsis")
        names = {kind: project.checkout.get(kind) for kind in kinds if kind not in self.names}
        present = {
            kind: name for kind, name in names.items() if name and (self.checkout.root / name).is_file()
        }
        read = replace(self, guidance=kept)._with(present)
        if project.guidance.filed is None:
            return read
        return replace(read, guidance=merge(stored, read.guidance, project.guidance, read.names))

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
        if name := names.get("synopsis"):
            synopsis = read_synopsis(disk.read(self.checkout.root / name, name), name)
            guidance = replace(guidance, synopsis=synopsis.folded())
        return replace(self, names={**self.names, **names}, guidance=guidance)


def _style(checkout: Checkout, style: str | StyleFile) -> str:
    if isinstance(style, str):
        return style
    return decode(disk.read(checkout.root / style.file, style.file), style.file).text
