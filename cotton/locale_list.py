"""The locales that people choose from by name."""

import re
from dataclasses import dataclass
from functools import cache

from cotton.errors import InputError
from cotton.locales import language_name, normalize

_LISTED = (
    "af am ar az be bg bn bs ca cs cy da de el en en-GB en-US eo es es-419 es-ES es-MX et eu fa fi fil fr "
    "fr-CA ga gl gu he hi hr hu hy id is it ja ka kk km kn ko lo lt lv mk ml mn mr ms mt my nb ne nl nn pa "
    "pl pt pt-BR pt-PT ro ru si sk sl sq sr sr-Latn sv sw ta te th tr uk ur uz vi zh-Hans zh-Hant zu"
)
# What else people call them.
_ALSO = {
    "en-GB": "British",
    "en-US": "American",
    "es-419": "Latin American LatAm",
    "es-ES": "European Castilian",
    "es-MX": "Mexican",
    "fa": "Farsi",
    "fil": "Tagalog",
    "fr-CA": "Canadian",
    "pt-BR": "Brazilian",
    "pt-PT": "European",
}


@dataclass(frozen=True, slots=True)
class NamedLocale:
    locale: str
    name: str


def named(locale: str) -> NamedLocale:
    return NamedLocale(locale, language_name(locale))


@cache
def listed() -> tuple[NamedLocale, ...]:
    return tuple(sorted(map(named, _LISTED.split()), key=lambda one: one.name))


def search(text: str) -> list[NamedLocale]:
    """The locale that the text names, listed or not, and then those whose words begin with its words."""
    found = [one for one in listed() if all(_has(one, word) for word in _words(text))]
    try:
        exact = named(normalize(text))
    except InputError:
        return found
    # "ger" or "por" is the start of a name before it is a rare language's code.
    if found and exact not in listed():
        return [*found, exact]
    return list(dict.fromkeys([exact, *found]))


def _has(one: NamedLocale, start: str) -> bool:
    return any(
        word.startswith(start) for word in _words(f"{one.name} {one.locale} {_ALSO.get(one.locale, '')}")
    )


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
