"""A first cotton.toml, with a comment on each key."""

import json
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import tomli_w

_HEAD = "Cotton's settings for this game. Commit this file: the project's name ties a checkout to its work."
# In the order in which they are written.
_COMMENTS = {
    "project": "",
    "engine": "`cotton translate` says when this engine's own export of the text is missing or out of date.",
    "sources": "The files, folders and globs that hold the game's text.",
    "exclude": "What the folders and globs do not stand for.",
    "from": "The language that the game is written in.",
    "to": "The languages to translate into.",
    "markup": "The tags and placeholders that a translation must keep. Without it, each file's is inferred.",
    "patterns": "Regular expressions for the game's own placeholders. Losing one of these is an error.",
    "in_place": "Translations are written among the game's own files.",
    "out": "Where translations are written.",
    "glossary": "How the game's terms are translated.",
    "cast": "How each character speaks.",
    "synopsis": "What the game and each of its scenes are about.",
    "budget_usd": "The most that one run may spend.",
    "locale_names": "What the game calls each language, in paths and column headers.",
    "files": "Keys for only the files that a pattern matches.",
}
_EXAMPLES = {
    "sources": ["script.csv"],
    "from": "en-US",
    "to": ["de", "ja"],
    "markup": "plain",
    "glossary": "glossary.csv",
    "cast": "cast.csv",
    "synopsis": "synopsis.md",
    "out": "translations",
    "budget_usd": 20,
}


def render(
    values: Mapping[str, Any], remarks: Mapping[str, Sequence[str]] | None = None, patterns_line: str = ""
) -> str:
    """`remarks` are further sentences about this game, by key; those of "" head the file.

    `patterns_line` is offered as a comment.
    """
    keys, remarks = _as_spelled(values), remarks or {}
    examples = {key: value for key, value in _EXAMPLES.items() if key != "out" or "in_place" not in keys}
    offered = {key: f"{key} = {json.dumps(value)}" for key, value in examples.items()}
    if patterns_line and "patterns" not in keys:
        offered["patterns"] = patterns_line
    order = [key for key in {**_COMMENTS, **keys} if key in keys or key in offered]
    blocks = ["".join(_comment(_HEAD, *remarks.get("", ())))]
    # A key that followed a table would belong to it.
    for key in sorted(order, key=lambda key: isinstance(keys.get(key), dict)):
        line = tomli_w.dumps({key: keys[key]}) if key in keys else f"# {offered[key]}\n"
        blocks.append("".join(_comment(_COMMENTS.get(key, ""), *remarks.get(key, ()))) + line)
    return "\n".join(blocks)


def _as_spelled(values: Mapping[str, Any]) -> dict[str, Any]:
    keys = {"from" if key == "source_locale" else key: value for key, value in values.items()}
    if "files" in keys:
        keys["files"] = {pattern: _as_spelled(own) for pattern, own in keys["files"].items()}
    return keys


def _comment(*sentences: str) -> Iterator[str]:
    for sentence in sentences:
        # A file's name may hold anything, and TOML takes no control character even in a comment.
        plain = "".join(letter if letter.isprintable() else " " for letter in sentence)
        lines = textwrap.wrap(plain, 108, break_long_words=False, break_on_hyphens=False)
        yield from (f"# {line}\n" for line in lines)
