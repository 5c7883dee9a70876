"""The text is written in its locale's script."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import regex

from cotton.checks.case import Case, error, quote, warning
from cotton.checks.findings import Finding
from cotton.checks.prose import is_copy
from cotton.errors import InputError
from cotton.locales import language_name, scripts

_LATIN = regex.compile(r"\p{Latin}{2,}")
# An address, a handle or a file name.
_CODED = regex.compile(r"(?<!\S)[^\s\d_@/(]*+[\d_@/(]\S*+")
_HAN = regex.compile(r"\p{Han}")
# Japanese and Korean borrow Han, but this much of it with none of their own script is Chinese.
_HAN_ALONE = {"ja": (regex.compile(r"[\p{Hira}\p{Kana}]"), 16), "ko": (regex.compile(r"\p{Hang}"), 4)}
# Written in either script, unless the locale says which.
_ALSO = {"sr": ("Latn",), "bs": ("Cyrl",), "uz": ("Cyrl",), "kk": ("Latn",)}
_GUESSES = {
    "Hira": "ja", "Hang": "ko", "Hani": "zh-Hans", "Cyrl": "ru", "Arab": "ar",
    "Hebr": "he", "Thai": "th", "Grek": "el", "Latn": "en",
}  # fmt: skip


class WrongScript(InputError):
    def __init__(self, locale: str, guess: str, file: str) -> None:
        # The likeliest language of the script that it is in, if there is one.
        self.guess = guess
        problem = f"the text is not in the script of the source locale {locale}"
        super().__init__(problem, f"Name its locale, as in --from {guess or 'LOCALE'}.", file=file)


def _scripts(locale: str) -> tuple[str, ...]:
    return scripts(locale) + _ALSO.get(locale, ())


@lru_cache(maxsize=256)
def _letters(codes: tuple[str, ...], *, others: bool = False) -> regex.Pattern[str]:
    """Runs of letters in these scripts or, with `others`, in any but these and Latin."""
    own = "".join(rf"\p{{Script={code}}}" for code in codes)
    return regex.compile(rf"[^\P{{L}}\p{{Latin}}\p{{Common}}{own}]+" if others else f"[{own}]+")


def _count(pattern: regex.Pattern[str], text: str) -> int:
    return sum(map(len, pattern.findall(text)))


def wrong_script(case: Case) -> Iterator[Finding]:
    locale, text = case.subject.locale, case.translation.prose
    codes = _scripts(locale)
    # By gettext's custom, this message is answered with the translators' names and addresses.
    if ("Latn" in codes and text.isascii()) or case.source.text == "translator-credits":
        return
    for term in case.subject.terms:
        for word in (term.term,) if term.kind == "keep" else term.translations:
            text = text.replace(word, " " * len(word))
    foreign = _letters(codes, others=True).search(text)
    if _is_foreign(text, case.source.prose, locale, bool(foreign)):
        if not is_copy(case):
            message = (
                f"The text is not in the script of {language_name(locale)}. Translate it into that language."
            )
            yield error("script", message, case.whole)
    elif foreign and len(foreign[0]) > 1 and foreign[0] not in case.source.text:
        message = f"{quote(foreign[0])} is not in the script of {language_name(locale)}. Translate it."
        yield warning("script", message, foreign.span())


def _is_foreign(text: str, source: str, locale: str, has_others: bool) -> bool:
    codes = _scripts(locale)
    if has_others:
        others = _count(_letters(codes, others=True), text)
        native = _count(_letters(codes), text)
        if others >= (3 if native else 2) and others * 1.5 >= native:
            return True
    if (language := locale.split("-")[0]) in _HAN_ALONE:
        own, most = _HAN_ALONE[language]
        if not own.search(text) and _count(_HAN, text) >= most:
            return True
    if "Latn" in codes or _letters(codes).search(text):
        return False
    # Names, abbreviations and file names stay in Latin letters everywhere. A sentence does not.
    words = _LATIN.findall(_CODED.sub("", text))
    new = [word for word in words if word not in source]
    if (
        sum(not word.isupper() and len(word) > 2 and word.lower() not in source.lower() for word in new[:9])
        > 1
    ):
        return True
    return len(words) >= 3 and text.count(" ") >= 2 and any(word.islower() for word in words) and bool(new)


def check_source_script(texts: Iterable[str], locale: str, file: str) -> None:
    """Refuses a source that is plainly not in its locale's script, before money is spent on it."""
    codes = _scripts(locale)
    own, others = _letters(codes), _letters(codes, others=True)
    # A lone word may be a label, a name or a file, so it counts only if it is capitalized like prose.
    lines = [text for text in texts if not text.isascii() or " " in text.strip() or text.istitle()]
    foreign = [text for text in lines if not text.isascii() and _count(others, text) * 2 > _count(own, text)]
    if "Latn" not in codes and not any(map(own.search, lines)):
        foreign += [text for text in lines if sum(map(str.islower, _LATIN.findall(text))) >= 3]
    if len(foreign) * 2 > len(lines):
        sample = " ".join(foreign[:200])
        guess = next((name for code, name in _GUESSES.items() if _letters((code,)).search(sample)), "")
        raise WrongScript(locale, guess, file)
