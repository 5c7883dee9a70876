"""Chooses a profile from a file's source texts."""

import re
from collections.abc import Iterable

from cotton.markup import selects, tags, variables
from cotton.markup.profiles import SYNTAXES, syntaxes

_COMMON_NAMES = "name|player|count|amount|number|item|value|target|user|hero|level|key"
# One sighting is enough, so that a script of three lines is protected. Each sign is unlikely in prose.
_SIGNS = {
    "renpy": r"\{/(?:b|i|u|s|a|color|size|font|cps|alpha)\}|\{(?:w|p)=[\d.]++\}|\{nw\}|\w[.!?…]++\{w\}",
    "yarn": selects.YARN_HEAD,
    "rpgmaker": r"\\[VvNnPpCcIi]\[\d++\]",
    "i18next": r"\{\{-? *+[\w.]++ *+(?:[,:][^{}]*+)?\}\}|\$t\(",
    "atcodes": r"@[a-z]\{\w|@\[\w++\]\{",
    "stardew": r"#\$[beqr][# ]|[.!?]\$[hsula]\b",
    "wesnoth": r"(?m:^(?:fe)?male\^)|\$[a-z_]++(?:\|(?!\w++\$)|\.[a-z_]{2})",
    "dollar": r"\$\{\w|\$[A-Za-z_]{2}",
    "percent": r"%[A-Za-z_][A-Za-z0-9_.]{2,}+%(?![a-z%])|%\{\w|%(?<![0-9]%)[1-9](?![0-9$]|\.?\d*+l*+[dfsiux])",
    "unreal": selects.UNREAL_HEAD + "|</>",
    "java": selects.CHOICE_HEAD,
    "icu": selects.ICU_HEAD + r"|\{\w++, *+(?:number|date|time)\b",
    "smart": r"\{[\w.]++:(?:(?:plural|p|choose|cond|list)[:(]|[^{}|\n]*+\|)",
    "braces": r"\{(?<!\{\{)(?<!@[a-z]\{)(?<!\]\{)(?<![$%]\{)(?:[\w.$#@\[\]-]*+|\w++[:,!][^{}\n]*+)\}",
    "printf": r"(?=%)" + variables.PRINTF_ARGUMENT + r"(?![A-Za-z]{2,}%)|\d%%",
    "pango": r"<span (?:color|foreground|size|weight|font\w*+)=",
    "unity": rf"</[\w-]++>|<(?i:{tags.ANGLE_PAIRS}|{tags.ANGLE_CODES}|br)(?: ?/?>|=| \w++=)|<\w++(?:=[^<>]++| ?/)>",
    "bbcode": rf"\[/[a-z_]++\]|\[(?:{tags.BBCODE_PAIRS})=|\[(?:b|i|br|center|right)\]",
    "brackets": rf"\[(?:[A-Za-z]++[_.][A-Za-z]\w*+|[a-z]++[A-Z0-9]\w*+|{_COMMON_NAMES})\]",
}
# A syntax that gives some characters its own meaning rules out the others that read them.
_BRACES = {"braces", "icu", "smart", "i18next", "unreal", "java", "renpy", "yarn"}
_RULES_OUT = {
    "fluent": _BRACES | {"dollar", "wesnoth", "stardew", "printf", "percent"},
    "renpy": _BRACES | {"printf", "percent", "bbcode", "brackets", "unity", "pango", "dollar", "wesnoth"},
    "yarn": _BRACES | {"bbcode", "brackets", "dollar", "wesnoth"},
    "rpgmaker": {"brackets", "percent"},
    "atcodes": {"dollar", "wesnoth", "stardew", "braces", "brackets"},
    "stardew": {"dollar", "wesnoth"},
    "wesnoth": {"dollar", "pango", "unity", "brackets"},
    "unreal": _BRACES,
    "java": {"printf"},
    "icu": {"braces", "smart", "i18next"},
    "smart": {"braces"},
    "pango": {"unity"},
}
# A sign of these is weak beside a file full of Unity or HTML tags.
_NOT_PANGO = r"<(?:color|size|sprite|font|div|p|br|strong|em)\b"


def infer(texts: Iterable[str], hint: str | None = None) -> str:
    """Profile names joined by "+". `hint` is what the file's format implies."""
    marked = "\n".join(text for text in texts if re.search(r"[{<\[%$\\^]", text))
    hinted = {syntax.name for syntax in syntaxes(hint or "")} - {"plain"}
    if "xliff" in hinted:
        marked = re.sub(r"</?(?:g|x|bx|ex|ph|bpt|ept|it|pc|sc|ec|mrk|sm|em|cp|sub)\b[^<>]*+>", "", marked)
    seen = {name for name, sign in _SIGNS.items() if re.search(sign, marked)}
    if re.search(_NOT_PANGO, marked):
        seen.discard("pango")
    chosen = set(hinted)
    banned = {name for owner in hinted for name in _RULES_OUT.get(owner, ())}
    for name in SYNTAXES:
        if name in seen and name not in banned:
            chosen.add(name)
            banned |= _RULES_OUT.get(name, set())
    if "wesnoth" in chosen:
        chosen.discard("pango")
    return "+".join(name for name in SYNTAXES if name in chosen) or "plain"
