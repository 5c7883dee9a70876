"""Plurals and selects inside one text have the branches that the locale and the game need."""

import re
from collections.abc import Iterator
from functools import lru_cache

from babel import Locale

from cotton.checks import smart_plurals
from cotton.checks.case import Case, error, quote, warning
from cotton.checks.findings import Finding
from cotton.locales import CATEGORIES, ordinal_categories, plural_categories, plural_category
from cotton.markup.smart_plurals import smart_forms
from cotton.markup.tokens import Select, Span

_EXACT = re.compile(r"=?-?\d+(?:\.\d+)?")


@lru_cache(maxsize=1024)
def _numbers(locale: str, ordinal: bool = False) -> dict[str, set[int]]:
    """The small whole numbers of each category. French `many`, which is for millions, has none."""
    numbers: dict[str, set[int]] = {}
    rule = Locale(locale.split("-")[0]).ordinal_form if ordinal else None
    for number in range(200):
        numbers.setdefault(rule(number) if rule else plural_category(locale, number), set()).add(number)
    return numbers


def whole_number_categories(locale: str, ordinal: bool = False) -> tuple[str, ...]:
    return tuple(category for category in CATEGORIES if category in _numbers(locale, ordinal))


def needs_number(locale: str, category: str) -> bool:
    """Russian `one` is also for 21, so it cannot say "a coin" as German `one` can."""
    return category in ("many", "other") or len(_numbers(locale).get(category, set()) - {0}) > 1


def selects(case: Case) -> Iterator[Finding]:
    source, translation = case.source, case.translation
    if not (source.selects or translation.selects) or any(t.kind == "broken" for t in translation.tokens):
        return
    originals = {(select.variable, select.form): select for select in source.selects}
    variables = {token.name for token in source.tokens}
    for select in translation.selects:
        original = originals.get((select.variable, select.form))
        if select.variable not in variables:
            yield _unknown_variable(select)
        if (
            select.form == "plural"
            and select.family == "smart"
            and (forms := smart_forms(case.subject.locale))
        ):
            yield from smart_plurals.positions(case, select, original, forms)
            yield from _shown_number(case, smart_plurals.labelled(select, forms), original)
        elif select.form != "select":
            yield from _categories(case, select, original)
            yield from _shown_number(case, select, original)
    kept = {(select.variable, select.form) for select in translation.selects}
    for key, original in originals.items():
        if key not in kept:
            yield from _flattened(case, original)
        elif original.form == "select":
            yield from _keys(case, original)


def _unknown_variable(select: Select) -> Finding:
    message = (
        f"The select on {quote(select.variable)} has no such variable in the source. Use the source's name."
    )
    # Fluent lets a locale choose on its own terms' attributes, and on the platform.
    own = select.family == "fluent" and "$" not in select.variable
    return (warning if own else error)("placeholders", message, select)


def _categories(case: Case, select: Select, original: Select | None) -> Iterator[Finding]:
    locale, ordinal = case.subject.locale, select.form == "ordinal"
    known = ordinal_categories(locale) if ordinal else plural_categories(locale)
    numbers = _numbers(locale, ordinal)
    if select.family == "smart":
        # Smart Strings go by position, and take extra forms for zero and for negative numbers.
        if not len(numbers) <= len(select.branches) <= len(known) + 2:
            forms = "|".join(category for category in known if category in numbers)
            yield error("plurals", f"In {locale} this plural needs the forms {forms}.", select)
        return
    labels = [branch.label for branch in select.branches]
    exact = {float(label.lstrip("=")) for label in labels if _EXACT.fullmatch(label)}
    missing = [c for c in known if c not in labels and (c == "other" or not numbers.get(c, set()) <= exact)]
    if select.family == "fluent":
        # Its default variant catches the rest, whatever its key.
        missing = [category for category in missing if category != "other" or not set(numbers) <= {*labels}]
    if select.family == "unreal":
        if len(known) == 1:
            message = f"Unreal refuses this modifier in {locale}, which has one form. Write only the text."
            yield error("plurals", message, select)
            return
        # It wants the forms for fractions too. Not every version knows the `many` of millions.
        millions = "many" if plural_category(locale, 10**6) == "many" and "many" not in numbers else ""
        missing = [category for category in known if category not in (*labels, millions)]
    use = f"In {locale} the categories are {', '.join(known)}."
    if missing:
        # A source that only tells exact numbers from the rest may need no grammar at all.
        by_grammar = (
            select.family == "unreal"
            or not original
            or any(b.label in CATEGORIES[:-1] for b in original.branches)
        )
        by_grammar = by_grammar or len(_numbers(case.subject.source_locale, ordinal)) == 1
        message = f"The plural on {quote(select.variable)} lacks {', '.join(missing)}. {use}"
        yield (error if by_grammar or len(missing) > 1 else warning)("plurals", message, select)
    for label in dict.fromkeys(labels):
        if labels.count(label) > 1:
            yield error("plurals", f"The branch {quote(label)} is there twice. Keep one.", select)
        elif label not in CATEGORIES and not _EXACT.fullmatch(label):
            yield error("plurals", f"{quote(label)} is no plural category. {use}", select)
        elif label in CATEGORIES and label not in known:
            message = f"The branch {quote(label)} is never chosen. {use}"
            yield (error if select.family == "unreal" else warning)("plurals", message, select)


