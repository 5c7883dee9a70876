"""The engine can load the line: tags nest, and special characters are written as it wants them."""

import re
from collections import Counter
from collections.abc import Iterator

from cotton.checks.case import Case, error, quote, warning
from cotton.checks.findings import Finding
from cotton.checks.leeway import only_stops_wrapping
from cotton.markup import Token
from cotton.markup.tags import tag_name
from cotton.markup.tokens import Select, Span

_TAG_FAMILIES = ("unity", "pango", "bbcode", "renpy", "xliff", "yarn", "stardew")
_NAMELESS_CLOSE = ("unreal", "atcodes")
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffd\ufffe\uffff]")
_SPEAKER = re.compile(r"[^:\n]{1,40}:")


def broken(case: Case) -> Iterator[Finding]:
    """Malformed markup, beyond what the source itself has."""
    excused = Counter(token.name for token in case.source_tokens if token.kind == "broken")
    for token in case.translation.tokens:
        if token.kind == "context":
            message = f"The prefix {quote(token.name)} is a hint for translators. Leave it out."
            yield error("syntax", message, token)
        elif token.kind == "broken":
            excused[token.name] -= 1
            if excused[token.name] < 0:
                check = "tags" if token.family in _TAG_FAMILIES else "syntax"
                yield error(check, f"At {quote(case.translation.text, token)}: {token.name}.", token)


def nesting(case: Case) -> Iterator[Finding]:
    """Some engines let a tag stay open, so a line may be as unbalanced as its source, and no more."""
    if not case.translation.tokens:
        return
    excused = {(token.kind, token.name) for token in _unnested(case.source.root)}
    for token in _unnested(case.translation.root):
        if (token.kind, token.name) not in excused and not only_stops_wrapping(case, token):
            text = quote(case.translation.text, token)
            problem = "is never closed" if token.kind == "open" else "does not close the innermost open tag"
            yield error("tags", f"{text} {problem}. Close tags in the reverse order of opening.", token)


def _unnested(span: Span) -> Iterator[Token]:
    opened: dict[str, list[int]] = {}
    stack: dict[int, Token] = {}
    for item in span.items:
        if isinstance(item, Select):
            for branch in item.branches:
                yield from _unnested(branch)
        elif item.kind == "open":
            opened.setdefault("" if item.family in _NAMELESS_CLOSE else tag_name(item.name), []).append(
                item.start
            )
            stack[item.start] = item
        elif item.kind == "close":
            start = opened[item.name].pop() if opened.get(item.name) else None
            if start is None or start != next(reversed(stack)):
                yield item
            stack.pop(-1 if start is None else start, None)
    yield from stack.values()


def strays(case: Case) -> Iterator[Finding]:
    """A lone % is prose in `25% more`, and a crash in a line that is formatted."""
    unformatted = "unformatted" in case.profile.names
    if unformatted and "%%" not in case.source.text and (at := case.translation.text.find("%%")) >= 0:
        yield error("escapes", "The game shows both signs of `%%` here. Write a single %.", (at, at + 2))
    for token in (token for token in case.translation.tokens if token.kind == "stray"):
        sign = case.translation.text[token.start]
        if unformatted and sign == "%":
            continue
        related = [other for other in case.source_tokens if other.family == token.family]
        if any(
            other.kind == "stray" and case.source.text[other.start : other.end] == sign for other in related
        ):
            continue
        message = f"At {quote(case.translation.text, (token.start, token.end + 12))}: {token.name}."
        if sign == "'":
            # Not every engine that reads {0} treats an apostrophe as a quote; a doubled one shows it does.
            sure, possible = "''" in case.source.text, bool(related)
        elif sign == "\\":
            sure, possible = "\\" in case.source.text, True
        else:
            # Ren'Py formats every line of dialogue.
            sure = possible = bool(related) or (sign == "%" and "renpy" in case.profile.names)
        if sure or possible:
            yield (error if sure else warning)("escapes", message, token)


