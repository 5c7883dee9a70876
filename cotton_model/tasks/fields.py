"""The parts from which tasks build their questions, schemas and parsers."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, StrictStr

Fields = dict[str, Any]

STRING = {"type": "string"}


def known(fields: Mapping[str, object]) -> Fields:
    """Those that say something. Every byte is paid for."""
    return {name: value for name, value in fields.items() if value}


def object_of(**properties: object) -> Fields:
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


def array_of(**properties: object) -> Fields:
    return {"type": "array", "items": object_of(**properties)}


def reply_schema(**properties: object) -> Fields:
    """A reply whose `lines` each have these properties."""
    # An item ends with its id, since a model may stop an array early when items end in long free text.
    return object_of(lines=array_of(**properties, id=STRING))


def _storable(text: str) -> str:
    """Postgres holds neither NUL nor a lone surrogate, which fails to encode."""
    if b"\0" in text.encode():
        raise ValueError("NUL")
    return text


# Text from the model that can be stored.
Text = Annotated[StrictStr, AfterValidator(_storable)]
