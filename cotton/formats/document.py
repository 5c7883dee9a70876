"""The interface that every format implements."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from cotton.entries import Entry, Existing

# By locale, then key. None removes a translation; an absent key is left as the base has it.
Texts = Mapping[str, Mapping[str, str | None]]


class Document(ABC):
    """A parsed source file."""

    format: str
    name: str
    entries: Sequence[Entry]
    # What the file itself says, if anything.
    source_locale: str | None = None
    markup: str | None = None
    # The locales whose translations this very file holds.
    locales: tuple[str, ...] = ()
    # Whether all locales share one exported file.
    multilingual: bool = False
    # Whether editing a source text changes its key.
    keyed_by_text: bool = False

    def applies(self, entry: Entry, locale: str) -> bool:
        """False for a plural form that the locale does not have."""
        return True

    @abstractmethod
    def translations(self, locale: str, data: bytes | None = None, name: str = "") -> dict[str, Existing]:
        """The non-empty translations by key, in this file or in `data`, a translated file called `name`."""

    @abstractmethod
    def destination(self, locale: str) -> str:
        """Where the engine looks for the locale's file, relative to the output folder."""

    @abstractmethod
    def render(self, texts: Texts, base: bytes | None = None) -> bytes:
        """The export. `base` is the destination as it stands; all that `texts` leaves out is kept."""
