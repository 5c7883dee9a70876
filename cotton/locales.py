"""Locale labels, and what CLDR knows about a locale."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from babel import Locale, localedata
from babel.core import get_global
from babel.plural import PluralRule

from cotton.errors import InputError

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_SAMPLE_NUMBERS = (*range(1, 26), 0, 100, 101, 1_000_000, 1.5)

_CODE = re.compile(
    r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]r?([a-z]{2}|\d{3}))?(?:\.utf-?8)?(?:[-_@]([a-z]{5,8}))?"
)
_BRACKETED = re.compile(r"([^()\[\]]+?)\s*[(\[]([^()\[\]]+)[)\]]")
_RETIRED = {"iw": "he", "in": "id", "tl": "fil"}
_SCRIPT_MODIFIERS = {"latin": "Latn", "cyrillic": "Cyrl"}
# Steam's and Ren'Py's names, and habits of spreadsheets. Words are sorted, so their order is free.
_NICKNAMES = {
    "schinese": "zh-Hans", "chs": "zh-Hans", "cn": "zh-Hans", "chinese simplified": "zh-Hans",
    "tchinese": "zh-Hant", "cht": "zh-Hant", "chinese traditional": "zh-Hant",
    "brazilian": "pt-BR", "brazilian portuguese": "pt-BR", "ptbr": "pt-BR", "european portuguese": "pt-PT",
    "latam": "es-419", "latam spanish": "es-419", "american latin spanish": "es-419",
    "koreana": "ko", "jp": "ja", "farsi": "fa", "tagalog": "fil",
    "deutsch": "de", "français": "fr", "español": "es", "italiano": "it", "português": "pt", "polski": "pl",
    "русский": "ru", "українська": "uk", "türkçe": "tr", "nederlands": "nl", "čeština": "cs",
    "日本語": "ja", "한국어": "ko", "中文": "zh", "简体中文": "zh-Hans", "繁體中文": "zh-Hant",
}  # fmt: skip
# CLDR has a language for many a short word (`vo`, `se`, `sms`, `nnh`), so only these count unasked.
_COMMON = re.compile(
    "af|am|ar|ast|az|be|bg|bn|br|bs|ca|ckb|cs|cy|da|de|el|en|eo|es|et|eu|fa|fi|fil|fo|fr|fy|ga|gd|gl|gu|ha"
    "|haw|he|hi|hr|hu|hy|id|is|it|ja|jv|ka|kab|kk|km|kn|ko|ku|ky|la|lb|lo|lt|lv|mi|mk|ml|mn|mr|ms|mt|my|nb"
    "|nds|ne|nl|nn|no|oc|pa|pl|ps|pt|ro|ru|si|sk|sl|sq|sr|sv|sw|ta|te|tg|th|tk|tok|tr|tt|ug|uk|ur|uz|vi|yi"
    "|yo|yue|zh|zu"
)
_RIGHT_TO_LEFT = {"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Syrc", "Thaa"}
_UNICODE_SCRIPTS = {
    "Jpan": ("Hani", "Hira", "Kana"),
    "Kore": ("Hang", "Hani"),
    "Hans": ("Hani",),
    "Hant": ("Hani", "Bopo"),
}


@lru_cache(maxsize=1024)
def normalize(label: str) -> str:
    """The BCP 47 spelling of a label such as `pt_BR`, `zh-hant`, `schinese` or `German(de)`."""
    locale = _from_code(label) or _from_name(label)
    if locale is None:
        raise InputError(f"unknown locale {label!r}", "Use a code such as de, pt-BR or zh-Hant.")
    return locale


@lru_cache(maxsize=4096)
def recognize(label: str) -> str | None:
    """The locale that a column header or file name stands for, or None for any other word."""
    if len(label) > 60:
        return None
    if locale := _from_code(label):
        return locale if "-" in locale or _COMMON.fullmatch(locale) else None
    return _from_name(label)


def from_label(label: str, names: Mapping[str, str]) -> str | None:
    """Like `recognize`, but a project's own names for its locales come first."""
    folded = label.strip().casefold()
    return next((locale for locale, name in names.items() if name.casefold() == folded), recognize(label))


def language_name(locale: str) -> str:
    """The English name, such as `Portuguese (Brazil)`."""
    english = _cldr("en")
    language, script, region = _subtags(locale)
    details = ", ".join(filter(None, (english.scripts.get(script), english.territories.get(region))))
    name: str = english.languages.get(language, language)
    return f"{name} ({details})" if details else name


@lru_cache(maxsize=1024)
def plural_categories(locale: str) -> tuple[str, ...]:
    """The cardinal categories in CLDR's order, ending with `other`."""
    return _in_order(plural_rule(locale).tags)


@lru_cache(maxsize=1024)
def ordinal_categories(locale: str) -> tuple[str, ...]:
    return _in_order(_cldr(locale).ordinal_form.tags)


def plural_rule(locale: str) -> PluralRule:
    return _cldr(locale).plural_form


