"""The syntaxes of Godot's dialogue add-ons. Both come with BBCode."""

import re

from cotton.markup.scanner import Branch, Malformed, Outline, Rule, Syntax

# What a tag holds. An expression may have brackets of its own, as in [if items[0]].
_INSIDE = r"(?:[^\[\]]|\[[^\[\]]*+\])*+"
_IF = re.compile(rf"\[if {_INSIDE}\]")
_IF_MARKS = re.compile(rf"{_IF.pattern}|\[else\]|\[/if\]")
_RANDOM_MARKS = re.compile(rf"\[(?!\[){_INSIDE}\]|\{{\{{[^{{}}]*+\}}\}}|\||\]\]|\[\[")
_DIALOGIC_EFFECTS = "pause|l?speed|signal|portrait|mood|extra_data|aa|ns|nrs|input"
_DIALOGIC_RANDOM = r"<[^<>\[/\n]++/[^<>\n]*+>"


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _random(text: str, start: int, limit: int) -> Outline:
    branches, at = [], start + 2
    for mark in _RANDOM_MARKS.finditer(text, at, limit):
        if mark[0] == "[[":
            break
        if mark[0] in ("|", "]]"):
            branches.append(Branch("", at, mark.start()))
            at = mark.end()
        if mark[0] == "]]":
            return Outline("select", "[[...|...]]", branches, at)
    raise Malformed("write random texts as [[one|another]]")


def _conditional(text: str, start: int, limit: int) -> Outline:
    head = _IF.match(text, start, limit)
    assert head, "the scanner matched this pattern here"
    branches, label, at, depth = [], "[if]", head.end(), 0
    for mark in _IF_MARKS.finditer(text, at, limit):
        if mark[0].startswith("[if"):
            depth += 1
        elif depth:
            depth -= mark[0] == "[/if]"
        else:
            branches.append(Branch(label, at, mark.start()))
            label, at = mark[0], mark.end()
            if label == "[/if]":
                return Outline("select", " ".join(head[0].split()), branches, at)
    raise Malformed("end each [if ...] with [/if]")


def _dialogic_random(text: str, start: int, limit: int) -> Outline:
    end = text.index(">", start, limit)
    # A double slash is a slash that is text.
    parts = re.compile(r"(?<=[</])(?:[^/]|//)*+").finditer(text, start + 1, end)
    return Outline("select", "<.../...>", [Branch("", *part.span()) for part in parts], end + 1)


DIALOGUE_MANAGER = Syntax(
    "dialogue_manager",
    "{}[]\\",
    (
        Rule(r"\\[:\[\]{}]", "escape", lambda text: text[1]),
        Rule(r"\{\{(?:[^{}]|\{[^{}]*+\})++\}\}", "placeholder", _squeezed),
        Rule(r"\[\[", "syntax", outline=_random),
        Rule(rf"\[if {_INSIDE}\](?<!/\])", "syntax", outline=_conditional),
        Rule(
            rf"\[(?:(?:wait|speed|next)(?:={_INSIDE})?|/speed|(?:#|\$>|do!? |set |if |ID:){_INSIDE})\]",
            "code",
        ),
        Rule(r"\[else\]|\[/if\]", "broken", "this belongs to no [if ...]; copy the condition exactly"),
        Rule(r"\{\{|\}\}", "broken", "copy each {{expression}} exactly, with both pairs of braces"),
        Rule(r"\]\]", "broken", "write random texts as [[one|another]]"),
    ),
    "Dialogue Manager: keep {{expression}} and commands such as [wait=1], [speed=2], [next=auto], [#tag] and "
    "[$> call()] exactly. In [[one|another]] and [if condition]one[else]another[/if] translate the texts.",
)
DIALOGIC = Syntax(
    "dialogic",
    "{}[<\\",
    (
        Rule(r"\\[:\[\]{}<>]", "escape", lambda text: text[1]),
        Rule(r"\{[^{}\n]++\}", "placeholder"),
        Rule(_DIALOGIC_RANDOM, "syntax", outline=_dialogic_random),
        Rule(
            rf"\[(?:n\+?|(?:{_DIALOGIC_EFFECTS})(?: ?=[^\[\]]*+)?)\]",
            "code",
        ),
        Rule(r"[{}]", "broken", "this brace belongs to no variable; copy each {variable} exactly"),
    ),
    "Dialogic: keep {variable} and commands such as [n], [n+], [pause=0.5], [speed=2], [signal=name] and "
    "[portrait=name] exactly. In <one/another> translate the texts and keep the slashes.",
)
