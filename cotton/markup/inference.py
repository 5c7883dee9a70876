"""Chooses a profile from a file's source texts."""

import re
from collections.abc import Iterable

from cotton.markup import selects, tags, variables
from cotton.markup.profiles import SYNTAXES, syntaxes

# One sighting is enough, so that a script of three lines is protected. Each sign is unlikely in prose.
_SIGNS = {
    "renpy": r"\{/(?:b|i|u|s|a|color|size|font|cps|alpha)\}|\{(?:w|p)=[\d.]++\}|\{nw\}|\w[.!?…]++\{w\}",
    "yarn": selects.YARN_HEAD,
    "rpgmaker": r"\\[VvNnPpCcIi]\[\d++\]",
    "i18next": r"\{\{-? *+[\w.]++ *+(?:[,:][^{}]*+)?\}\}|\$t\(",
    "atcodes": r"@[a-z]\{\w|@\[\w++\]\{|[.!?]\n?\$(?:The|This|You|It|I|We|If|But)\b",
    "stardew": r"#\$[beqr][# ]|[.!?]\$[hsula]\b|/speak [A-Z]\w*+ \"",
    "wesnoth": r"(?m:^(?:fe)?male\^)|\$[a-z_]++(?:\|(?!\w++\$)|\.[a-z_]{2})",
    "dollar": r"\$\{\w|\$(?<!\w\$)[A-Za-z_]|\$[a-z_]{2}",
    "percent": r"%[A-Za-z_][A-Za-z0-9_.]{2,}+%(?![a-z%])|%\{\w"
    r"|%(?<![0-9]%)[1-9](?![0-9$]|\.?\d*+l*+[dfsiux])",
    "unreal": selects.UNREAL_HEAD + "|</>",
    "java": selects.CHOICE_HEAD + r"|''(?<=[a-z]'')[a-z]",
    "icu": selects.ICU_HEAD + r"|\{\w++, *+(?:number|date|time)\b",
    "smart": r"\{[\w.]++:(?:(?:plural|p|choose|cond|list)[:(]|[^{}|\n]*+\|)",
    "braces": r"\{(?<!\{\{)(?<!@[a-z]\{)(?<![$%]\{)"
    r"(?: ?[\w.$#@\[\]-]*+ ?|\w++ \w++|\w++[:,!][^{}\n]*+|:[^{}\s]++|![rsa])\}",
    "printf": r"(?=%)(?!(?<![^\n#])%[A-Z][a-z])" + variables.PRINTF_ARGUMENT + r"(?![A-Za-z]{2,}%)|\d%%",
    "pango": r"<span (?:color|foreground|size|weight|font\w*+)=",
    "unity": rf"</[\w-]++>|<(?i:{tags.ANGLE_PAIRS}|{tags.ANGLE_CODES}|br)(?: ?/?>|=| \w++=)"
    rf"|<\w++(?:=[^<>]++| ?/)>|<(?i:{variables.COMMON_NAMES}|[a-z]++_[a-z_]++)>",
    "bbcode": rf"\[/[a-z_]++\]|\[(?:{tags.BBCODE_PAIRS})=|\[(?:b|i|br|center|right)\]",
    "sections": r"§[A-Za-z!]",
    "brackets": rf"\[(?:[A-Za-z]++[_.][A-Za-z]\w*+|[a-z]++[A-Z0-9]\w*+|(?i:{variables.COMMON_NAMES}))\]",
}
# A syntax that gives some characters its own meaning rules out the others that read them.
_BRACES = {"braces", "icu", "smart", "i18next", "unreal", "java", "renpy", "yarn"}
_RULES_OUT = {
    "ink": _BRACES | {"brackets", "dollar", "wesnoth", "stardew", "atcodes", "rpgmaker", "printf"},
    "paradox": {"wesnoth", "stardew", "atcodes", "sections", "brackets", "bbcode", "printf"},
    "fluent": _BRACES | {"dollar", "wesnoth", "stardew", "printf", "percent"},
    "renpy": _BRACES | {"printf", "percent", "bbcode", "brackets", "unity", "pango", "dollar", "wesnoth"},
    "yarn": _BRACES | {"bbcode", "brackets", "dollar", "wesnoth"},
    "dialogue_manager": _BRACES - {"braces"} | {"brackets"},
    "dialogic": _BRACES | {"brackets"},
    "rpgmaker": {"brackets", "percent"},
    "atcodes": {"dollar", "wesnoth", "stardew", "braces", "brackets"},
    "stardew": {"dollar", "wesnoth", "brackets"},
    "wesnoth": {"atcodes", "stardew", "dollar", "pango", "unity", "brackets"},
    "unreal": _BRACES,
    "java": {"printf"},
    "icu": {"braces", "smart"},
    "smart": {"braces"},
    "pango": {"unity"},
}
# Pango would refuse these, so they show that a file's tags are Unity's or HTML's.
_NOT_PANGO = re.compile(r"<(?:color|size|sprite|font|div|p|br|strong|em)\b")
_SPECIAL = re.compile(r"[{<\[%$\\^§/]")
# The & of R&D, of an entity or of a colour code such as &aGreen is no access key.
_MNEMONIC = re.compile(r"[^&\n]{0,50}(?:&[A-Za-z][a-z]|[a-z]&[a-z]\b|\(&[A-Z]\)|(?<!\w)&[A-Z])[^&;\n]{0,50}")


def infer(texts: Iterable[str], hint: str | None = None) -> str:
    """Profile names joined by "+". `hint` is what the file's format implies."""
    chosen = {syntax.name for syntax in syntaxes(hint or "")} - {"plain"}
    texts = list(texts)
    seen = _seen(list(filter(_SPECIAL.search, texts)), chosen)
    if _has_mnemonics(texts):
        seen.add("mnemonics")
    for name in SYNTAXES:
        if name in seen and not any(name in _RULES_OUT.get(other, ()) for other in chosen):
            chosen.add(name)
    if "wesnoth" in chosen:
        chosen.discard("pango")
    return "+".join(name for name in SYNTAXES if name in chosen) or "plain"


def _has_mnemonics(texts: list[str]) -> bool:
    marked = [text for text in texts if "&" in text and re.search(r"&\w(?!\w*+;)", text)]
    menus = sum(bool(_MNEMONIC.fullmatch(text)) for text in marked)
    return menus >= 2 and menus * 3 >= len(marked) * 2


def _only_headings(texts: list[str]) -> bool:
    """Whether each $ starts a line in capitals, with a first word that no other has."""
    lines = [text for text in texts if re.search(_SIGNS["dollar"], text)]
    different = len({text.split()[0] for text in lines}) == len(lines) > 1
    return different and all(map(variables.HEADING.fullmatch, lines)) and any(" " in text for text in lines)


def _seen(texts: list[str], hinted: set[str]) -> set[str]:
    whole = "\n".join(texts)
    if "xliff" in hinted:
        whole = re.sub(r'<\w++ id="[^"<]*+"/?>|</(?:g|pc|mrk)>', "", whole)
    seen = {name for name, sign in _SIGNS.items() if re.search(sign, whole)}
    if "dollar" in seen and _only_headings(texts):
        seen.remove("dollar")
    if _NOT_PANGO.search(whole):
        seen -= {"pango", "wesnoth"}
    # In ICU, `other {{name}}` is a branch that holds a placeholder.
    outside_selects = (text for text in texts if not re.search(selects.ICU_HEAD, text))
    if {"icu", "i18next"} <= seen and not re.search(_SIGNS["i18next"], "\n".join(outside_selects)):
        seen.remove("i18next")
    return seen