def plural_category(locale: str, number: int) -> str:
    return plural_rule(locale)(number)


@lru_cache(maxsize=256)
def plural_examples(locale: str) -> dict[str, str]:
    """Example numbers for each of a locale's plural categories."""
    # Portugal is the one region with plural rules of its own.
    rule = Locale.parse("pt_PT" if locale == "pt-PT" else locale.split("-")[0]).plural_form
    examples: dict[str, list[str]] = {}
    for number in _SAMPLE_NUMBERS:
        examples.setdefault(rule(number), []).append(str(number))
    return {category: ", ".join(numbers[:4]) for category, numbers in examples.items()}


def is_rtl(locale: str) -> bool:
    return _expand(locale)[1] in _RIGHT_TO_LEFT


def scripts(locale: str) -> tuple[str, ...]:
    """The ISO 15924 codes of the Unicode scripts that the locale is written in."""
    script = _expand(locale)[1]
    return _UNICODE_SCRIPTS.get(script, (script,))


def closest(locale: str, available: Iterable[str]) -> str | None:
    """`locale` itself, or another spelling of it, as `de-DE` is of `de` and `zh-TW` of `zh-Hant`."""
    candidates = list(available)
    if locale in candidates:
        return locale
    # To CLDR plain `pt` is Brazilian, to games it is as often European.
    if locale.startswith("pt"):
        return None
    return next((other for other in candidates if _expand(other) == _expand(locale)), None)


def with_region(locale: str) -> str:
    """Language and likeliest region: `ja-JP` for `ja`, `zh-TW` for `zh-Hant`."""
    language, _, region = _expand(locale)
    usual = f"{language}-{region}"
    return usual if region and _expand(usual) == _expand(locale) else locale


def _from_code(label: str) -> str | None:
    match = _CODE.fullmatch(label.strip().lower())
    if not match:
        return None
    language, script, region, variant = match.groups("")
    language, script, region = _RETIRED.get(language, language), script.title(), region.upper()
    if variant in _SCRIPT_MODIFIERS:
        script, variant = _SCRIPT_MODIFIERS[variant], ""
    if not localedata.exists(language) or variant not in ("", "valencia"):
        return None
    if script and script not in _cldr("en").scripts:
        return None
    if region and region not in _cldr("en").territories:
        return None
    return "-".join(filter(None, (language, script, region, variant)))


def _from_name(label: str) -> str | None:
    words = _words(label)
    if locale := _NICKNAMES.get(words) or _english_names().get(words):
        return locale
    # Unity puts the code last: `German(de)`, `Chinese (Simplified)(zh-Hans)`.
    name, bracket, code = label.strip().rpartition("(")
    if bracket and code.endswith(")") and _words(name.split("(")[0]) in _english_names():
        return _from_code(code[:-1]) or _with_region(label)
    return _with_region(label)


def _with_region(label: str) -> str | None:
    match = _BRACKETED.fullmatch(label.strip())
    if not match or not (language := _english_names().get(_words(match[1]))):
        return None
    regions = _cldr("en").territories.items()
    region = next((code for code, name in regions if _words(name) == _words(match[2])), match[2])
    return _from_code(f"{language}-{region}")


def _words(label: str) -> str:
    return " ".join(sorted(re.findall(r"[^\W_]+", label.casefold())))


@cache
def _english_names() -> dict[str, str]:
    return {
        _words(name): code.replace("_", "-")
        for code, name in _cldr("en").languages.items()
        if _COMMON.fullmatch(code.split("_")[0])
    }


def _subtags(locale: str) -> tuple[str, str, str]:
    language, *rest = locale.replace("_", "-").split("-")
    script = next((part for part in rest if len(part) == 4), "")
    return language, script, next((part for part in rest if len(part) < 4), "")


@lru_cache(maxsize=1024)
def _expand(locale: str) -> tuple[str, str, str]:
    """Language, script and region, with CLDR's likeliest for those left out."""
    language, script, region = _subtags(locale)
    likely = get_global("likely_subtags")
    keys = (f"{language}_{script}", f"{language}_{region}", language)
    _, usual_script, usual_region = _subtags(next((likely[key] for key in keys if key in likely), language))
    return language, script or usual_script or "Latn", region or usual_region


@lru_cache(maxsize=1024)
def _cldr(locale: str) -> Locale:
    language, _, region = _subtags(locale)
    return Locale(language, region) if localedata.exists(f"{language}_{region}") else Locale(language)


def _in_order(tags: frozenset[str]) -> tuple[str, ...]:
    return tuple(category for category in CATEGORIES if category in tags or category == "other")


def parse_list(labels: Iterable[str] | None) -> tuple[str, ...]:
    """Both `--to de,ja` and `--to de --to ja`."""
    parts = (part for label in labels or () for part in label.split(","))
    return tuple(dict.fromkeys(normalize(part.strip()) for part in parts if part.strip()))
