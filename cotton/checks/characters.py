"""Characters that do not belong: of another Chinese, left from the source, garbled, or invisible."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import regex

from cotton.checks.case import Case, error, quote, warning
from cotton.checks.findings import Finding
from cotton.locales import is_rtl, language_name, scripts

_HAN = re.compile("[\u4e00-\u9fff]")
# Big5 lacks these, but Hong Kong or Taiwan writes them.
_ALSO_TRADITIONAL = "着裏綫衞嘅咗喺啲嘢哋嚟噼咔嘞吔叁腈酶肽"
_FOREIGN_HAN = {"Hant": "Simplified Chinese", "Jpan": "Simplified Chinese", "Hans": "Traditional Chinese"}
# A face such as (ノ°Д°)ノ or ¯\_(ツ)_/¯ has kana, but never beside a letter.
_LETTER = re.compile(r"[^\W\d_]")

# How a character's first two bytes look when UTF-8 is read in a Windows, Mac or DOS code page.
_MAYBE_GARBLED = re.compile(
    "[Â-ôĂĹĐŃРСв][\x80-\xbfŒœŠšŸŽžƒˆ˜\u2013-\u2122Ђ-Џђ-џҐґ]|[ĂĹÄĐ√├╨╤][^\x00-\x7f]|‚Ä|Ã "
)
# These are UTF-8 by chance, as in “IRMÃ”.
_CAPITAL_BEFORE_A_SIGN = re.compile("(?<=[A-Z]{2})[À-Þ][”“’‘…»«—–\xa0®™](?![A-Za-z])")
# What commas, particles and U+FFFD most often become when UTF-8 is read as Shift JIS or GBK.
_GARBLED_HAN = re.compile("(?:[縺繧繝].{1,2}?){3,}|锟斤拷|銆[傘侊]|锛[屼屾岃岄]")

_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u2028-\u202e\u2060-\u2069\u3164\ufeff\uffa0"
    "\U000e0000-\U000e007f]"
)
_JOINERS, _DIRECTIONS = "\u200c\u200d", "\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
_NEVER_JOINED = ("Latn", "Cyrl", "Grek", "Hani", "Hang")
_UNSPACED = ("Hani", "Thai", "Khmr", "Laoo", "Mymr", "Tibt")
_EMOJI = regex.compile(r"\p{Extended_Pictographic}")


def _without_terms(case: Case) -> str:
    """The glossary's spelling is right, whatever its characters."""
    text = case.translation.prose
    for term in case.subject.terms:
        if term.kind != "forbidden":
            for word in (term.term, *term.variants) if term.kind == "keep" else term.translations:
                text = text.replace(word, " " * len(word))
    return text


@cache
def _han_of(codec: str) -> frozenset[str]:
    every = "".join(map(chr, range(0x4E00, 0xA000)))
    return frozenset(every.encode(codec, "ignore").decode(codec))


@cache
def _writing(locale: str) -> str:
    codes = scripts(locale)
    return "Jpan" if "Hira" in codes else "Hant" if "Bopo" in codes else "Hans" if codes == ("Hani",) else ""


@cache
def _foreign_han(writing: str) -> frozenset[str]:
    """Each region's old character set says which forms it writes."""
    simplified, traditional, japanese = map(_han_of, ("gb2312", "cp950", "cp932"))
    if writing == "Hant":
        return simplified - traditional - set(_ALSO_TRADITIONAL)
    if writing == "Jpan":
        return simplified - traditional - japanese
    # Big5's second level has rare characters, which are written alike everywhere.
    return frozenset(han for han in traditional - simplified if han.encode("cp950") < b"\xc6\x80")


def han_forms(case: Case) -> Iterator[Finding]:
    locale = case.subject.locale
    if not (writing := _writing(locale)) or _foreign_han(writing).isdisjoint(case.translation.prose):
        return
    text = _without_terms(case)
    found = [match for match in _HAN.finditer(text) if match[0] in _foreign_han(writing)]
    forms = "".join(dict.fromkeys(match[0] for match in found))
    # Simplified text borrows a rare character now and then.
    if len(forms) > (writing == "Hans"):
        message = f"{quote(forms)} is {_FOREIGN_HAN[writing]}. Use the forms of {language_name(locale)}."
        yield warning("han_forms", message, (found[0].start(), found[-1].end()))