def _shows(span: Span, variable: str) -> bool:
    return any(token.kind == "placeholder" and token.name == variable for token in span.tokens())


def _shown_number(case: Case, select: Select, original: Select | None) -> Iterator[Finding]:
    if not original or not _shows(original.branches[-1], select.variable):
        return
    if any(getattr(item, "name", None) == select.variable for item in case.translation.root.items):
        return
    for branch in select.branches:
        label = branch.label or ("other" if branch is select.branches[-1] else "")
        reached = label == "other" or label in _numbers(case.subject.locale)
        if reached and needs_number(case.subject.locale, label) and not _shows(branch, select.variable):
            message = (
                f"The branch {quote(label)} is for many numbers, so it must show {quote(select.variable)}."
            )
            yield error("placeholders", message, (branch.start, branch.end))


def _flattened(case: Case, original: Select) -> Iterator[Finding]:
    """A locale without the distinction may leave a plural out. A select may carry meaning."""
    numbers = list(_numbers(case.subject.locale, original.form == "ordinal"))
    if original.family == "smart" and (forms := smart_forms(case.subject.locale)):
        numbers = list(forms.numbers)
    name = quote(original.variable)
    if original.form == "select":
        labels = {branch.label.lower() for branch in original.branches}
        gender = labels <= {"", "male", "female", "masculine", "feminine", "neuter", "m", "f", "nb", "other"}
        message = f"The select on {name} is missing. Keep it, and translate the text of its branches."
        yield (warning if gender or _only_words(case, original) else error)(
            "plurals", message, original, "source"
        )
    elif len(numbers) > 1:
        message = f"The plural on {name} is missing. Keep it, with the forms {', '.join(numbers)}."
        yield error("plurals", message, original, "source")
    if _shows(original.branches[-1], original.variable) and not _shows(
        case.translation.root, original.variable
    ):
        yield error("placeholders", f"{name} is missing. Show it as the source does.", original, "source")


def _only_words(case: Case, select: Select) -> bool:
    """Fluent leaves it to each locale whether to choose on a flag, such as the one between `a` and `an`."""
    shown = any(token.kind == "placeholder" and token.name == select.variable for token in case.source.tokens)
    return select.family == "fluent" and not shown


def _keys(case: Case, original: Select) -> Iterator[Finding]:
    def labels(found: tuple[Select, ...]) -> dict[str, None]:
        same = (select for select in found if (select.variable, select.form) == (original.variable, "select"))
        return dict.fromkeys(branch.label for select in same for branch in select.branches)

    kept = labels(case.translation.selects)
    # In Fluent any variant may be the default, so `other` may go unless a new key has taken its place.
    if original.family == "fluent" and kept.keys() <= labels(case.source.selects).keys():
        kept["other"] = None
    if lost := [label for label in labels(case.source.selects) if label not in kept]:
        message = (
            f"The select on {quote(original.variable)} lacks {', '.join(lost)}. Keep its keys untranslated."
        )
        yield error("plurals", message, original, "source")
