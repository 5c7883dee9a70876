"""The signs around a value, and characters that were encoded for no reason."""

import html
import re
from collections import Counter
from collections.abc import Iterator

from cotton.checks.case import Case, quote, warning
from cotton.checks.findings import Finding
from cotton.markup.line import MASK, MarkedText

_PERCENTAGE = re.compile(rf"[%％](?:(?<=[\d{MASK}].)|(?<=[\d{MASK}][ \u00a0\u202f].))")
# A locale may spell it out, or count in tenths as Chinese and Japanese do.
_PERCENT = re.compile(
    "[%％٪﹪割成折]|p[eo]u?r[ -]?[cç]i?ent|pro[sczt]+ent|százalék|yüzde|persen|phần trăm|процент|відсот|"
    "パーセント|百分|퍼센트|بالم|في الم",
    re.IGNORECASE,
)
_PLUS, _MINUS = "+＋", r"\-−–‐‑－"
# The dash of a range, a name or a list is no sign.
_SIGNED = re.compile(
    rf"([{_MINUS}{_PLUS}])(?<![A-Za-z0-9%)\]{MASK}{_MINUS}].)(?<!\d .)(\d++|{MASK}++)",
)
_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#\d{1,7}|#x[0-9A-Fa-f]{1,6});")


def percent(case: Case) -> Iterator[Finding]:
    source = case.source
    if "%" not in source.text and "％" not in source.text:
        return
    if any(token.family == "date" for token in source.tokens):
        return
    written = [match.span() for match in _PERCENTAGE.finditer(source.prose)] + _escaped_percents(source)
    if written and not (_PERCENT.search(case.translation.prose) or _escaped_percents(case.translation)):
        yield warning("numbers", "The percent sign is missing. Keep it with its value.", written[0], "source")


def _escaped_percents(line: MarkedText) -> list[tuple[int, int]]:
    return [(token.start, token.end) for token in line.tokens if (token.kind, token.name) == ("escape", "%")]


def plus_and_minus(case: Case) -> Iterator[Finding]:
    signed = [match for match in _SIGNED.finditer(case.source.prose) if _is_value(case.source, match)]
    wanted = Counter((match[1] in _PLUS, _value(case.source, match)) for match in signed)
    for match in signed:
        is_plus, value = match[1] in _PLUS, _value(case.source, match)
        # A translation may space the sign, or put it after the value as right-to-left ones do.
        sign, text = f"[{_PLUS if is_plus else _MINUS}]", re.escape(value)
        kept = re.findall(rf"{sign}\s?{text}(?!\d)|(?<!\d){text}%?{sign}", case.translation.text)
        if value in case.translation.text and len(kept) < wanted[is_plus, value]:
            message = f"The source has {quote(case.source.text, match.span())}. Keep its sign."
            yield warning("numbers", message, match.span(), "source")


def _is_value(line: MarkedText, match: re.Match[str]) -> bool:
    return match[2][0] != MASK or any(
        token.start == match.start(2) and token.kind == "placeholder" for token in line.tokens
    )


def _value(line: MarkedText, match: re.Match[str]) -> str:
    ends = (token.end for token in line.tokens if token.start == match.start(2))
    return line.text[match.start(2) : next(ends, match.end())]


def entities(case: Case) -> Iterator[Finding]:
    """A game that reads no HTML shows `&apos;` as it is. A profile that reads entities masks them."""
    if "&" in case.translation.prose and not _ENTITY.search(case.source.text):
        for match in _ENTITY.finditer(case.translation.prose):
            if (character := html.unescape(match[0])) != match[0]:
                message = f"{quote(match[0])} would be shown as it is. Write {quote(character)}."
                yield warning("escapes", message, match.span())