@cache
def _source_only(source_locale: str, locale: str) -> regex.Pattern[str] | None:
    """Runs of the scripts that only the source is written in. Names stay in Latin letters everywhere."""
    codes = {*scripts(source_locale), *(("Hira", "Kana") if "Hani" in scripts(locale) else ())}
    codes -= {"Latn", *scripts(locale)}
    own = "".join(rf"\p{{Script={code}}}" for code in sorted(codes))
    return regex.compile(f"[{own}][{own}ー]*") if own else None


def left_behind(case: Case) -> Iterator[Finding]:
    subject = case.subject
    pattern = _source_only(subject.source_locale, subject.locale)
    if not pattern or case.translation.prose.isascii() or not pattern.search(case.translation.prose):
        return
    text = _without_terms(case)
    rest = pattern.sub("", text)
    # A line that is all in the source's script is reported by `copied` or `script`.
    if not _LETTER.search(rest) or text == case.source.prose:
        return
    for match in pattern.finditer(text):
        start, end = match.span()
        if len(match[0]) > 1:
            # `script` reports a word that is not in the source, and one of another script may be quoted.
            left = match[0] in case.source.text and bool(_source_only(subject.source_locale, "en"))
        else:
            left = bool(_LETTER.search(text[max(start - 1, 0) : start] + text[end : end + 1]))
        if left:
            name = language_name(subject.locale)
            yield warning("left_behind", f"{quote(match[0])} is not {name}. Translate it.", match.span())
            return


def mojibake(case: Case) -> Iterator[Finding]:
    text, source = case.translation.text, case.source.text
    if text.isascii():
        return
    advice = "Restore the text, and save its file as UTF-8."
    if meant := _repaired(text):
        # A line may be about garbled text, or copy the source's.
        if not _repaired(source):
            message = f"The text was read in the wrong encoding, and should be {quote(meant)}. {advice}"
            yield error("mojibake", message, case.whole)
    elif (match := _GARBLED_HAN.search(text)) and match[0] not in source:
        yield warning("mojibake", f"{quote(match[0])} comes of a wrong encoding. {advice}", match.span())


def _repaired(text: str) -> str | None:
    if not (_MAYBE_GARBLED.search(text) and _MAYBE_GARBLED.search(_CAPITAL_BEFORE_A_SIGN.sub("", text))):
        return None
    # It is slow to import, and most files never need it.
    from ftfy import fix_encoding

    # Lone C1 controls are a fault of `escapes`.
    meant = fix_encoding(text, fix_c1_controls=False)
    return meant if len(meant) < len(text) else None


def invisible(case: Case) -> Iterator[Finding]:
    text = case.translation.text
    if text.isascii():
        return
    reported = set()
    for match in _INVISIBLE.finditer(text):
        sign = match[0]
        if sign in reported or sign in case.source.text or _is_needed(match, case.subject.locale):
            continue
        reported.add(sign)
        name = f"U+{ord(sign):04X}"
        with suppress(ValueError):
            name += f" ({unicodedata.name(sign).lower()})"
        message = f"The text has an invisible {name}, which a game may draw as a box. Remove it."
        yield warning("invisible", message, match.span())


def _is_needed(match: re.Match[str], locale: str) -> bool:
    sign, script = match[0], scripts(locale)[0]
    if (sign == "\u200d" or sign >= "\U000e0020") and _EMOJI.search(
        match.string, max(match.start() - 7, 0), match.start()
    ):
        return True
    if sign in _JOINERS:
        return script not in _NEVER_JOINED
    if sign in _DIRECTIONS:
        return is_rtl(locale)
    if sign == "\u200b":
        # Without spaces, one of these says where a row may break. Two are a translation tool's litter.
        return script in _UNSPACED and not match.string.startswith(sign, match.end())
    return sign == "\u180e" and script == "Mong"
