"""The source texts that a translated file quotes beside its translations."""

from cotton import formats
from cotton.errors import InputError
from cotton.formats.document import Document
from cotton.formats.quotes import Quote


def read_quotes(source: Document, data: bytes, name: str) -> dict[str, Quote]:
    """By key. Empty for a file that has only keys and translations."""
    if not source.quotes_source:
        return source.source_hashes(data, name)
    try:
        document = formats.read(data, name, source.options)
    except InputError:
        # A translator's own table need not have the source column.
        return {}
    if source.multilingual and not document.locales:
        return {}
    return source.quotes(document.entries, data, name)


def source_quotes(source: Document, data: bytes) -> dict[str, Quote]:
    """The same for the source file, whose content is `data`."""
    return source.quotes(source.entries, data, source.name) | source.source_hashes(data, source.name)
