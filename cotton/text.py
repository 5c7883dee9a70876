"""Turning a file's bytes into text, and telling which text can be stored."""

import codecs
from collections.abc import Callable
from typing import NamedTuple

from cotton.errors import InputError


class Decoded(NamedTuple):
    # Without the byte order mark.
    text: str
    encoding: str
    bom: str


def decode(data: bytes, name: str, encoding: str = "utf-8", remedy: str = "Save it as UTF-8.") -> Decoded:
    """The text of the file `name`. UTF-8's byte order mark counts for more than `encoding`."""
    try:
        codec = "utf-8" if data.startswith(codecs.BOM_UTF8) else codecs.lookup(encoding).name
        codec = codec.removesuffix("-sig")
        text = data.decode(codec)
    except LookupError:
        remedy = "Give --encoding a name such as utf-16, cp1252 or shift_jis."
        raise InputError(f"unknown encoding {encoding!r}", remedy, file=name) from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        problem = f"the text is not valid {codec.upper()}"
        raise InputError(problem, remedy, file=name, place=f"line {line}") from None
    bom = "\ufeff" if text.startswith("\ufeff") else ""
    return Decoded(text[len(bom) :], codec, bom)


def is_storable(text: str) -> bool:
    """Postgres holds no NUL, and UTF-8 no half of a surrogate pair."""
    try:
        return b"\0" not in text.encode()
    except UnicodeEncodeError:
        return False


def require_storable(refusal: str) -> Callable[[str], str]:
    """A validator for a model's field."""

    def validate(text: str) -> str:
        if not is_storable(text):
            raise ValueError(refusal)
        return text

    return validate
