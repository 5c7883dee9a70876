"""What the model reports for a draft. `cotton.drafting.rows` decides what is kept of it."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, StrictStr

from cotton.text import require_storable

CATEGORIES = ("name", "place", "item", "term")
NOT_A_TERM = "ordinary"
GENDERS = ("female", "male", "nonbinary")


def _category(text: str) -> str:
    if text.lower() not in (*CATEGORIES, NOT_A_TERM):
        raise ValueError("unknown category")
    return text.lower()


_Text = Annotated[
    StrictStr, AfterValidator(require_storable("NUL")), AfterValidator(lambda text: " ".join(text.split()))
]


class Rendering(BaseModel):
    locale: _Text
    text: _Text


class TermAnswer(BaseModel):
    category: Annotated[_Text, AfterValidator(_category)]
    note: _Text
    translations: list[Rendering]


class Claim(BaseModel):
    value: _Text
    # The numbers of the lines that show it.
    shown_by: list[int]


class Address(Claim):
    listener: _Text
    locale: _Text


class CastAnswer(BaseModel):
    gender: Claim
    voice: Claim
    addresses: list[Address]


class SynopsisAnswer(BaseModel):
    summary: _Text
