"""What a game's file holds, whatever its format."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from typing import Any, NamedTuple


def _text(*headers: str) -> Any:
    return field(default="", metadata={"headers": headers})


def _number(*headers: str) -> Any:
    return field(default=None, metadata={"headers": headers})


@dataclass(frozen=True, slots=True)
class Entry:
    """One source string. A message with plural forms gives an entry for each CLDR category."""

    key: str
    text: str
    row: int = 0
    # The attributes. Each is a column of `segments`, and is read from a table's column with one of these
    # headers: best first, in lower case and without spaces or punctuation. A new one goes last.
    speaker: str = _text("speaker", "character")
    listener: str = _text("listener")
    scene: str = _text("scene")
    note: str = _text("note", "notes", "comment", "comments", "sharedcomments", "description")
    context: str = _text("context")
    max_length: int | None = _number("maxlength", "maxlen", "maxchars", "charlimit", "characterlimit")
    max_lines: int | None = _number("maxlines")
    plural: str = _text()
    # A plural form may use the placeholders of either source form.
    sibling: str = _text()
    # In pixels. It is no input of a translation, so setting it makes no line stale.
    max_width: int | None = _number("maxwidth", "maxwidthpx", "maxpixels")
    # What the attributes that `derive` changed were before it. It is not stored.
    stated: tuple[tuple[str, str], ...] = field(default=(), compare=False, repr=False)

    def derive(self, **attributes: str) -> "Entry":
        """With a speaker, note or the like that a reader worked out. A blank one changes nothing.

        It is stored, shown and told to the model, but is no part of a line's inputs. So a reader that learns
        to work out more makes no line stale.
        """
        new: dict[str, Any] = {name: value for name, value in attributes.items() if value}
        stated = {name: getattr(self, name) for name in new} | dict(self.stated)
        return replace(self, **new, stated=tuple(stated.items()))

    def as_stated(self) -> "Entry":
        """Without what was derived."""
        before: dict[str, Any] = dict(self.stated)
        return replace(self, **before, stated=()) if before else self


class Attribute(NamedTuple):
    name: str
    # Otherwise it is a whole number, or None.
    is_text: bool
    headers: tuple[str, ...]


# In the order of Entry's fields.
ATTRIBUTES = tuple(
    Attribute(one.name, one.default == "", one.metadata["headers"]) for one in fields(Entry) if one.metadata
)
ATTRIBUTE_NAMES = tuple(one.name for one in ATTRIBUTES)
# All that is stored of an entry.
values_of: Callable[[Entry], tuple[Any, ...]] = attrgetter("key", "text", *ATTRIBUTE_NAMES)
strings_of: Callable[[Entry], tuple[str, ...]] = attrgetter(
    "key", "text", *(one.name for one in ATTRIBUTES if one.is_text)
)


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
    # The half-width characters in a row of RPG Maker's message window, without and with a face.
    message_columns: tuple[int, int] | None = None
