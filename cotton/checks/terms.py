"""The glossary's rules. Words inflect, so only a plain breach is an error; the judge weighs the rest."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from cotton.checks.case import Case, error, quote, warning
from cotton.checks.findings import Finding
from cotton.guidance.glossary.words import LETTER, UNIT, fold, is_unspaced, stem
from cotton.guidance.terms import Term

_LETTER = re.compile(LETTER)
_ENDING = re.compile(f"{LETTER}*")
_KATAKANA = re.compile("[ァ-ー]{2}")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")


@lru_cache(maxsize=4096)
def _pattern(word: str) -> re.Pattern[str]:
    spelt = r"\s+".join(map(re.escape, word.split()))
    return re.compile(re.sub("['’]", "['’]", spelt) or "(?!)", re.IGNORECASE)


def occurrences(word: str, text: str) -> Iterator[tuple[int, int]]:
    """Where a word of the text starts with `word`, in any letter case."""
    for match in _pattern(word).finditer(text):
        start = match.start()
        if not (start and _LETTER.match(text, start - 1) and _LETTER.match(text, start)):
            yield match.span()


def _ending(text: str, end: int) -> str:
    """The rest of the word, after a match that ends here."""
    rest = _ENDING.match(text, end) if _LETTER.match(text, end - 1) else None
    return rest[0] if rest else ""


def keep(case: Case) -> Iterator[Finding]:
    for term in case.subject.terms:
        if term.kind != "keep":
            continue
        spellings = (term.term, *term.variants)
        uses = [span for word in spellings for span in _as_name(word, case.source.prose)]
        use = next((span for span in uses if _ending(case.source.prose, span[1]) in ("", "s")), None)
        if use and not any(any(_as_name(word, case.translation.text, inside=True)) for word in spellings):
            # Another sense of the word, or a longer term around it, may rightly be translated.
            rivals = [
                other for other in case.subject.terms if other.kind == "required" and other.translations
            ]
            doubtful = any(other.term == term.term for other in rivals)
            message = f"{quote(term.term)} must stay as it is. Copy it, in the same letters."
            yield (warning if doubtful else error)("keep_term", message, use, "source")


def _as_name(word: str, text: str, *, inside: bool = False) -> Iterator[tuple[int, int]]:
    """The name `Will` is not the verb `will`, but may be shouted."""
    spans = (match.span() for match in _pattern(word).finditer(text)) if inside else occurrences(word, text)
    capitals = [letter for letter in word if letter.isupper()]
    for start, end in spans:
        written = text[start:end]
        if (
            not capitals
            or written.isupper()
            or [letter for letter in written if letter.isupper()] == capitals
        ):
            yield start, end


def forbidden(case: Case) -> Iterator[Finding]:
    text = case.translation.prose
    for term in case.subject.terms:
        if term.kind != "forbidden":
            continue
        allowed = _approved_spans(case, text)
        wanted = [
            w
            for rule in case.subject.terms
            if rule.kind == "required" and rule.term == term.term
            for w in rule.translations
        ]
        advice = f"Use {quote(wanted[0])}." if wanted else "Use another word."
        for word in term.translations:
            for start, end in occurrences(word, text):
                ending = _ending(text, end)
                if len(ending) > 2 or {start, end - 1} <= allowed:
                    continue
                joined = any(_KATAKANA.match(text, at) for at in (start - 1, end - 1) if at >= 0)
                message = f"The glossary forbids {quote(word)}. {advice}"
                yield (warning if ending or joined else error)(
                    "forbidden_term", message, (start, end + len(ending))
                )


def _approved_spans(case: Case, text: str) -> set[int]:
    """The places of the glossary's own words, since a banned word may be part of one."""
    words = (
        word
        for rule in case.subject.terms
        if rule.kind != "forbidden"
        for word in ((rule.term,) if rule.kind == "keep" else rule.translations)
    )
    return {at for word in words for span in occurrences(word, text) for at in range(*span)}


def required(case: Case) -> Iterator[Finding]:
    senses: dict[str, list[Term]] = {}
    for term in case.subject.terms:
        if term.kind == "required" and term.translations:
            senses.setdefault(term.term, []).append(term)
    if not senses:
        return
    text = _plain(case.translation.prose)
    for headword, rules in senses.items():
        words = [word for rule in rules for word in rule.translations]
        if not any(has_form(word, text) for word in words) and (use := _use(rules[0], case.source.prose)):
            wanted = " or ".join(map(quote, words))
            message = f"The glossary gives {wanted} for {quote(headword)}. Use it, inflected as needed."
            yield warning("required_term", message, use, "source")


def _use(term: Term, prose: str) -> tuple[int, int] | None:
    """Where the source has the term, unless that is only inside markup."""
    units = list(UNIT.finditer(prose))
    stems = [stem(unit[0]) for unit in units]
    for spelling in (term.term, *term.variants):
        wanted = [stem(unit) for unit in UNIT.findall(spelling)]
        for first, found in enumerate(stems):
            if wanted and found == wanted[0] and stems[first : first + len(wanted)] == wanted:
                return units[first].start(), units[first + len(wanted) - 1].end()
    return None


def _plain(text: str) -> str:
    """Inflection changes accents too: Stadt, Städte; wóz, wozu."""
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", fold(text))))


def has_form(word: str, plain_text: str) -> bool:
    """Whether each part of `word` is there in some form: with another ending, or inside a compound."""
    return all(root in plain_text for root in _roots(word))


@lru_cache(maxsize=4096)
def _roots(word: str) -> tuple[str, ...]:
    parts = re.split(r"[\s'・·-]+", _plain(re.sub(r"\([^()]*\)", "", word)))
    # Articles and prepositions change or merge with their neighbours.
    parts = [part for part in parts if len(part) > 3 or is_unspaced(part)] or parts
    return tuple(_root(part) for part in parts)


def _root(part: str) -> str:
    if is_unspaced(part):
        return re.sub("(?<=.)(?:する|하다|[うくぐすつぬぶむるい다的])$", "", part)
    return part[: max(3, len(part) - (3 if len(part) > 7 else 2))]
