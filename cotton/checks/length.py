"""A translation is about as long as its source, once the locale's habits are allowed for."""

import re
from collections.abc import Iterator

from cotton.checks.case import Case, error, quote, warning
from cotton.checks.findings import Finding
from cotton.markup.line import MASK, MarkedText

# How many Latin letters a character of each script is worth: Han, kana and Hangul.
_DENSE = (
    (re.compile("[\u3400-\u9fff\uf900-\ufaff]+"), 3.3),
    (re.compile("[\u3040-\u30ff]+"), 1.4),
    (re.compile("[\uac00-\ud7af]+"), 2.4),
)
_ANY_DENSE = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
# The usual size against English. `benchmarks/language_checks.py --fit` prints these.
_USUAL = {"en": 1.0, "ar": 0.8, "de": 1.1, "fr": 1.13, "ja": 0.92, "ko": 1.01, "pl": 1.0, "pt": 1.09,
          "ru": 0.93, "zh": 0.9}  # fmt: skip
# These were not measured. They are known to be compact, and a low guess only makes the check milder.
_COMPACT = dict.fromkeys(("am", "he", "yi", "yue"), 0.7) | dict.fromkeys(("cs", "fa", "sk", "th"), 0.9)
# A label may be worded freely, so only a source of this size is held to its length.
_LEAST = 36
_SHORT, _SHORT_OF_A_SENTENCE, _LONG = 0.59, 0.65, 2.5
_SENTENCE_END = re.compile(r"[.!?…؟।]\W*\s(?=\W*\w)|[。！？](?=\W*\w)")
# Up to 60 characters, five times in a row.
_LOOP = re.compile(r"(.{1,60}?)\1{4,}", re.DOTALL)
_ECHO = re.compile(r"(?i)([^\W\d_].{0,30}?)\1\1")
_ENDLESS = 20


def size(text: str) -> float:
    """The length in Latin letters, so that texts in different scripts can be compared."""
    if text.isascii() or not _ANY_DENSE.search(text):
        return len(text)
    return len(text) + sum((worth - 1) * len("".join(script.findall(text))) for script, worth in _DENSE)


def _usual(locale: str) -> float:
    language = locale.partition("-")[0]
    return _USUAL.get(language) or _COMPACT.get(language, 1.0)


def words_of(text: MarkedText) -> str:
    """What the player reads, without markup, and without the spaces that only lay it out."""
    shown = text.visible() if text.selects else text.prose.replace(MASK, "")
    return " ".join(shown.split()) if "  " in shown or "\n" in shown or "\u3000" in shown else shown


def proportion(case: Case) -> Iterator[Finding]:
    subject = case.subject
    source, translation = words_of(case.source), words_of(case.translation)
    source_size, actual = size(source), size(translation)
    expected = source_size * _usual(subject.locale) / _usual(subject.source_locale)
    if actual > 1.5 * expected + 20 and (loop := _runaway(case, source, actual > 4 * expected)):
        yield loop
    elif actual > _LONG * expected + 25:
        message = "The text is far longer than is usual for this source. Take out what was added."
        yield warning("length_ratio", message, case.whole)
    elif source_size >= _LEAST and actual < _SHORT_OF_A_SENTENCE * expected:
        # A text that was cut to fit is as long as it can be.
        fitted = subject.max_length is not None and len(translation) >= _SHORT * subject.max_length
        fewer = len(_SENTENCE_END.findall(translation)) < len(_SENTENCE_END.findall(source))
        if not fitted and (fewer or actual < _SHORT * expected):
            message = "The text is far shorter than is usual for this source. Add what was left out."
            yield warning("length_ratio", message, case.whole)


def _longest_loop(text: str) -> re.Match[str] | None:
    loops = (loop for loop in _LOOP.finditer(text) if any(map(str.isalpha, loop[1])))
    return max(loops, key=lambda loop: len(loop[0]), default=None)


def _runaway(case: Case, source: str, swamped: bool) -> Finding | None:
    loop = _longest_loop(case.translation.prose)
    if not loop or size(loop[0]) < 24:
        return None
    # A scream or a laugh may be drawn out, above all where the source's is.
    certain = swamped and len(loop[0]) >= _ENDLESS * len(loop[1]) and len(set(loop[1])) > 1
    message = f"{quote(loop[1].strip())} is repeated over and over. Say it as often as the source does."
    return (error if certain and not _ECHO.search(source) else warning)("repetition", message, loop.span())
