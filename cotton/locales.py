"""Locale labels."""

from functools import lru_cache

from babel import Locale, UnknownLocaleError
from babel.core import get_locale_identifier, parse_locale

from cotton.errors import InputError


@lru_cache(maxsize=1024)
def normalize(label: str) -> str:
    """The BCP 47 spelling of a label such as `pt_BR` or `zh-hant`."""
    try:
        parts = parse_locale(label.strip().replace("-", "_"))
        Locale.parse(parts[0])
    except (ValueError, UnknownLocaleError):
        raise InputError(f"unknown locale {label!r}", "Use a code such as de, pt-BR or zh-Hant.") from None
    return get_locale_identifier(parts, sep="-")
