"""The text is in its locale's language, where the script alone cannot tell."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import Any

from cotton.checks.case import Case, warning
from cotton.checks.findings import Finding
from cotton.checks.prose import is_copy
from cotton.locales import language_name, scripts
from cotton.markup.line import MASK

NO_DETECTOR = "Its detector is not installed. With a C compiler, `pip install eldc` adds it."
# The detector's code for a language that it knows under another, or cannot tell from another.
_KNOWN_AS = {"nb": "no", "nn": "no", "fil": "tl", "id": "ms", "bs": "hr", "sr-Latn": "hr", "ckb": "ku"}
# Several languages share each of these. In any other, `script` has the answer.
_SHARED_SCRIPTS = ("Latn", "Cyrl", "Arab", "Deva")
# An address, a file name or an identifier is in no language.
_CODED = re.compile(r"(?<!\S)\S*?(?:[_@/\\=]|\w\.\w)\S*+")
_WORD = re.compile(r"[^\W\d_]{2,}")
_LEAST_LETTERS, _LEAST_WORDS = 20, 4
# The detector's score for the other language, and how many times further from 1 the locale's own must be.
_SURE, _LEAD = 0.7, 1.6
# These languages score alike, but a letter that the locale lacks settles it.
_NEVER = {"uk": "ыэъё", "ru": "іїєґў", "be": "ищъїє", "bg": "ыэёіїє", "sr": "ыэёйяющ"}


@cache
def detector() -> Any:
    """None on a platform for which it is not built."""
    try:
        eldc = import_module("eldc")
    except ImportError:
        return None
    eldc.init()
    eldc.set_scores(10)
    return eldc


@cache
def _code(locale: str) -> str | None:
    """None if the locale's language cannot be recognised, or need not be."""
    script, language = scripts(locale)[0], locale.partition("-")[0]
    code = _KNOWN_AS.get(f"{language}-{script}") or _KNOWN_AS.get(language, language)
    if script not in _SHARED_SCRIPTS or not detector() or code not in detector().LANGUAGES:
        return None
    return code


def not_run(locales: Iterable[str]) -> list[str]:
    """Says for which of the locales the check is needed and cannot be made."""
    missed = sorted({one for one in locales if scripts(one)[0] in _SHARED_SCRIPTS and not _code(one)})
    if not missed:
        return []
    why = "Its detector does not know the language." if detector() else NO_DETECTOR
    return [f"The check wrong_language does not run for {', '.join(missed)}. {why}"]


@cache
def _shares_script(language: str, locale: str) -> bool:
    return scripts(language)[0] == scripts(locale)[0]


def wrong_language(case: Case) -> Iterator[Finding]:
    subject, text = case.subject, case.translation.prose
    if len(text) < _LEAST_LETTERS or not (own := _code(subject.locale)):
        return
    text = text.replace(MASK, " ")
    guess = detector().detect(text)
    if guess == own or not _shares_script(guess, subject.locale) or is_copy(case):
        return
    words = _own_words(case, text)
    if len(words) < _LEAST_WORDS or sum(map(len, words)) < _LEAST_LETTERS:
        return
    found = detector().detect_details(" ".join(words))
    score = found.scores.get(found.language, 0)
    misspelt = any(letter in word for letter in _NEVER.get(own, "") for word in words)
    leads = 1 - found.scores.get(own, 0) >= _LEAD * (1 - score)
    if found.language == own or score < _SURE or not (leads or misspelt):
        return
    if _shares_script(found.language, subject.locale):
        message = (
            f"The text reads as {language_name(found.language)}. "
            f"Translate it into {language_name(subject.locale)}."
        )
        yield warning("wrong_language", message, case.whole)


def _own_words(case: Case, text: str) -> list[str]:
    """Without the terms and names, which may be in any language."""
    for term in case.subject.terms:
        for word in (term.term,) if term.kind == "keep" else term.translations:
            text = text.replace(word, " ")
    names = {word for word in _WORD.findall(case.source.prose) if not word.islower()}
    return [word for word in _WORD.findall(_CODED.sub(" ", text)) if word not in names]
