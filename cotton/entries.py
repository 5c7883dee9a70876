"""What a game's file holds, whatever its format."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Entry:
    """One source string. A message with plural forms gives an entry for each CLDR category."""

    key: str
    text: str
    row: int = 0
    speaker: str = ""
    listener: str = ""
    scene: str = ""
    note: str = ""
    context: str = ""
    max_length: int | None = None
    max_lines: int | None = None
    plural: str = ""
    # A plural form may use the placeholders of either source form.
    sibling: str = ""


@dataclass(frozen=True, slots=True)
class Existing:
    """A translation found in a file."""

    text: str
    fuzzy: bool = False
    row: int = 0


@dataclass(frozen=True, slots=True)
class ReadOptions:
    source_locale: str | None = None
    encoding: str = "utf-8-sig"
    columns: Mapping[str, str] = field(default_factory=dict)
    # The engine's own name for a locale, such as {"zh-Hans": "schinese"}.
    locale_names: Mapping[str, str] = field(default_factory=dict)
    # Patterns of the keys that hold text, in a JSON file that holds other strings too.
    text_fields: tuple[str, ...] = ()
