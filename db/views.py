"""The base of the models that are read from rows and shown as JSON."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, PlainSerializer

from db.connection import Row

# Exact in Python, a number in JSON.
Amount = Annotated[Decimal, PlainSerializer(float, return_type=float, when_used="json")]


class View(BaseModel):
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)

    @classmethod
    def of(cls, row: Row, **more: object) -> Self:
        return cls.model_validate(row._asdict() | more)

    @classmethod
    def each(cls, rows: Iterable[Row]) -> list[Self]:
        return [cls.of(row) for row in rows]
