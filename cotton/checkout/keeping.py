"""Keeps the people's translations that an export has no place for: as `#~` in PO, else beside the record."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cotton import formats
from cotton.checkout.existing import ExistingTranslations
from cotton.checkout.orphans import Orphan
from cotton.checkout.rehoming import Orphanage, orphan_of
from cotton.engine.pseudo import looks_pseudo
from cotton.entries import Existing
from cotton.errors import InputError
from cotton.formats.document import Changes, Document
from cotton.formats.quotes import Quote
from cotton.formats.quoting import read_quotes
from cotton.locales import closest
from cotton.script.lines import ScriptLine


class Keeping(NamedTuple):
    """One export's changes to a locale's kept translations."""

    added: tuple[Orphan, ...] = ()
    removed: tuple[Orphan, ...] = ()


def decide(file: str, orphanage: Orphanage, lines: Mapping[str, ScriptLine], texts: Changes) -> Keeping:
    """`lines` and `texts` are the export's, by key."""
    left_out = set(orphanage.left_out)

    def is_written(orphan: Orphan, homes: list[tuple[str, str]]) -> bool:
        return any(path == file and texts.get(key) == orphan.text for path, key in homes)

    def is_needed(orphan: Orphan, homes: list[tuple[str, str]]) -> bool:
        # Under its new key, a text that awaits review is not exported.
        waiting = any(path == file and lines[key].awaits_person for path, key in homes)
        return orphan in left_out or (waiting and not is_written(orphan, homes))

    return Keeping(
        tuple(
            orphan
            for orphan, homes in orphanage.leaving.items()
            if orphan.file == file and orphan.text != orphan.quote.source and is_needed(orphan, homes)
        ),
        tuple(orphan for orphan, homes in orphanage.returning.items() if is_written(orphan, homes)),
    )


def obsolete(document: Document, locale: str, data: bytes | None, name: str) -> dict[str, Orphan]:
    """The translations that a PO file has as `#~`, by key."""
    if not (data and (live := document.obsolete_as_live(data, name))):
        return {}
    quotes = read_quotes(document, live, name)
    return {
        # Its neighbours there say nothing of the script.
        key: Orphan(
            document.name, key, one.text, one.fuzzy, quotes.get(key, Quote())._replace(before="", after="")
        )
        for key, one in document.translations(locale, live, name).items()
    }


def retire(document: Document, held: ExistingTranslations, keeping: Keeping, name: str) -> bytes | None:
    """The base of a PO export, with its obsolete messages as they are to be."""
    if not (document.keeps_obsolete and held.base):
        return held.base
    # A machine's text that msgmerge has made obsolete would come back as a person's.
    persons = set(waiting(held))
    dropped = [one.key for one in held.obsolete if one not in persons or one in keeping.removed]
    keys = {entry.key for entry in document.entries}
    retired = {one.key: one.fuzzy for one in keeping.added if one.key not in keys}
    if not (retired or dropped):
        return held.base
    # msgfmt rejects a message that is there twice.
    return document.revise_obsolete(held.base, name, retired, [*dropped, *retired])


def beside_record(
    document: Document, locale: str, held: ExistingTranslations, keeping: Keeping, data: bytes, name: str
) -> Keeping:
    """What is to be kept, and the export `data` turns out not to hold."""
    wanted = [*keeping.added, *(one for one in waiting(held) if one not in keeping.removed)]
    present = (
        {(one.key, one.text) for one in obsolete(document, locale, data, name).values()} if wanted else ()
    )
    return keeping._replace(added=tuple(one for one in wanted if (one.key, one.text) not in present))


def waiting(held: ExistingTranslations) -> Iterator[Orphan]:
    """A PO file's obsolete translations, less those that the record knows as a machine's."""
    for one in held.obsolete:
        if orphan_of(one.file, one.key, Existing(one.text), held, one.quote):
            yield one


def other_columns(
    document: Document, base: bytes | None, name: str, read: Mapping[str, ExistingTranslations]
) -> dict[str, Keeping]:
    """By locale, what a table's dropped rows hold in the columns that no command has asked for."""
    if not (document.multilingual and base) or name == document.name:
        return {}
    try:
        if not document.may_hold_others(read, base, name):
            return {}
        table = formats.read(base, name, document.options)
    except InputError:
        return {}
    others = [locale for locale in table.locales if not closest(locale, read)]
    keys, quotes = {e.key for e in document.entries}, read_quotes(document, base, name) if others else {}
    return {
        locale: Keeping(
            tuple(
                Orphan(document.name, key, one.text, one.fuzzy, quotes.get(key, Quote()))
                for key, one in table.translations(locale).items()
                if key not in keys and not looks_pseudo(one.text)
            )
        )
        for locale in others
    }
