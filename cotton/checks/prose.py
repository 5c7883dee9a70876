"""What the words themselves give away."""

import re
import unicodedata
from collections.abc import Iterator

from cotton.checks.case import Case, error, quote, warning
from cotton.checks.findings import Finding

_TRANSLATION = (
    "translat|übersetz|tradu[ciktz]|tłumacz|перев[оеі]д|переклад|vertal|översätt|překlad|çeviri|"
    "翻訳|翻译|翻譯|译文|譯文|번역|ترجم"
)
_MENTION = re.compile(_TRANSLATION)
_INTRODUCTIONS = (
    "here(?:'s|’s| is| are)|below is|the following is|hier ist|voici|aquí (?:está|tienes)|esta es|ecco|"
    "aqui está|oto|вот|ось|hier is|以下[はが是为為]|这是|這是|다음은"
)
_CHATTER = re.compile(
    rf"^\W{{0,3}}(?:\w{{1,12}}(?: \w{{1,8}})?[,.!] )?(?:{_INTRODUCTIONS})"
    rf"[^\n.!?]{{0,40}}?(?:{_TRANSLATION})\w*"
    rf"|\b(?:I (?:cannot|can['’]t|am unable to|won['’]t)|I['’]m unable to) [\w ]{{0,30}}translat\w*"
    rf"|[(\[\n] ?(?:translator['’]s note|(?:note|tn):[^\n]{{0,80}}?translat\w*)"
    rf"|(?:let me know|I hope this)[^\n]{{0,60}}?translat\w*",
    re.IGNORECASE,
)
_LABEL = re.compile(
    rf"\W{{0,3}}(?:\w{{1,12}} ){{0,2}}(?:{_TRANSLATION})\w*(?: [\w()-]{{1,12}}){{0,3}}\** ?[:：](?=\s*+\S)",
    re.IGNORECASE,
)
_COLON = re.compile("[:：]")
# A character may well say these, but not in English in the middle of another language.
_ENGLISH_CHATTER = re.compile(
    r"As an AI\b|Sure[,!.] [Hh]ere|Certainly[,!.] [Hh]ere|Of course[,!.] [Hh]ere|Let me know if you|"
    r"Here(?: is|['’]s) [\w ]{0,30}(?:translation|in [A-Z]\w++:)|I hope this helps|"
    r"I(?:['’]m| am) sorry, but I can|I can(?:not|['’]t) (?:help|assist) with|\nNote: |[(\n]Literally\b"
)
_WRAPPER = re.compile(r'```|^\s*\{\s*"(?:translation|lines)"\s*:')
# "- Hello" and "+5 HP" are prose; a function call, a cell, a sum or a DDE link is not.
_FORMULA = re.compile(
    r"\s*+[=+@-][\d\s.+*/(-]*+(?:[A-Z][A-Z0-9._]++\(|(?i:sum|hyperlink|if|concat|import\w++|webservice)\(|\w++\|[^!]*+!\w"
    r"|\$?[A-Z]\$?\d++\s*+(?:[+*/&:-]|$))|\s*+[+-]\d++[+*]\d++\s*+$"
)
_NUMBER = re.compile(r"\d++(?:[.,'\u00a0\u202f\u2009٫٬]\d++| \d{3}(?!\d))*+")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_WORD = re.compile(r"[^\W\d_]{2}")


def chatter(case: Case) -> Iterator[Finding]:
    """One finding for each remark, so that a waived one hides no other."""
    reported: set[int] = set()
    for match in _remarks(case):
        if reported.isdisjoint(places := range(*match.span())):
            reported.update(places)
            message = f"{quote(match[0])} is a remark, not part of the line. Give the translation alone."
            yield error("chatter", message, match.span())


def _remarks(case: Case) -> Iterator[re.Match[str]]:
    source, translation = case.source.text, case.translation.text
    # A fence and its closing one are a single fault.
    yield from _new(_WRAPPER, case)[:1]
    if _MENTION.search(translation.lower()) and not _MENTION.search(source.lower()):
        yield from _CHATTER.finditer(translation)
        # `Localization: Ann` may become `Übersetzung: Ann`.
        adds_colon = len(_COLON.findall(translation)) > len(_COLON.findall(source))
        if adds_colon and (label := _LABEL.match(translation)):
            yield label
    if not case.subject.locale.startswith("en"):
        yield from _new(_ENGLISH_CHATTER, case)


def _new(pattern: re.Pattern[str], case: Case) -> list[re.Match[str]]:
    matches = list(pattern.finditer(case.translation.text))
    return matches if matches and not pattern.search(case.source.text) else []


def formula(case: Case) -> Iterator[Finding]:
    source, translation = case.source.text, case.translation.text
    starts = translation.lstrip().startswith("=") and not source.lstrip().startswith("=")
    if starts or (_FORMULA.match(translation) and not _FORMULA.match(source)):
        message = f"A spreadsheet would run {quote(translation)} as a formula. Start the line another way."
        yield error("formula", message, case.whole)


def is_copy(case: Case) -> bool:
    """The same letters, whatever became of case, spacing and punctuation."""
    source, translation = case.source.prose, case.translation.prose
    first = _WORD.search(translation)
    if first and first[0].lower() not in source.lower():
        return False
    return _NOT_LETTERS.sub("", source).lower() == _NOT_LETTERS.sub("", translation).lower()


def copied(case: Case) -> Iterator[Finding]:
    subject = case.subject
    if subject.locale.split("-")[0] == subject.source_locale.split("-")[0] or not is_copy(case):
        return
    rest = case.source.prose
    for term in subject.terms:
        for word in (term.term, *term.variants) if term.kind == "keep" else term.translations:
            rest = rest.replace(word, "")
    if _WORD.search(rest) and (len(rest.strip()) > 3 or not rest.isascii()):
        yield warning("copied", "The text is the source's. Translate it, unless it is a name.", case.whole)


def numbers(case: Case) -> Iterator[Finding]:
    """Separators and digits differ by locale, and a small number may become a word or come from one."""
    source = _numbers(case.source.prose)
    if not source:
        return
    translation = _numbers(case.translation.prose)
    added = [span for digits, span in translation.items() if digits not in source]
    instead = quote(case.translation.text, added[0]) if added else "none"
    for digits, span in source.items():
        if digits not in translation and (added or len(digits) > 1):
            message = f"The source has the number {quote(case.source.text, span)}, the translation {instead}."
            yield warning("numbers", f"{message} Keep the number.", span, "source")


def _numbers(text: str) -> dict[str, tuple[int, int]]:
    return {
        "".join(str(unicodedata.decimal(sign, "")) for sign in match[0]).lstrip("0") or "0": match.span()
        for match in _NUMBER.finditer(text)
    }
