"""A character addresses another as the cast sheet says, or else as in their other lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from cotton.checks.case import quote, warning
from cotton.checks.findings import Finding, Translated
from cotton.guidance.cast import Cast


class _Pronouns(NamedTuple):
    informal: str
    formal: str
    # Whether the formal one is also what any two people are called.
    is_plural: bool = False


# Where a capital says something: not at the start of a sentence or a quotation.
_INSIDE = r"(?<=[\w,;] )"
# Only words that can mean nothing else: French `ton` is also a tone, and Spanish `su` is also his.
_PRONOUNS = {
    "de": _Pronouns(r"(?i:du|dich|dir|dein(?:e[mnrs]?|s)?)", rf"{_INSIDE}(?:Sie|Ihnen|Ihre[mnrs]?)"),
    "fr": _Pronouns(r"(?i:tu|te|toi|ta|tes|t(?=['’]))", r"(?i:(?<!rendez-)vous|votre|vos|vôtres?)", True),
    "es": _Pronouns(r"(?i:tú|tus?|ti|te|contigo|tuy[oa]s?)", r"(?i:usted)"),
    "it": _Pronouns(r"(?i:tu|ti|tuo|tua|tuoi|tue)", rf"{_INSIDE}(?:Lei|Suo|Sua|Suoi|Sue)"),
    "nl": _Pronouns(r"(?i:jij|jou|jouw|je)", r"(?:u|U(?= \w)|[Uu]w)"),
    "ru": _Pronouns(
        r"(?i:ты|теб[яе]|тобой|тво(?:[йяёеию]|его|ей|ему|[её]м|их|ими?))",
        r"(?i:вы|ва[см]|вами|ваш(?:[аеиу]|его|ей|ему?|их|ими?)?)",
        True,
    ),
    "uk": _Pronouns(
        r"(?i:ти|теб[ея]|тобі|тобою|твій|тво(?:[яєїю]|го|єї|єму|їх|їми?))",
        r"(?i:ви|ва[см]|вами|ваш(?:[аеіу]|ого|ої|ому|ій|их|ими?)?)",
        True,
    ),
    "cs": _Pronouns(r"(?i:tě|tebe|tobě|tebou|tvůj|tvoje|jsi)", r"(?i:vy|vá[sm]|vámi|váš|vaš[ei])", True),
    "tr": _Pronouns(r"(?i:sen|seni|sana|senin|sende|senden)", r"(?i:siz|sizi|size|sizin|sizde|sizden)", True),
    "zh": _Pronouns("(?<!迷)[你妳](?![们們])", "您"),
}  # fmt: skip
_FORMS = ("informal", "formal")
_NAMED = re.compile(
    r"(?i)\b(?:(informal|casual|familiar|duzen|tutoie\w*|ty)|(formal|polite|siezen|vouvoie\w*))\b"
)
# At the start of a sentence `Sie` is also she, it or they. An English source settles it.
_OPENING_SIE = re.compile(r"\bSie(?= \w+(?:en|ind)\b)")
_YOU, _OTHERS = re.compile(r"(?i)\byou\b"), re.compile(r"(?i)\b(?:they|them|these|those|she|her|it)\b")
_HONORIFICS = "(お?(?:ばあ?|じい?|[兄姉])(?:さん|ちゃん)|さん|さま|様|ちゃん|くん|君|殿|先輩|先生)"
_HONOURED = re.compile(f"(.+?){_HONORIFICS}")


class _Use(NamedTuple):
    form: str
    word: str
    span: tuple[int, int]


@cache
def _pattern(locale: str) -> re.Pattern[str] | None:
    language = locale.partition("-")[0]
    if not (pronouns := _PRONOUNS.get(language)):
        return None
    either = f"(?P<informal>{pronouns.informal})|(?P<formal>{pronouns.formal})"
    # A word in markup, as in {du} or <u>, is none.
    return re.compile(either if language == "zh" else rf"(?<![\w{{<\[/$%\\])(?:{either})\b")


def _uses(line: Translated) -> dict[str, _Use]:
    """The first word of each form."""
    uses: dict[str, _Use] = {}
    for match in pattern.finditer(line.translation) if (pattern := _pattern(line.locale)) else ():
        form = match.lastgroup or ""
        uses.setdefault(form, _Use(form, match[0], match.span()))
    opening = not uses and line.locale.startswith("de") and _OPENING_SIE.search(line.translation)
    if opening and _YOU.search(line.source) and not _OTHERS.search(line.source):
        uses["formal"] = _Use("formal", opening[0], opening.span())
    return uses


@cache
def _form_of(address: str, locale: str) -> str | None:
    """What a cell of the cast sheet asks for, unless it names both forms or neither."""
    forms = {_FORMS[(match.lastindex or 1) - 1] for match in _NAMED.finditer(address)}
    # The filler puts the cell inside a sentence, where `Sie` has one meaning.
    spelled = address.replace("sie", "Sie").replace("lei", "Lei") if len(address) == 3 else address
    forms |= _uses(Translated("", "", f"a {spelled}", locale)).keys()
    return forms.pop() if len(forms) == 1 else None


def address_of(cast: Cast, speaker: str, listener: str, locale: str) -> str:
    """What the sheet says for a line. With no listener known, it must say the same for everyone."""
    rows = [row for row in cast.used_by(speaker, listener, locale) if row.address]
    if listener:
        rows = [row for row in rows if row.listener] or rows
    elif all(row.listener for row in rows):
        return ""
    return rows[0].address if len({row.address for row in rows}) == 1 else ""


def against_cast(lines: Mapping[int, Translated]) -> Iterator[tuple[int, Finding]]:
    for index, line in lines.items():
        if line.address and (use := _contradiction(line)):
            whom = quote(line.listener) if line.listener else "others"
            message = (
                f"The cast sheet has {quote(line.speaker)} address {whom} with {quote(line.address)}, "
                f"and the text has {quote(use.word)}. Follow the sheet, unless someone else is meant."
            )
            yield index, warning("address", message, use.span)


def _contradiction(line: Translated) -> _Use | None:
    if wanted := _form_of(line.address, line.locale):
        return next((use for form, use in _uses(line).items() if form != wanted), None)
    if line.locale.startswith("ja") and (named := _HONOURED.fullmatch(line.address)):
        for match in re.finditer(re.escape(named[1]) + _HONORIFICS, line.translation):
            if match[1].replace("さま", "様") != named[2].replace("さま", "様"):
                return _Use("", match[0], match.span())
    return None


def against_other_lines(lines: Mapping[int, Translated]) -> Iterator[tuple[int, Finding]]:
    talks: dict[tuple[str, str, str], list[tuple[int, _Use]]] = defaultdict(list)
    for index, line in lines.items():
        if line.speaker and not _form_of(line.address, line.locale):
            talk = line.speaker.casefold(), line.listener.casefold(), "" if line.listener else line.scene
            talks[talk] += [(index, use) for use in _uses(line).values()]
    for uses in talks.values():
        counts = Counter(use.form for _, use in uses).most_common()
        if len(counts) < 2:
            continue
        (usual, most), (odd, fewest) = counts
        first, model = next((lines[index], use) for index, use in uses if use.form == usual)
        # With no listener named, the odd line may be said to someone else, or to several.
        plural = odd == "formal" and _PRONOUNS[first.locale.partition("-")[0]].is_plural
        if not first.listener and (plural or most < 4 * fewest):
            continue
        whom = f"to {quote(first.listener)}" if first.listener else "in this scene"
        for index, use in uses:
            if use.form == odd:
                message = (
                    f"{quote(use.word)} is {odd}, but {quote(first.speaker)} is {usual} {whom}, as with "
                    f"{quote(model.word)} in {quote(first.key)}. Use one form, unless the change is meant."
                )
                yield index, warning("address", message, use.span)
