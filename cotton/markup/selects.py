"""Finds the branches of each engine's plurals and selects."""

import re
from collections.abc import Iterator
from itertools import pairwise

from cotton.markup.scanner import Branch, Malformed, Outline
from cotton.markup.tokens import Form

ICU_HEAD = r"\{\s*+[\w.-]++\s*+,\s*+(?:plural|selectordinal|select)\s*+,(?:\s*+offset:\s*+\d++)?"
CHOICE_HEAD = r"\{\s*+\d++\s*+,\s*+choice\s*+,"
FLUENT_HEAD = r"\{(?:[^{}\n>-]|-(?!>))*+->"
SMART_HEAD = (
    r"\{[\w.\[\]?-]*+:(?:(?:plural|p|choose|c|cond|conditional|list|l|ismatch|isnull)(?:\([^(){}]*+\))?:"
    r"|(?=(?:[^{}|]|\{[^{}]*+\})*+\|))"
)
UNREAL_HEAD = r"\{[^{}]++\}\|(?:plural|ordinal|gender)\("
YARN_HEAD = r"\[\s*+(?:plural|ordinal|select)\s++value\s*+=\s*+(?:\{[^{}\[]*+\}|\"[^\"\[]*+\"|[\w.]++)"

_FORMS: dict[str, Form] = {
    "plural": "plural",
    "p": "plural",
    "ordinal": "ordinal",
    "selectordinal": "ordinal",
}
_ICU_LABEL = re.compile(r"\s*+(=?[\w.-]++)\s*+\{")
_ICU_MARKS = re.compile(r"'[{}]'|[{}|]")
_END = re.compile(r"\s*+\}")
_FLUENT_MARKS = re.compile(r'\{ *+"(?:[^"\\\n{]|\\.|\{(?! *"[^ }]))*+" *+\}|[{}]|\n *+\*?\[[^\[\]\n]*+\] *+')
_FLUENT_KEY = re.compile(r"[A-Za-z][A-Za-z0-9_-]*|-?\d+(?:\.\d+)?")
_SMART_MARKS = re.compile(r"\\.|[{}|]")
_UNREAL_ARGUMENT = re.compile(r'\s*+(?:(\w++)\s*+=\s*+)?(?:"((?:[^"\\]|\\.)*+)"|([^,()"]*+))\s*+([,)])')
_YARN_ARGUMENT = re.compile(r'\s++(\w++)\s*+=\s*+(?:"((?:[^"\\]|\\.)*+)"|(\w++))')
_YARN_END = re.compile(r"\s*+/\s*+\]")


def _head(pattern: str, text: str, start: int, limit: int) -> re.Match[str]:
    match = re.compile(pattern).match(text, start, limit)
    assert match, "the scanner matched this pattern here"
    return match


def _level(marks: re.Pattern[str], text: str, start: int, limit: int) -> Iterator[re.Match[str]]:
    """The marks outside nested braces, up to and including the brace that closes this level."""
    depth = 0
    for mark in marks.finditer(text, start, limit):
        if mark[0] == "{":
            depth += 1
        elif depth:
            depth -= mark[0] == "}"
        else:
            yield mark
            if mark[0] == "}":
                return
    raise Malformed("a closing } is missing")


def _parts(marks: re.Pattern[str], text: str, start: int, limit: int) -> list[tuple[int, int]]:
    """The stretches between the | signs of this level."""
    parts = []
    for mark in _level(marks, text, start, limit):
        if mark[0] in "|}":
            parts.append((start, mark.start()))
            start = mark.end()
    return parts


def icu(text: str, start: int, limit: int) -> Outline:
    head = _head(ICU_HEAD, text, start, limit)
    variable, keyword = (part.strip() for part in head[0][1:].split(",")[:2])
    branches, at = [], head.end()
    while label := _ICU_LABEL.match(text, at, limit):
        *_, close = _level(_ICU_MARKS, text, label.end(), limit)
        branches.append(Branch(label[1], label.end(), close.start()))
        at = close.end()
    end = _END.match(text, at, limit)
    if not end or not branches:
        raise Malformed("write each branch as keyword {text}, and end the whole with }")
    if all(branch.label != "other" for branch in branches):
        raise Malformed("the branch other {...} is missing; its keyword stays in English")
    return Outline(_FORMS.get(keyword, "select"), f"{{{variable}}}", branches, end.end())


