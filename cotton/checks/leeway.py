"""Differences in markup that a correct translation may have. Each is a warning where it would be an error."""

import re
from collections.abc import Collection

from cotton.checks.case import Case
from cotton.markup import Token
from cotton.markup.tags import STYLES, tag_name
from cotton.markup.variables import HEADING

_BRACKETED_WORD = re.compile(r"<[^\W\d][\w -]{0,40}>|\[[^\W\d][\w -]{0,40}\]")
_USAGE = re.compile(r"(?<![\w<\[/])/[a-z][\w-]{0,40}(?: [\w-]{1,40}){0,3} [<\[]")
_GETTER = re.compile(r"\[([$\w.]+)\.[A-Z_]{0,4}Get\w+\]")
_ADDRESS = re.compile(r"https?://")


def excuse(case: Case, token: Token, others: Collection[Token]) -> str:
    """Why a lost or added token may be right, if it may. `others` were added or lost in its place."""
    if _is_heading(case, token):
        return "If the $ only marks a heading, this is right."
    if _is_translated_word(case, token):
        return "If the word in brackets is text for the player, this is right."
    if _ADDRESS.search(token.name) and _neutral(case, token) in {_neutral(case, one) for one in others}:
        return "If that page exists in this language, this is right."
    if (scope := _scope(token)) and scope in map(_scope, others):
        return "If the game defines that function for this language, this is right."
    if token.family == "portrait" and any(one.family == "portrait" for one in others):
        return "If the other portrait suits this wording, this is right."
    return ""


def is_harmless(case: Case, added: Token) -> bool:
    """More styling cannot break a line that is styled already. That it nests is checked elsewhere."""
    if added.kind != "open":
        return added.family == "portrait"
    if only_stops_wrapping(case, added):
        return True
    styled = any(token.kind == "open" and token.family == added.family for token in case.source_tokens)
    closed = any(
        token.kind == "close" and token.name == tag_name(added.name) for token in case.translation.tokens
    )
    return (styled or "restyle" in case.profile.names) and closed and tag_name(added.name) in STYLES


def only_stops_wrapping(case: Case, token: Token) -> bool:
    """A translation's own `<nobr>` may stay open: it then holds to the end of the text."""
    is_new = all(one.name != token.name for one in case.source_tokens)
    return (token.family, token.name) == ("unity", "<nobr>") and is_new


def _scope(token: Token) -> str:
    """A Paradox language has its own functions for case and gender, as [From.DEGetDat] for [From.GetName]."""
    getter = _GETTER.fullmatch(token.name) if token.family == "paradox" else None
    return getter[1] if getter else ""


def _is_heading(case: Case, token: Token) -> bool:
    """`$LEVEL DESIGN` in the credits."""
    source = case.source.text
    at_start = token.family == "dollar" and token.start == 0
    return at_start and " " in source and bool(HEADING.fullmatch(source)) and case.translation.text[0] == "$"


def _is_translated_word(case: Case, token: Token) -> bool:
    """`<Name>` in a line without tags, or `<player>` after a /command, where another such word stands."""
    source, translation = case.source.text, case.translation.text
    if not _BRACKETED_WORD.fullmatch(token.name) or any(one.kind == "close" for one in case.source.tokens):
        return False
    words, theirs = (_words(text, token.name[0]) for text in (source, translation))
    if len(words) != len(theirs):
        return False
    changed = [word for word in words if word not in theirs]
    titles = token.name[0] == "<" and all(word[1:-1].istitle() and "_" not in word for word in changed)
    # `<name>` for `<Name>` is a slip, and no translation.
    slip = any(word.lower() in map(str.lower, theirs) for word in changed)
    return bool(changed) and (bool(_USAGE.search(source)) or (titles and not slip))


def _words(text: str, bracket: str) -> list[str]:
    return [word for word in _BRACKETED_WORD.findall(text) if word[0] == bracket]


def _neutral(case: Case, token: Token) -> str:
    """A tag's address without its language: a first label of the host, a folder or a parameter."""
    languages = "|".join(one.split("-")[0] for one in (case.subject.source_locale, case.subject.locale))
    code = rf"(?:{languages})(?:[-_][a-z]{{2,4}})?"
    parts = rf"(?<=//)(?:www|{code})\.|(?<!/)/{code}(?![\w.-])|[?&](?:hl|lang|language|locale|l)={code}\b"
    return re.sub(parts, "", token.name, flags=re.IGNORECASE)
