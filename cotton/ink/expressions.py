"""Where an expression ends. Ink tells `{ready: go}` from `{He said: go|no}` by trying to read one."""

import re

# The characters that the compiler allows in a name. Kana are not among them.
LETTER = r"[0-9A-Za-z_\x80-\u024f\u0370-\u06ff\u4e00-\u9fff\uac00-\ud7af]"
NAME = rf"{LETTER}++"
WORD_OPERATORS = "and|or|hasnt|has|mod"

_PREFIXES = re.compile(rf"(?:[ \t]|->|[-!]|not(?!{LETTER}))*+")
_PATH = re.compile(rf"{NAME}(?:[ \t]*+\.[ \t]*+{NAME})*+[ \t]*+")
_OPERATOR = re.compile(rf"&&|\|\||[=<>!]=|!\?|[-+*/%<>?^]|(?:{WORD_OPERATORS})[ \t]")
_SPACE = re.compile(r"[ \t]*+")
_CLOSERS = {"(": ")", "{": "}", '"': '"'}


def skip_space(text: str, at: int) -> int:
    match = _SPACE.match(text, at)
    return match.end() if match else at


def expression_end(text: str, at: int) -> int | None:
    """After the expression that starts here and the spaces that follow it. None if there is none."""
    while (end := operand_end(text, at)) is not None:
        if not (operator := _OPERATOR.match(text, end)):
            return end
        at = operator.end()
    return None


def operand_end(text: str, at: int) -> int | None:
    """After a name, number, call, string or bracketed expression."""
    prefixes = _PREFIXES.match(text, at)
    at = prefixes.end() if prefixes else at
    path = _PATH.match(text, at)
    if path and not text.startswith("(", path.end()):
        return path.end()
    at = path.end() if path else at
    end = closing(text, at) if text.startswith(("(", '"'), at) else None
    return None if end is None else skip_space(text, end)


def closing(text: str, start: int) -> int | None:
    """After the partner of the bracket or quote at `start`, if the line has one."""
    awaited, at = [_CLOSERS[text[start]]], start + 1
    while awaited and at < len(text) and text[at] not in "\r\n":
        sign = text[at]
        if sign == awaited[-1]:
            awaited.pop()
        elif sign == "{" or (sign in _CLOSERS and awaited[-1] == ")"):
            awaited.append(_CLOSERS[sign])
        at += 2 if sign == "\\" else 1
    return None if awaited else at
