"""i18next's plurals before version 21: `egg` and `egg_plural`, or `egg_0`, `egg_1` and so on.

They are renamed to today's `egg_one` and `egg_other` when a file is read, and back when it is written.
"""

from collections.abc import Mapping

from cotton.formats.json.syntax import Node
from cotton.formats.plural_forms import usual_categories

# Where i18next does not number the forms as gettext does.
_FORM_ORDER = {
    "cy": ("one", "two", "other", "many"),
    "fa": ("other",),
    "he": ("one", "two", "many", "other"),
    "lv": ("one", "other", "zero"),
    "sl": ("other", "one", "two", "few"),
    "vi": ("other",),
}


def categories(locale: str) -> tuple[str, ...]:
    return _FORM_ORDER.get(locale.split("-")[0]) or usual_categories(locale)


def spellings(stem: str, locale: str) -> dict[str, str]:
    """The name that each of the locale's forms has in its file."""
    forms = categories(locale)
    names = [stem, f"{stem}_plural"] if len(forms) == 2 else [f"{stem}_{n}" for n in range(len(forms))]
    return {f"{stem}_{form}": name for form, name in zip(forms, names, strict=True)}


def stems(members: Mapping[str | int, Node]) -> list[str]:
    """The plurals among a source object's members."""
    texts = {str(name) for name, member in members.items() if member.text}
    paired = (name.removesuffix("_plural") for name in texts if name.endswith("_plural"))
    return sorted(stem for stem in paired if stem in texts and f"{stem}_other" not in members)


def rename(container: Node, stems: list[str], locale: str) -> None:
    present = container.by_name()
    new: dict[str | int, str] = {}
    for stem in stems:
        new |= {spelled: name for name, spelled in spellings(stem, locale).items()}
        # A language with one form is as often given the bare key, on which i18next falls back.
        if len(categories(locale)) == 1 and f"{stem}_0" not in present:
            new[stem] = f"{stem}_other"
    for member in container.members:
        member.name = new.get(member.name, member.name)
