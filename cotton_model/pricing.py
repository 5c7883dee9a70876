"""What a call cost, and the most that it can."""

from decimal import ROUND_UP, Decimal

from cotton.engine.settings import Price
from cotton_model.exchange import Request, Usage

_PLACES = Decimal("1e-10")


def cost(usage: Usage, price: Price, *, economy: bool) -> Decimal:
    millionths = (
        usage.input_tokens * price.input
        + usage.output_tokens * price.output
        + usage.cache_write_5m_tokens * price.cache_write_5m
        + usage.cache_write_1h_tokens * price.cache_write_1h
        + usage.cache_read_tokens * price.cache_read
    )
    return _usd(millionths, economy)


def worst_case(request: Request, price: Price, *, economy: bool) -> Decimal:
    """Every input token at the dearest rate that it can meet, and a reply that fills its room."""
    write = price.cache_write_1h if economy else price.cache_write_5m
    dearest = max(price.input, write, price.cache_read) if request.cached else price.input
    return _usd(request.max_input_tokens * dearest + request.max_output_tokens * price.output, economy)


def _usd(millionths: Decimal, economy: bool) -> Decimal:
    return (millionths / (2_000_000 if economy else 1_000_000)).quantize(_PLACES, ROUND_UP)
