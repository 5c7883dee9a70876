"""A project's exports made from the database alone, at the paths that the game has for them."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from cotton.checkout import destinations
from cotton.checkout.config import FileOptions
from cotton.checkout.existing import ExistingTranslations, Files
from cotton.checkout.orphans import Orphan
from cotton.checkout.sources import Source
from cotton.checkout.workspace import Workspace, document_of
from cotton.delivery import exporting
from cotton.delivery.release import Problem
from cotton.locales import closest
from cotton.registration.plan import Plan

NOT_FOR_RELEASE = "NOT-FOR-RELEASE.txt"
_USUAL_OUT = FileOptions().out


class Bundle(Workspace):
    """A workspace that reads and writes no disk. It starts empty, so the database has the only say."""

    def __init__(self, sources: Sequence[Source], *, has_checkout: bool) -> None:
        super().__init__(Path(), sources)
        self._has_checkout = has_checkout
        self.exports: dict[str, bytes] = {}

    def destination(self, source: Source, locale: str, *, pseudo: bool = False) -> str:
        """Where `cotton export` writes. An upload names no folder, so its exports go among its sources."""
        options = source.options
        if options.in_place or (options.out == _USUAL_OUT and not self._has_checkout):
            path = destinations.beside(document_of(source), locale)
        else:
            path = destinations.destination(document_of(source), locale, options)
        return "/".join(part for part in PurePosixPath(path).parts if part not in ("..", "/")).replace(
            ":", ""
        )

    def content(self, path: str) -> bytes | None:
        return self.exports.get(path)

    def existing_translations(self, source: Source, locale: str) -> ExistingTranslations:
        return ExistingTranslations()

    def left_behind(self, locale: str) -> Mapping[str, ExistingTranslations]:
        return {}

    def kept(self, locale: str) -> list[Orphan]:
        return []

    def exported_locales(self, source: Source) -> list[str]:
        return []

    def is_gone(self, path: str) -> bool:
        return False

    def require_apart(self) -> None:
        sources = self._sources
        targets = [
            (one, locale, self.destination(one, locale), True) for one in sources for locale in one.locales
        ]
        destinations.check_apart(targets, [source.path for source in sources])

    def fill(self, plan: Plan, *, approved_only: bool, pseudo: bool) -> None:
        self.require_apart()
        sources = plan.request.sources
        locales = {source.path: source.locales for source in sources}
        if pseudo:
            self.exports = {one.path: one.data for one in exporting.pseudo_outputs(plan, self, locales)}
        else:
            self.exports = dict(
                pair for source in sources for pair in self._real(plan, source, approved_only)
            )

    def _real(self, plan: Plan, source: Source, approved_only: bool) -> Iterator[tuple[str, bytes]]:
        document, segments = document_of(source), plan.segments[source.path]
        by_path = defaultdict(list)
        for locale in source.locales:
            by_path[self.destination(source, locale)].append(locale)
        # A table's other columns would otherwise stay as they were when it was uploaded.
        known = sorted({locale for segment in segments for locale in segment.lines})
        filled = (
            one for one in document.locales if document.multilingual and not closest(one, source.locales)
        )
        others = list(filter(None, (closest(one, known) for one in filled)))
        for path, locales in by_path.items():
            texts = {
                one: exporting.texts(segments, one, Files().existing_translations(source, one), approved_only)
                for one in (*locales, *others)
            }
            yield path, document.render(texts)


def zipped(exports: Mapping[str, bytes], blockers: Sequence[Problem]) -> bytes:
    """What did not pass the gate says so inside, wherever the zip is sent on to."""
    listed = (
        " | ".join(filter(None, (one.locale, one.file, one.key, one.problem, one.detail))) for one in blockers
    )
    warning = "\n".join(["These files did not pass the release gate.", "", *listed, ""])
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in sorted(exports.items()):
            archive.writestr(path, data)
        if blockers:
            archive.writestr(NOT_FOR_RELEASE, warning)
    return buffer.getvalue()


def download_name(source: Source, locale: str, *, pseudo: bool = False) -> str:
    """A single file has no folder to tell its locale by, so its name does."""
    document = document_of(source)
    own = PurePosixPath(PurePosixPath(document.destination(locale)).name)
    shared = own.name == PurePosixPath(document.destination("zu" if locale != "zu" else "xh")).name
    return ".".join([own.stem, *[locale] * shared, *["pseudo"] * pseudo]) + own.suffix
