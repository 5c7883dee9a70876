"""Finds what looks like markup in the text that a profile leaves as prose."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cotton.markup.variables import DIRECTIONS

# `sure` is hardly ever prose, `likely` sometimes is, and `unsure` usually is.
Grade = Literal["sure", "likely", "unsure"]


class Frame(NamedTuple):
    """What the tokens of one shape share, such as `$(` and `)`."""

    form: Literal["enclosed", "call", "letter", "word", "bare"]
    opening: str = ""
    closing: str = ""


class Sighting(NamedTuple):
    frame: Frame
    body: str
    grade: Grade
    # Whether a letter follows directly, as in `&aReeds`.
    glued: bool = False

    @property
    def token(self) -> str:
        return self.frame.opening + self.body + self.frame.closing


_ALNUM = "A-Za-z0-9"
_NAME = rf"[{_ALNUM}_](?:[{_ALNUM}_.:|-]{{0,40}}[{_ALNUM}_])?"
_INSIDE = r"[^<>\[\]{}()\n]{0,80}+"
_CANDIDATE = re.compile(
    # $(item)  \c[2]  @icon{gem}
    rf"(?P<call>(?:[$#@&^\\]|(?<![0-9])%)[A-Za-z]{{0,12}}+(?:\({_INSIDE}\)|\[{_INSIDE}\]|\{{{_INSIDE}\}}|<{_INSIDE}>))"
    # <rudeword>  [[key]]
    rf"|(?P<brackets><<{_INSIDE}>>|\[\[{_INSIDE}\]\]|\(\({_INSIDE}\)\)|<{_INSIDE}>|\[{_INSIDE}\]|\{{{_INSIDE}\}})"
    # !D!  #NAME#  ~r~
    rf"|(?P<fenced>(?P<fence>[#@~^£¤§$%]{{1,3}}+|(?<![{_ALNUM}!?])[!|&=:*+]{{1,2}}+|(?<!\w)__){_NAME}(?P=fence))"
    # &#ff8800  |cffff8800
    r"|(?P<colour>(?:[&^]#|\|c[0-9A-Fa-f]{2})[0-9A-Fa-f]{6})"
    # &a  #yGuard  %v  ^1
    rf"|(?P<letter>(?:[&#^@|\\]|(?<![0-9])%)[a-z](?![a-z0-9_])|[&^][0-9](?![0-9])"
    rf"|(?<![{_ALNUM}])[%@\\][A-Z](?![{_ALNUM}_])|(?<![{_ALNUM}])[@\\][0-9](?![0-9]))"
    # /home  @player
    rf"|(?P<word>(?<![{_ALNUM}À-ӿ_/:.!?%)\]>\ufffc])[/@#%&!:\\£¤][A-Za-z][{_ALNUM}_]{{1,40}}+)"
    # PLAYER_NAME, and NL between two sentences
    rf"|(?P<bare>(?<![{_ALNUM}_])[A-Z]{{2,20}}+(?:_[A-Z0-9]{{1,20}}+){{1,5}}+(?![{_ALNUM}_])"
    r"|(?<=[.!?。] )[A-Z]{2,7}+(?= [A-Z][a-z]))"
)
# Most lines have none of this, which is much quicker to find out.
_HINT = re.compile(r"[<\[{#$@%&^~£¤§\\|_]|[!=:*+/(][A-Za-z0-9(]|[.!?。] [A-Z]{2}")
_BRACKETS = re.compile(r"([^<\[{(]*+[<\[{(]++)(.*?)([>\]})]++)")
_CODE = re.compile(
    r"[!-~]*(?:[a-z][A-Z]|[A-Za-z0-9][_=|:][\w#\"'-]|[A-Za-z][0-9]|[a-z]{2}\.[A-Za-z])[!-~]*|[/?#$@][A-Za-z][!-~]*"
    r"|[a-z]++(?: [\w$]++=[!-~]++)++",
    re.ASCII,
)
_DIRECTION = re.compile(DIRECTIONS)
_AFTER_WORD = re.compile(r"[\w,] ?$")
_BEFORE_WORD = re.compile(r"(?: [a-z]|['’]s\b|[^\W\x00-\u2fff])")
# Writers put prose between these too: [sighs], <empty>, ~la~, *cough*.
_PROSE_FRAMES = ("<", "[", "<<", "[[", "~", "~~", ":", "::")
_EMPHASIS = ("*", "**", "__", "+", "++", "((", "=", "==", "!!")


def may_have_markup(text: str) -> bool:
    return bool(_HINT.search(text) and _CANDIDATE.search(text))


def sightings(prose: str) -> Iterator[Sighting]:
    for match in _CANDIDATE.finditer(prose):
        if sighting := _read(match):
            yield sighting


def _read(match: re.Match[str]) -> Sighting | None:
    token, kind = match[0], match.lastgroup
    if kind == "colour":
        opening = token[:2]
        return Sighting(Frame("enclosed", opening), token[2:], "sure")
    if kind == "letter":
        glued = match.string[match.end() : match.end() + 1].isalnum()
        return Sighting(
            Frame("letter", token[0]), token[1], "sure" if token[1].isalpha() else "likely", glued
        )
    if kind == "bare":
        return None if token == match.string.strip() else Sighting(Frame("bare"), token, "likely")
    if kind == "word":
        return Sighting(Frame("word", token[0]), token[1:], _word_grade(token[0], token[1:]))
    if kind == "fenced":
        opening = closing = match["fence"]
        body = token[len(opening) : -len(closing)]
    else:
        parts = _BRACKETS.fullmatch(token)
        assert parts
        opening, body, closing = parts.groups()
    if not body.isascii() or (not body and kind != "call"):
        return None
    if kind == "call" and len(opening) > 2:
        # @icon(gem) and @key(jump) are of one kind.
        return Sighting(Frame("call", token[0], closing), token[1:-1], _call_grade(body))
    grade = _call_grade(body) if kind == "call" else _enclosed_grade(opening, body, match)
    return Sighting(Frame("enclosed", opening, closing), body, grade)


def _call_grade(body: str) -> Grade:
    return "unsure" if " " in body and not _CODE.search(body) else "sure"


def _word_grade(sign: str, word: str) -> Grade:
    if _CODE.fullmatch(word) or sign in "\\£¤":
        return "sure"
    # &Load has a mnemonic, and %Orla starts a narration.
    return "unsure" if sign == "&" or word.istitle() else "likely"


def _enclosed_grade(opening: str, body: str, match: re.Match[str]) -> Grade:
    is_code = bool(_CODE.fullmatch(body))
    if opening in _EMPHASIS:
        return "likely" if is_code else "unsure"
    if is_code:
        return "sure"
    if not body.isalnum() or _DIRECTION.fullmatch(body):
        return "unsure"
    if opening not in _PROSE_FRAMES:
        return "sure" if body.isupper() else "likely"
    if match[0] == match.string.strip() or (body.istitle() and len(body) > 1):
        return "unsure"
    # A label or a stage direction stands before its sentence, and a variable inside it.
    before = match.string[max(0, match.start() - 2) : match.start()]
    inside = _AFTER_WORD.search(before) or _BEFORE_WORD.match(match.string, match.end())
    return "likely" if inside or (opening != "[" and body.islower()) else "unsure"
