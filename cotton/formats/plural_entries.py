"""A plural whose forms are named by their CLDR categories, as an entry for each category."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from cotton.entries import Entry
from cotton.locales import CATEGORIES


def plural_entries(message: Entry, forms: Mapping[str, str]) -> Iterator[Entry]:
    """`coins[one]`, `coins[few]` and so on. A form that the source lacks is made from its `other`."""
    other = forms.get("other") or list(forms.values())[-1]
    for category in CATEGORIES:
        sibling = other if category == "one" else forms.get("one", other)
        key, text = f"{message.key}[{category}]", forms.get(category, other)
        yield replace(message, key=key, text=text, plural=category, sibling=sibling)
