"""How Ren'Py spells a string and a line of dialogue, in scripts and translation files alike."""

import re

STRING = r"""(?:"(?:[^"\\]++|\\[\s\S])*+"|'(?:[^'\\]++|\\[\s\S])*+')"""
# A speaker may be an expression, such as `crew[0]` or `_("Guard")`.
WHO = rf"""(?:[\w.@ -]++|[(\[](?:[^()\[\]"']++|{STRING})*+[)\]])*+"""
SAY = re.compile(
    r"(?!(?:voice|play|queue|show|scene|hide|call|old|new|if|elif)\s)"
    rf"(?P<who>{STRING}\s*+(?=[\"'])|{WHO})(?P<what>{STRING})"
    r"\s*+(?:(?:[(#]|with\b|nointeract\b|id\b).*)?"
)
_SAY_ESCAPES = {"n": "\n", "{": "{{", "[": "[[", "%": "%%"}
_PYTHON_ESCAPES = dict(zip("abfnrtv\\\"'", "\a\b\f\n\r\t\v\\\"'", strict=True))
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[\s\S])")


def decode(literal: str, *, say: bool) -> str:
    def unescape(match: re.Match[str]) -> str:
        if len(match[1]) > 1:
            return chr(int(match[1][1:], 16))
        return _SAY_ESCAPES.get(match[1], match[1]) if say else _PYTHON_ESCAPES.get(match[1], match[0])

    return _ESCAPE.sub(unescape, re.sub(r"[ \r\n]+", " ", literal[1:-1]) if say else literal[1:-1])


def encode(text: str, *, say: bool) -> str:
    text = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    text = re.sub(r"[\x00-\x1f]", lambda match: f"\\u{ord(match[0]):04x}", text)
    # In dialogue, a run of spaces counts as one.
    return '"' + (re.sub("(?<= ) ", r"\\ ", text) if say else text) + '"'
