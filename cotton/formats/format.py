"""What a format declares of itself, so that its reader is imported only when a file needs it."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from cotton.entries import ReadOptions
from cotton.formats.document import Document


@dataclass(frozen=True, slots=True)
class Format:
    # In lower case, with the dot.
    suffixes: tuple[str, ...]
    # The module that has `parse(data, name, options)`.
    reader: str
    # Whether a file is of this format, given its content and name. A format without this test takes
    # those files with its suffixes that no other format recognizes.
    recognizes: Callable[[bytes, str, ReadOptions], bool] | None = None

    def parse(self, data: bytes, name: str, options: ReadOptions) -> Document:
        document: Document = import_module(self.reader).parse(data, name, options)
        return document
