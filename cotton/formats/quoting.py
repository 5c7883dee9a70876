"""The source texts that a translated file quotes beside its translations."""

from cotton import formats
from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.formats.columns import fold
from cotton.formats.document import Document
from cotton.formats.po_syntax import read_messages
from cotton.formats.quotes import Quote, in_order, quote
from cotton.formats.sheets import read_sheets
from cotton.formats.table import read_table
from cotton.formats.text import TextFile

_LOCATION = "SourceLocation:"


def read_quotes(source: Document, data: bytes, name: str) -> dict[str, Quote]:
    """By key. Empty for a file that has only keys and translations."""
    if source.format == "csv-yarn":
        return _locks(data, name, source.options.encoding)
    if not _has_source(source):
        return {}
    try:
        document = formats.read(data, name, source.options)
    except InputError:
        # A translator's own table need not have the source column.
        return {}
    if source.multilingual and not document.locales:
        return {}
    quotes = quote(document.entries, source.markup)
    if source.format == "po" and source.markup == "unreal":
        file = TextFile(data, name, source.options.encoding)
        locations = {
            file.line(message.keywords_start): " ".join(
                sorted(remark for remark in message.remarks(".") if remark.startswith(_LOCATION))
            )
            for message in read_messages(file)
        }
        quotes |= {e.key: quotes[e.key]._replace(location=locations[e.row]) for e in document.entries}
    return quotes


def source_quotes(source: Document, data: bytes) -> dict[str, Quote]:
    """The same for the source file, whose content is `data`."""
    special = source.format == "csv-yarn" or (source.format, source.markup) == ("po", "unreal")
    return quote(source.entries, source.markup) | (read_quotes(source, data, source.name) if special else {})


def _has_source(source: Document) -> bool:
    if source.format == "po":
        # Otherwise a msgid is only a key.
        return source.keyed_by_text or source.markup == "unreal"
    return source.multilingual or source.format in ("xliff", "renpy")


def _locks(data: bytes, name: str, encoding: str) -> dict[str, Quote]:
    """In place of the source, Yarn has a hash of it."""
    sheet = read_sheets(read_table(data, name, encoding), name, ReadOptions())[0]
    columns = {fold(cell): column for column, cell in enumerate(sheet.layout.header.cells)}
    return in_order(
        {
            key: Quote(lock, scene=row.cell(columns.get("node")))
            for key, row in sheet.rows.items()
            if (lock := row.cell(columns.get("lock")).strip())
        }
    )
