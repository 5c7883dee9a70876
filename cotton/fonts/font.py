"""What every kind of font can tell."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Collection


class Font(ABC):
    characters: Collection[str]
    # In pixels. Only a bitmap font has a size of its own.
    size: float | None = None

    def __init__(self, data: bytes, name: str) -> None:
        self.data, self.name = data, name
        self.digest = hashlib.sha256(data).hexdigest()

    @abstractmethod
    def advances(self, text: str, size: float) -> list[float]:
        """How many pixels each character moves the pen on, with its kerning. The text is in one script."""
