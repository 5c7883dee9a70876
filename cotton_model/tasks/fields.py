"""The parts from which tasks build their questions, schemas and parsers."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, StrictStr

from cotton.text import require_storable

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


# Text from the model that can be stored.
Text = Annotated[StrictStr, AfterValidator(require_storable("NUL"))]
