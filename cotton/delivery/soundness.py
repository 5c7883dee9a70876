"""What is wrong with a file as a whole, whatever its lines say."""

from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from cotton.checkout.sources import Source
from cotton.checkout.workspace import Workspace, document_of
from cotton.delivery.release import Problem
from cotton.formats.notices import Notice
from cotton.formats.repeats import Repeat
from cotton.formats.structure import differences
from cotton.registration.plan import Plan


def repeats(source: Source, locale: str = "", data: bytes | None = None, name: str = "") -> list[Repeat]:
    """Among the source's texts or, given a locale, among its translations. Skipped keys may repeat."""
    found = document_of(source).repeats(locale, data, name)
    return [
        repeat
        for repeat in found
        if repeat.fatal or not any(fnmatchcase(repeat.key, pattern) for pattern in source.options.skip)
    ]


def repeated_keys(sources: Iterable[Source]) -> list[Problem]:
    return [_repeated(one.path, "", repeat) for one in sources if one.document for repeat in repeats(one)]


def notices(sources: Iterable[Source], *, blocking: bool = False) -> list[Problem]:
    """What was noticed in the scripts around the sources, or only what keeps them out of a release."""
    found = dict.fromkeys(one for source in sources for one in _notices(source))
    return [
        Problem("", one.file, one.place, "", one.kind, one.message)
        for one in found
        if one.blocks_release or not blocking
    ]


def _notices(source: Source) -> Iterator[Notice]:
    yield from source.document.notices if source.document else ()
    if unmeasured := unmeasured_widths(source):
        yield Notice(source.path, "max_width", "unmeasured_width", unmeasured, blocks_release=False)


def unmeasured_widths(source: Source) -> str:
    """What to say of a table whose `max_width` column no font goes with."""
    if source.options.font or not any(entry.max_width for entry in source.entries):
        return ""
    return "the max_width column is not checked without a font; set `font` and `font_size` in cotton.toml"


def export_problems(source: Source, locales: Sequence[str], data: bytes, name: str) -> list[Problem]:
    """What keeps one export out of a release. `data` is the file `name`, which holds the locales."""
    document, label = document_of(source), ",".join(locales)
    found = [
        Problem("", name, one.place, label, "structure", one.message)
        for one in differences(document, locales, data, name)
    ]
    for locale in locales:
        found += [_repeated(name, locale, repeat) for repeat in repeats(source, locale, data, name)]
    if document.game_data:
        detail = f"every string of {document.game_data} was taken for text; name its text fields"
        found.append(Problem("", name, "", label, "game_data", detail))
    return found


def blockers(sources: Sequence[Source], workspace: Workspace) -> Iterator[Problem]:
    """Of the sources, and of their exports as they stand in the workspace."""
    yield from repeated_keys(sources)
    yield from notices(sources, blocking=True)
    for source in sources:
        locales_by_path: dict[str, list[str]] = {}
        for locale in source.locales:
            locales_by_path.setdefault(workspace.destination(source, locale), []).append(locale)
        for path, locales in locales_by_path.items():
            if (data := workspace.content(path)) is not None:
                yield from export_problems(source, locales, data, path)


def replaced_values(plan: Plan) -> list[Problem]:
    """Settings that a locale's JSON has changed, and that its next export takes from the source again.

    Lists are passed over, since one new record moves every value after it.
    """
    found = []
    for source in plan.request.sources:
        if not (source.document and source.document.holds_settings):
            continue
        values = source.document.structure(source.locales).values
        wanted = {place: value for place, value in values.items() if int not in map(type, place)}
        for locale in source.locales if wanted else ():
            held, name = (
                plan.existing_translations.get((source.path, locale)),
                source.document.destination(locale),
            )
            own = source.document.structure([locale], held.base, name).values if held and held.base else {}
            found += [
                Problem(
                    "", source.path, ".".join(map(str, place)), locale, "replaced_value", f"was {own[place]}"
                )
                for place, value in wanted.items()
                if own.get(place, value) != value
            ]
    return found


def _repeated(file: str, locale: str, repeat: Repeat) -> Problem:
    return Problem("", file, repeat.key, locale, "repeated_key", repeat.message)
