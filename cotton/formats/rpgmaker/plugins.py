"""Counts the code that seems to hold text. Only its plugin knows which part a player reads, so it stays."""

import re
from collections import Counter
from collections.abc import Iterable

from cotton.formats.json.syntax import Node
from cotton.formats.rpgmaker.events import Page
from cotton.formats.rpgmaker.tree import at, number, strings

_MV_PLUGIN, _MZ_PLUGIN, _SCRIPTS, _COMMENTS = 356, 357, (355, 655), (108, 408)
# Two words, or two characters of a script that has no spaces.
_WORDS = re.compile(r"[^\W\d_]{2}[,.!?]? [^\W\d_]|[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]{2}")
_QUOTED = re.compile(r""""[^"\n]*+"|'[^'\n]*+'|`[^`]*+`""")
# The value in <Tag: value>, or what follows an opening <Tag>.
_TAGGED = re.compile(r"<[^<>:]*+:([^<>]*+)>|<[^<>/:]++>([^<>]*+)(?=</)")


def count_left(root: Node, pages: Iterable[Page]) -> Counter[str]:
    left = Counter(kind for page in pages for command in page.commands if (kind := _with_text(command)))
    for holder in (root, *root.members, *at(root, "events").members):
        left["note tags"] += _tags_have_words(holder.string("note"))
    return +left


def _with_text(command: Node) -> str:
    code, values = number(command, "code"), at(command, "parameters")
    first = at(values, 0).text or ""
    if code == _MV_PLUGIN and _WORDS.search(first.partition(" ")[2]):
        return "plugin commands"
    if code == _MZ_PLUGIN and any(_WORDS.search(one.text or "") for _, one in strings(at(values, 3))):
        return "plugin commands"
    if code in _SCRIPTS and any(map(_WORDS.search, _QUOTED.findall(first))):
        return "script lines"
    return "note tags" if code in _COMMENTS and _tags_have_words(first) else ""


def _tags_have_words(note: str) -> bool:
    return any(_WORDS.search(value or body) for value, body in _TAGGED.findall(note))
