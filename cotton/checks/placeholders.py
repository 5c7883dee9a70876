"""Whatever the source has for the engine, the translation has as often."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import takewhile
from operator import and_, or_

from cotton.checks.case import Case, error, quote, warning
from cotton.checks.findings import Finding
from cotton.checks.leeway import excuse, is_harmless
from cotton.checks.plurals import needs_number
from cotton.markup import Token
from cotton.markup.line import MarkedText
from cotton.markup.scanner import LEARNED
from cotton.markup.tokens import Select, Span

Key = tuple[str, str]

_COUNTED = ("placeholder", "open", "close", "code", "doubtful")
# Markup of any common engine, and too odd to be prose.
_LOOKALIKE = re.compile(
    r"\{\{? ?\$?\w++ ?\}\}?|%(?<![0-9]%)(?:\d\$)?[sd](?![^\W\d_])"
    r"|</?(?:b|i|u|br|em|strong|color|size|span)(?:=[^<>]*+)?>"
    r"|\[/(?:b|i|u|color|url)\]|\$[a-z]++_[a-z_]++"
)
_NUMBER = re.compile(
    r"%.*[dufg]$|\{+ ?\$?(?:count|n|num|number|amount|0)\b|\$(?:count|n|num|number|amount)\b"
)


def counts(case: Case) -> Iterator[Finding]:
    if not (case.source_tokens or case.translation.tokens):
        return
    # A malformed select swallows the rest of the line, and is reported as such.
    if case.source.selects and _ends_broken(case.translation) and not _ends_broken(case.source):
        return
    needed, allowed = _demands(case)
    used = _supply(case)
    if needed == used == allowed:
        return
    ignored = ("printf", "date") if _is_date_pattern(case.source) else ()
    lost = _first(case.source_tokens, needed - used, ignored)
    added = _first(case.translation.tokens[::-1], used - allowed, ignored)
    for key, token in lost.items():
        yield _excused(_lost(case, token, needed[key], used[key]), excuse(case, token, added.values()))
    for key, token in added.items():
        finding = _added(case, token, allowed[key], used[key])
        if token.family == LEARNED or (not lost and is_harmless(case, token)):
            yield replace(finding, severity="warning")
        # Where the source has prose in brackets, a bracketed word may be its translation.
        elif token.kind != "doubtful" and not (token.family == "brackets" and "[" in case.source.prose):
            yield _excused(finding, excuse(case, token, lost.values()))


def _excused(finding: Finding, reason: str) -> Finding:
    if not reason or finding.severity == "warning":
        return finding
    return replace(finding, severity="warning", message=f"{finding.message} {reason}")


def _ends_broken(line: MarkedText) -> bool:
    return any(token.kind == "broken" and token.end == len(line.text) for token in line.tokens[-1:])


def lookalikes(case: Case) -> Iterator[Finding]:
    """An invented placeholder of a kind that the profile does not have."""
    matches = list(_LOOKALIKE.finditer(case.translation.prose))
    if matches and not _LOOKALIKE.search(case.source.prose):
        for match in matches:
            check = "tags" if match[0][0] in "<[" else "placeholders"
            yield error(check, f"{quote(match[0])} is not in the source. Remove it.", match.span())


def numbering(case: Case) -> Iterator[Finding]:
    """C's printf takes numbered arguments or ordered ones, never both. Java takes both."""
    if "$" in case.translation.text and "java" not in case.profile.names:
        token = _mixed_numbering(case.translation)
        if token and not _mixed_numbering(case.source):
            message = "Number every placeholder, as in %2$d %1$s, or none of them."
            yield error("placeholders", message, token)


def _mixed_numbering(line: MarkedText) -> Token | None:
    arguments = [token for token in line.tokens if token.family == "printf" and token.kind == "placeholder"]
    ordered = [token for token in arguments if "$" not in line.text[token.start : token.end]]
    return ordered[0] if 0 < len(ordered) < len(arguments) else None


def _tally(span: Span) -> tuple[Counter[Key], Counter[Key]]:
    """How often each token shows at the least and at the most, whichever branches are chosen."""
    least = Counter[Key]((t.kind, t.name) for t in span.items if isinstance(t, Token) and t.kind in _COUNTED)
    most = least.copy()
    for select in span.items:
        if isinstance(select, Select):
            tallies = [_tally(branch) for branch in select.branches]
            least.update(reduce(and_, (low for low, _ in tallies)))
            most.update(reduce(or_, (high for _, high in tallies)))
    return least, most


