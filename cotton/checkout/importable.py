"""The translations that an import finds, in a source's own files or in another one."""

from collections.abc import Mapping

from cotton import formats
from cotton.checkout.sources import Source
from cotton.checkout.workspace import Workspace, document_of
from cotton.engine.pseudo import looks_pseudo
from cotton.entries import Existing
from cotton.errors import InputError
from cotton.formats.quoting import read_quotes, source_quotes
from cotton.locales import closest


def importable(
    source: Source, workspace: Workspace, other: tuple[str, bytes] | None, *, named: bool
) -> dict[str, Mapping[str, Existing]]:
    """By locale, what there is to import."""
    document, name = document_of(source), other[0] if other else source.path
    if other:
        locales = source.locales if named else _locales_of(source, *other)
        for locale in locales:
            workspace.load_legend(source, locale)
        found = {locale: document.translations(locale, other[1], name) for locale in locales}
    else:
        own = () if named else [closest(one, source.locales) or one for one in document.locales]
        held = {
            locale: workspace.existing_translations(source, locale).found
            for locale in (*source.locales, *own)
        }
        found = {
            locale: {k: v for texts in places.values() for k, v in texts.items()}
            for locale, places in held.items()
        }
    keys = {entry.key for entry in source.entries}
    # A key that is gone may still be paired by its source.
    quotes = read_quotes(document, other[1], name) if other else {}
    if not other:
        existing_translations = (workspace.existing_translations(source, locale) for locale in found)
        quotes = {
            k: v for one in existing_translations for place in one.found for k, v in one.quotes(place).items()
        }
    sources = {one.identity for one in source_quotes(document, source.content or b"").values()}
    keys |= {key for key, quote in quotes.items() if quote.identity in sources}
    usable: dict[str, Mapping[str, Existing]] = {
        locale: texts
        for locale, texts in found.items()
        if locale != source.source_locale
        and any(key in keys and not looks_pseudo(old.text) for key, old in texts.items())
    }
    if not usable:
        remedy = "Check the two files and --locale. Pseudo-localized text is never imported."
        raise InputError(f"it holds no translation of {source.path}", remedy, file=name)
    return usable


def _locales_of(source: Source, name: str, data: bytes) -> tuple[str, ...]:
    reading = source.options.read_options
    held = formats.read(data, name, reading).locales if document_of(source).multilingual else ()
    own = None if held else formats.locale_of(data, name, reading)
    if not held and own in (None, source.source_locale):
        raise InputError("it does not say what language it is in", "Pass --locale.", file=name)
    # A file that says de-DE belongs to the project's de.
    return tuple(closest(one, source.locales) or one for one in (*held, own) if one)
