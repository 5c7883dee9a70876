"""A Smart String's plural has the forms that Unity chooses from, each in its place."""

import re
from collections.abc import Iterator
from dataclasses import replace

from cotton.checks.case import Case, error, warning
from cotton.checks.findings import Finding
from cotton.locales import plural_categories
from cotton.markup.smart_plurals import Forms
from cotton.markup.tokens import Select


def labelled(select: Select, forms: Forms) -> Select:
    """With only the branches that Unity chooses for a number above zero, each under its form's name."""
    chosen = select.branches[-len(forms.numbers) :] if forms.takes_zero else select.branches
    named = (replace(branch, label=name) for branch, name in zip(chosen, forms.numbers, strict=False))
    return replace(select, branches=tuple(named))


def positions(case: Case, select: Select, original: Select | None, forms: Forms) -> Iterator[Finding]:
    locale, names = case.subject.locale, tuple(forms.numbers)
    texts = [case.translation.text[branch.start : branch.end] for branch in select.branches]
    needed = f"In {locale} Unity takes the forms {'|'.join(names)}."
    if len(texts) < len(names) or (forms.takes_zero and len(texts) > len(names) + 2):
        yield error("plurals", needed, select)
    elif len(texts) == 1:
        message = "Unity reads a plural only if it has two texts. Write the text without the plural."
        yield warning("plurals", message, select)
    elif forms.takes_zero:
        if len(texts) > max(2, len(original.branches) if original else 0):
            yield from _added_zero(select, texts, needed, len(plural_categories(locale)) > 2)
    elif set(texts[len(names) :]) - {texts[len(names) - 1]}:
        # Russian's fourth form, for fractions, only follows the three that Unity takes.
        in_place = len(names) > 1 and plural_categories(locale)[: len(names)] == names
        if not (in_place and len(texts) == len(plural_categories(locale))):
            message = f"{needed} It never shows the texts after those."
            yield (warning if len(names) == 1 else error)("plurals", message, select)


def _added_zero(select: Select, texts: list[str], needed: str, cldr_has_three: bool) -> Iterator[Finding]:
    """`moneda|de monedas|monedas` is CLDR's order, and Unity would show the second for 1."""
    one, other = (set(re.findall(r"[^\W\d]+", re.sub(r"\{[^{}]*\}", "", text))) for text in texts[-2:])
    if cldr_has_three:
        message = f"{needed} It reads three texts as zero|one|other."
        yield (error if other <= one else warning)("plurals", message, select)
