"""The game's font can draw the line, and it fits its box when drawn."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from cotton.checks.case import Case, error, quote, warning
from cotton.checks.findings import Finding
from cotton.errors import InputError
from cotton.fonts.box import Box
from cotton.fonts.shown import characters
from cotton.fonts.wrapping import Row, wrap

# Stands for a placeholder's value: a short name or a long number.
_TYPICAL_VALUE = "000000"
_PLAINER = {
    **dict.fromkeys("‘’‚‹›ʼ", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‐‑–—―−", "-"),
}


class _Overflow(NamedTuple):
    too_wide: bool
    fault: str
    remedy: str


def glyphs(case: Case) -> Iterator[Finding]:
    box = case.subject.box
    if not (box and box.fonts):
        return
    names = ", ".join(PurePosixPath(font.name).name for font in box.fonts)
    seen: set[str] = set()
    for character, place in characters(case.translation):
        if character not in seen and box.lacks(character):
            spelled = f"U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()
            fault = f"The font ({names}) has no {quote(character)} ({spelled})."
            yield error("missing_glyph", f"{fault} {_way_round(character, box)}", place)
        seen.add(character)


def _way_round(character: str, box: Box) -> str:
    if unicodedata.category(character) == "Mn" and "COMBINING" in unicodedata.name(character, ""):
        return "Write the letter and its accent as one character, or reword the text."
    # A letter without its accent would be a misspelling.
    plainer = "" if character.isalpha() else unicodedata.normalize("NFKC", character)
    plainer = _PLAINER.get(character, plainer)
    if plainer and not any(map(box.lacks, plainer)):
        return f"Write {'a plain space' if plainer == ' ' else quote(plainer)} instead."
    return "Reword the text without it, and misspell nothing."


def fit(case: Case) -> Iterator[Finding]:
    box = case.subject.box
    if not (box and box.max_width):
        return
    if box.unmeasurable:
        raise InputError(box.unmeasurable, f"Set it for {case.subject.locale}.")
    text = case.translation.text
    if found := _overflow(wrap(text, box, case.profile), box.max_width, box.max_lines):
        said = f"{found.fault[0].upper()}{found.fault[1:]}. {found.remedy}", case.whole
        yield error("max_width", *said) if found.too_wide else error("max_lines", *said)
    elif any(token.kind == "placeholder" for token in case.translation.tokens):
        filled = wrap(text, box, case.profile, _TYPICAL_VALUE)
        if found := _overflow(filled, box.max_width, box.max_lines):
            supposing = f"With {len(_TYPICAL_VALUE)} characters for each placeholder"
            said = f"{supposing}, {found.fault}. Leave more room.", case.whole
            yield warning("max_width", *said) if found.too_wide else warning("max_lines", *said)


def _overflow(rows: Sequence[Row], max_width: int, max_lines: int | None) -> _Overflow | None:
    widest = max(rows, key=lambda row: row.width)
    if widest.width > max_width:
        fault = f"{quote(widest.text)} is {math.ceil(widest.width)} px wide and the limit is {max_width} px"
        cut = _about(math.ceil(len(widest.text) * (1 - max_width / widest.width)))
        if (max_lines or 1) > 1:
            return _Overflow(True, fault, f"It cannot wrap, so split it or shorten it by {cut}.")
        return _Overflow(True, fault, f"Cut {cut}.")
    if max_lines and len(rows) > max_lines:
        fault = f"the text wraps to {len(rows)} lines of {max_width} px and the limit is {max_lines}"
        spilled = [row.text for row in rows[max_lines:] if row.text]
        if not spilled:
            return _Overflow(False, fault, "Remove the line breaks at its end.")
        excerpt = quote(spilled[0] + ("…" if spilled[1:] else ""))
        return _Overflow(False, fault, f"{excerpt} does not fit. Cut {_about(sum(map(len, spilled)))}.")
    return None


def _about(count: int) -> str:
    return f"about {count} character{'' if count == 1 else 's'}"