def emphasis(case: Case) -> Iterator[Finding]:
    """Some games highlight _these words_ or **these**, and a lone mark highlights all the rest."""
    for mark in ("_", "**"):
        count = case.source.prose.count(mark)
        if count and count % 2 == 0 and case.translation.prose.count(mark) % 2:
            at = case.translation.prose.rindex(mark)
            yield warning(
                "tags", f"The source has {quote(mark)} in pairs. Close each one.", (at, at + len(mark))
            )


def characters(case: Case) -> Iterator[Finding]:
    for sign in dict.fromkeys(_UNWRITABLE.findall(case.translation.text)):
        if sign not in case.source.text:
            at = case.translation.text.index(sign)
            yield error("escapes", f"U+{ord(sign):04X} is not text. Remove it.", (at, at + 1))


def line_breaks(case: Case) -> Iterator[Finding]:
    """A translator may wrap a line elsewhere, but only with the kind of break that the game reads."""
    breaks = [token for token in case.source_tokens if token.kind == "break"]
    used = {token.name: token for token in case.translation.tokens if token.kind == "break"}
    if not (breaks or used):
        return
    names = {token.name for token in breaks}
    if "\\n" in used and "\\n" not in names and "\n" in names:
        yield error("escapes", r"The source has real line breaks. Use those instead of `\n`.", used["\\n"])
    elif "\n" in used and "\n" not in names and "\\n" in names:
        yield error("escapes", r"The source writes a line break as `\n`. Do the same.", used["\n"])
    for name, token in {token.name: token for token in breaks}.items():
        if name not in used and name != "\n" and token in case.source.tokens:
            message = (
                f"The break {quote(case.source.text, token)} is missing. Keep it unless the text needs none."
            )
            yield warning("escapes", message, token, "source")


def gettext(case: Case) -> Iterator[Finding]:
    """msgfmt refuses a whole catalogue if one message differs from its msgid in this."""
    if "gettext" not in case.profile.names:
        return
    for edge, has in (("start", str.startswith), ("end", str.endswith)):
        wanted = has(case.source.text, "\n")
        if wanted != has(case.translation.text, "\n"):
            advice = "Add a line break at" if wanted else "Remove the line break at"
            yield error("syntax", f"{advice} the {edge}, as in the source, or msgfmt fails.", case.whole)


def fluent(case: Case) -> Iterator[Finding]:
    """Fluent's own parser has the last word."""
    text = case.translation.text
    if "fluent" not in case.profile.names or any(token.kind == "broken" for token in case.translation.tokens):
        return
    if text != text.strip(" \r\n") and case.source.text == case.source.text.strip(" \r\n"):
        yield error("syntax", 'Fluent drops spaces at the edges. Remove them, or write {" "}.', case.whole)
    if ("{" in text or "\n" in text) and (problem := _fluent_problem(text)):
        advice = "Keep the source's syntax, and start no line of text with [, * or a full stop."
        yield error("syntax", f"Fluent cannot load this: {problem}. {advice}", case.whole)


def _fluent_problem(text: str) -> str:
    from fluent.syntax import FluentParser, ast

    message, *rest = FluentParser(with_spans=False).parse("m = " + text.replace("\n", "\n    ") + "\n").body
    for entry in (message, *rest):
        if isinstance(entry, ast.Junk):
            return str(entry.annotations[0].message)
    return "a line starts an attribute" if isinstance(message, ast.Message) and message.attributes else ""


def yarn_speaker(case: Case) -> Iterator[Finding]:
    if "yarn" in case.profile.names:
        speaker = _SPEAKER.match(case.source.prose)
        if speaker and not _SPEAKER.match(case.translation.prose):
            message = "Yarn Spinner finds the speaker by an ASCII colon. Start with the name and `: `."
            yield warning("syntax", message, speaker.span(), "source")