def choice(text: str, start: int, limit: int) -> Outline:
    head = _head(CHOICE_HEAD, text, start, limit)
    branches = []
    for left, right in _parts(_ICU_MARKS, text, head.end(), limit):
        bound = re.compile(r"\s*+-?[\d.∞]++\s*+[#<≤]").match(text, left, right)
        if not bound:
            raise Malformed("start each choice with its limit, as in 1#text or 1<text")
        branches.append(Branch("", bound.end(), right))
    return Outline("select", f"{{{head[0][1:].split(',')[0].strip()}}}", branches, branches[-1].end + 1)


def fluent_name(expression: str) -> str:
    """What a placeable refers to. Formatting options and a term's case are the locale's own affair."""
    found = re.search(r"\$[\w-]+", expression) if not expression.lstrip("{ ").startswith("-") else None
    name = found[0] if found else expression.strip("{} ").split("(")[0].strip()
    return f"{{ {name} }}"


def fluent(text: str, start: int, limit: int) -> Outline:
    head = _head(FLUENT_HEAD, text, start, limit)
    marks = [mark for mark in _level(_FLUENT_MARKS, text, head.end(), limit) if mark[0][0] != "{"]
    if len(marks) < 2 or text[head.end() : marks[0].start()].strip():
        raise Malformed("start each variant on a new line, as in [one] text")
    if sum("*" in mark[0] for mark in marks) != 1:
        raise Malformed("mark exactly one variant as the default, as in *[other]")
    branches = []
    for mark, following in pairwise(marks):
        key = mark[0].strip("\n *[]")
        if not _FLUENT_KEY.fullmatch(key):
            raise Malformed("keep the keys of variants, such as [one], in English")
        body = text[mark.end() : following.start()].rstrip()
        branches.append(Branch(key, mark.end(), mark.end() + len(body)))
    counted = all(re.fullmatch(r"zero|one|two|few|many|other|[\d.]+", branch.label) for branch in branches)
    form: Form = "select" if not counted else "ordinal" if '"ordinal"' in head[0] else "plural"
    return Outline(form, fluent_name(head[0][:-2]), branches, marks[-1].end())


def smart(text: str, start: int, limit: int) -> Outline:
    head = _head(SMART_HEAD, text, start, limit)
    variable, _, formatter = head[0][1:].partition(":")
    keyword, _, options = formatter.rstrip(":)").partition("(")
    form = _FORMS.get(keyword, "select")
    branches = []
    for index, (left, right) in enumerate(_parts(_SMART_MARKS, text, head.end(), limit)):
        condition = re.compile(r"(?:[&/]?[<>=!]=?-?[\d.]++)++\?").match(text, left, right)
        label = "" if form == "plural" else f"{keyword}({options}) part {index + 1}"
        branches.append(Branch(label, condition.end() if condition else left, right))
    return Outline(form, f"{{{variable}}}", branches, branches[-1].end + 1)


def unreal(text: str, start: int, limit: int) -> Outline:
    head = _head(UNREAL_HEAD, text, start, limit)
    variable, _, keyword = head[0][:-1].rpartition("|")
    form = _FORMS.get(keyword, "select")
    branches, at = [], head.end()
    while argument := _UNREAL_ARGUMENT.match(text, at, limit):
        if form != "select" and not argument[1]:
            break
        branches.append(Branch(argument[1] or "", *argument.span(3 if argument[2] is None else 2)))
        at = argument.end()
        if argument[4] == ")":
            return Outline(form, variable, branches, at)
    raise Malformed('write the forms as (one=text,other="text, quoted if it has a comma")')


def yarn(text: str, start: int, limit: int) -> Outline:
    head = _head(YARN_HEAD, text, start, limit)
    branches, at = [], head.end()
    while argument := _YARN_ARGUMENT.match(text, at, limit):
        branches.append(Branch(argument[1], *argument.span(3 if argument[2] is None else 2)))
        at = argument.end()
    end = _YARN_END.match(text, at, limit)
    if not end or not branches:
        raise Malformed('write each form as name="text" with straight quotes, and end with /]')
    form = _FORMS.get(head[0][1:].split()[0], "select")
    return Outline(form, head[0].partition("=")[2].strip(' "'), branches, end.end())