def _demands(case: Case) -> tuple[Counter[Key], Counter[Key]]:
    """How often a translation must, and may, use each token."""
    least, most = _tally(case.source.root)
    if case.subject.plural:
        return _plural_form(case, most)
    needed, allowed = most.copy(), most.copy()
    # Whether a branch shows its select's own value depends on the branch, so `plurals` checks that.
    for key in {("placeholder", select.variable) for select in case.source.selects}:
        needed[key], allowed[key] = min(least[key], 1), max(most[key], 1)
    return needed, allowed


def _supply(case: Case) -> Counter[Key]:
    """A sentence may move into the branches, but what the source always shows, every branch must."""
    least, most = _tally(case.translation.root)
    if case.translation.selects:
        selectors = {("placeholder", select.variable) for select in case.translation.selects}
        for key, count in _tally(case.source.root)[0].items():
            if least[key] < count and key not in selectors:
                most[key] = least[key]
    return most


def _plural_form(case: Case, own: Counter[Key]) -> tuple[Counter[Key], Counter[Key]]:
    """A form may use what either source form has. It shows the number unless it stands for just one."""
    other = _tally(case.sibling.root)[1] if case.sibling else own
    shared, either = own & other, own | other
    number = Counter([key] if (key := _number(case, either, either - shared)) else [])
    if case.subject.pseudo or not needs_number(case.subject.locale, case.subject.plural):
        return shared - number, either
    return (own if case.subject.plural == "other" else shared) | number, either


def _number(case: Case, either: Counter[Key], unshared: Counter[Key]) -> Key | None:
    """The placeholder of the count: by its name or type, or before the word that the forms differ in."""
    pairs = zip(case.source.text, case.subject.sibling, strict=False)
    differ = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    before = [
        (token.kind, token.name)
        for token in case.source.tokens
        if token.end <= differ < token.end + 30 and case.source.text.count(" ", token.end, differ) == 1
    ]
    alone = [key for key in either if len(either) == 1 and key[1] == "%1$s"]
    candidates = (*(key for key in either if _NUMBER.match(key[1])), *unshared, *before, *alone)
    return next((key for key in candidates if key[0] == "placeholder"), None)


def _is_date_pattern(line: MarkedText) -> bool:
    """`%A, %B %d` is for strftime, and each locale has its own."""
    families = [token.family for token in line.tokens if token.kind in ("placeholder", "doubtful")]
    return "date" in families and families.count("date") + families.count("printf") > 1


def _first(tokens: tuple[Token, ...], keys: Counter[Key], ignored: tuple[str, ...]) -> dict[Key, Token]:
    """A token for each key. An opening tag speaks for its pair."""
    silent = "close" if any(kind == "open" for kind, _ in keys) else None
    found: dict[Key, Token] = {}
    for token in tokens:
        if (token.kind, token.name) in keys and token.family not in ignored and token.kind != silent:
            found.setdefault((token.kind, token.name), token)
    return found


def _check(token: Token) -> str:
    return "placeholders" if token.kind == "placeholder" else "tags"


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _miscounted(text: str, wanted: int, used: int) -> str:
    return f"The source has {text} {_times(wanted)}, the translation {_times(used)}. Use it {_times(wanted)}."


def _lost(case: Case, token: Token, needed: int, used: int) -> Finding:
    own = token in case.source.tokens
    text = quote(case.source.text if own else case.subject.sibling, token)
    place = token if own else (0, len(case.source.text))
    if token.family == LEARNED:
        message = f"{text} is missing. It looks like the game's own markup, so copy it unchanged."
        return warning("tags", _miscounted(text, needed, used) if used else message, place, "source")
    if token.kind == "doubtful":
        return warning("tags", f"{text} is missing. If it is markup, copy it unchanged.", place, "source")
    where = ", at least from one branch" if case.translation.selects else ""
    message = f"{text} is missing{where}. Copy it from the source unchanged."
    if used:
        message = _miscounted(text, needed, used)
    if token.family == "printf" and sum(other.family == "printf" for other in case.source.tokens) > 1:
        message += " Keep the order of the % placeholders, or number them all, as in %2$d %1$s."
    return error(_check(token), message, place, "source")


def _added(case: Case, token: Token, allowed: int, used: int) -> Finding:
    text = quote(case.translation.text, token)
    where = " at this position" if token.family == "printf" else ""
    message = f"{text} is not in the source{where}. Remove it, or restore the source's spelling."
    return error(_check(token), _miscounted(text, allowed, used) if allowed else message, token)
