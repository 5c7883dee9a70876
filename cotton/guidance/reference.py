"""Reference locales, whose approved text is shown beside the source."""

from collections.abc import Iterable, Mapping

from cotton.locales import closest


def pick_references(wanted: Iterable[str], target: str, approved: Mapping[str, str]) -> dict[str, str]:
    """Of a segment's approved texts by locale, those to show with its line in `target`."""
    found = ((name, closest(name, approved)) for name in wanted)
    return {name: approved[locale] for name, locale in found if locale and locale != target}
