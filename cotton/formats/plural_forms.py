"""Which CLDR category each `msgstr[n]` stands for."""

import gettext
import re
from collections import Counter
from functools import lru_cache

from cotton.locales import CATEGORIES, plural_categories, plural_category, plural_rule

_HEADER = re.compile(r"nplurals\s*=\s*([1-6])\s*;\s*plural\s*=([^;]+);?\s*")
_NUMBERS = range(1, 200)


@lru_cache(maxsize=256)
def categories(plural_forms: str, locale: str) -> tuple[str, ...] | None:
    """The category of each form, or None if the Plural-Forms value is unusable."""
    numbers = _numbers_by_form(plural_forms)
    if numbers is None:
        return None
    chosen: dict[int, str] = {}
    # A file may have more forms than CLDR has categories. The wider form gets the contested name.
    for form in sorted(range(len(numbers)), key=lambda form: -len(numbers[form])):
        usual = Counter(plural_category(locale, number) for number in numbers[form]).most_common()
        literal = [CATEGORIES[number] for number in numbers[form][:1] if number < 3]
        names = (*(name for name, _ in usual), *literal, *plural_categories(locale), *CATEGORIES[::-1])
        chosen[form] = next(name for name in names if name not in chosen.values())
    return tuple(chosen[form] for form in range(len(numbers)))


@lru_cache(maxsize=256)
def usual_forms(locale: str) -> str:
    """gettext's customary Plural-Forms where it agrees with CLDR on whole numbers, else CLDR's own."""
    from babel.messages.plurals import PLURALS
    from babel.plural import to_gettext

    if plural_categories(locale) == ("other",):
        return "nplurals=1; plural=0;"
    known = (PLURALS.get(locale.replace("-", "_")), PLURALS.get(locale.split("-")[0]))
    for count, rule in filter(None, (*known, (2, "(n != 1)"), (2, "(n > 1)"))):
        header = f"nplurals={count}; plural={rule};"
        forms = _numbers_by_form(header) or []
        found = [{plural_category(locale, number) for number in form} for form in forms]
        if found and all(len(names) == 1 and found.count(names) == 1 for names in found):
            return header
    return to_gettext(plural_rule(locale))


def usual_categories(locale: str) -> tuple[str, ...]:
    return categories(usual_forms(locale), locale) or ("one", "other")


def _numbers_by_form(plural_forms: str) -> list[list[int]] | None:
    match = _HEADER.fullmatch(plural_forms)
    if not match:
        return None
    forms: list[list[int]] = [[] for _ in range(int(match[1]))]
    try:
        # c2py accepts only arithmetic on n, of bounded length and depth.
        form_of = gettext.c2py(match[2])
        for number in (*_NUMBERS, 0):
            forms[form_of(number)].append(number)
    except (ValueError, IndexError, ZeroDivisionError, SyntaxError):
        return None
    return forms
