"""Models' prices: Cotton's own table, and the user's on top of it."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from cotton.engine.settings import PSEUDO, Price
from cotton.errors import InputError

# In tokens. The provider does not cache a shorter prefix.
_CACHE_MINIMUMS = {"claude-haiku-4-5": 4_096, "claude-sonnet-5": 1_024}
_USUAL_CACHE_MINIMUM = 512


def cache_minimum(model: str) -> int:
    return _CACHE_MINIMUMS.get(_undated(model), _USUAL_CACHE_MINIMUM)


def _undated(model: str) -> str:
    return re.sub(r"-\d{8}$", "", model)


def prices_for(models: Iterable[str], extra: Mapping[str, Price]) -> dict[str, Price]:
    """The price of each paid model. Without one no budget could hold, so an unpriced model is refused."""
    table = {**_published(), **extra}
    return {model: _look_up(model, table) for model in models if model != PSEUDO}


@cache
def _published() -> dict[str, Price]:
    table = tomllib.loads(files(__package__).joinpath("prices.toml").read_text("utf-8"), parse_float=Decimal)
    return {model: Price(**price) for model, price in table.items()}


def _look_up(model: str, table: Mapping[str, Price]) -> Price:
    if price := table.get(model) or table.get(_undated(model)):
        return price
    close = get_close_matches(model, table, n=1, cutoff=0.7)
    add = f"Did you mean {close[0]}? If not, add" if close else "Add"
    fields = ", ".join(Price.model_fields)
    raise InputError(
        f"no price is known for the model {model!r}",
        f'{add} [prices."{model}"] to cotton.toml, with {fields} in USD per million tokens.',
    )
