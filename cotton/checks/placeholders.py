"""Whatever the source has for the engine, the translation has as often."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import reduce
from operator import and_, or_

from cotton.checks.case import Case, error, quote, warning
from cotton.checks.plurals import needs_number
from cotton.findings import Finding
from cotton.markup import Line, Token
from cotton.markup.tokens import Select, Span

Key = tuple[str, str]

_COUNTED = ("placeholder", "open", "close", "code", "doubtful")
# Markup of any common engine, and too odd to be prose.
_LOOKALIKE = re.compile(
    r"\{\{? ?\$?\w++ ?\}\}?|%(?<![0-9]%)(?:\d\$)?[sd](?![^\W\d_])|</?(?:b|i|u|br|em|strong|color|size|span)(?:=[^<>]*+)?>"
    r"|\[/(?:b|i|u|color|url)\]|\$[a-z]++_[a-z_]++"
)
_NUMBER = re.compile(
    r"%.*[dufg]$|\{+ ?\$?(?:count|n|num|number|amount|0)\b|\$(?:count|n|num|number|amount)\b"
)


def counts(case: Case) -> Iterator[Finding]:
    source, translation = case.source, case.translation
    if not (source.tokens or translation.tokens):
        return
    needed, allowed = _tally(source.root)
    always, used = _tally(translation.root)
    if source.selects or translation.selects:
        # A sentence may move into or out of the branches, so a token is counted along one way through.
        selectors = {("placeholder", select.variable) for select in source.selects}
        needed = Counter({key: count for key, count in allowed.items() if key not in selectors}) | needed
        for key in selectors:
            allowed[key] = max(allowed[key], used[key])
            if key in needed:
                needed[key] = 1
        everywhere = _tally(source.root)[0]
        used = Counter(
            {
                key: always[key] if everywhere[key] > always[key] and key not in selectors else count
                for key, count in used.items()
            }
        )
    if case.subject.plural:
        needed, allowed = _plural_form(case, needed, allowed)
    if needed == used == allowed:
        return
    ignored = ("printf", "date") if _is_date_pattern(source) else ()
    lost, added = needed - used, used - allowed
    for key, token in _first(case.source_tokens, lost, ignored).items():
        if key[0] != "close" or not any(kind == "open" for kind, _ in lost):
            yield _lost(case, token, needed[key], used[key])
    for key, token in _first(translation.tokens[::-1], added, ignored).items():
        if key[0] != "doubtful" and (key[0] != "close" or not any(kind == "open" for kind, _ in added)):
            yield _added(case, token, allowed[key], used[key])


def lookalikes(case: Case) -> Iterator[Finding]:
    """An invented placeholder of a kind that the profile does not have."""
    for match in _LOOKALIKE.finditer(case.translation.prose):
        if not _LOOKALIKE.search(case.source.prose):
            check = "tags" if match[0][0] in "<[" else "placeholders"
            yield error(check, f"{quote(match[0])} is not in the source. Remove it.", match.span())
        else:
            return


def numbering(case: Case) -> Iterator[Finding]:
    """C's printf takes numbered arguments or ordered ones, never both. Java takes both."""
    if "$" in case.translation.text and "java" not in case.profile.names:
        token = _mixed_numbering(case.translation)
        if token and not _mixed_numbering(case.source):
            message = "Number every placeholder, as in %2$d %1$s, or none of them."
            yield error("placeholders", message, token)


def _mixed_numbering(line: Line) -> Token | None:
    arguments = [token for token in line.tokens if token.family == "printf" and token.kind == "placeholder"]
    ordered = [token for token in arguments if "$" not in line.text[token.start : token.end]]
    return ordered[0] if 0 < len(ordered) < len(arguments) else None


def _tally(span: Span) -> tuple[Counter[Key], Counter[Key]]:
    """How often each token shows at the least and at the most, whichever branches are chosen."""
    least = Counter((t.kind, t.name) for t in span.items if isinstance(t, Token) and t.kind in _COUNTED)
    most = least.copy()
    for select in span.items:
        if isinstance(select, Select):
            tallies = [_tally(branch) for branch in select.branches]
            least.update(reduce(and_, (low for low, _ in tallies)))
            most.update(reduce(or_, (high for _, high in tallies)))
    return least, most


def _plural_form(
    case: Case, needed: Counter[Key], allowed: Counter[Key]
) -> tuple[Counter[Key], Counter[Key]]:
    """A form may use what either source form has. It shows the number unless it stands for just one."""
    other = _tally(case.sibling.root)[1] if case.sibling else allowed
    either = allowed | other
    numbers = Counter(
        {key: n for key, n in either.items() if key[0] == "placeholder" and _NUMBER.match(key[1])}
    )
    if needs_number(case.subject.locale, case.subject.plural) and not case.subject.pseudo:
        return (needed & other) | (needed if case.subject.plural == "other" else numbers), either
    # Without its number, an ordered %s would be handed the number.
    return (needed & other) - Counter(dict(list(numbers.items())[:1])), either


def _is_date_pattern(line: Line) -> bool:
    """`%A, %B %d` is for strftime, and each locale has its own."""
    families = [token.family for token in line.tokens if token.kind in ("placeholder", "doubtful")]
    return "date" in families and families.count("date") + families.count("printf") > 1


def _first(tokens: tuple[Token, ...], keys: Counter[Key], ignored: tuple[str, ...]) -> dict[Key, Token]:
    found: dict[Key, Token] = {}
    for token in tokens:
        if (token.kind, token.name) in keys and token.family not in ignored:
            found.setdefault((token.kind, token.name), token)
    return found


def _check(token: Token) -> str:
    return "placeholders" if token.kind == "placeholder" else "tags"


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _lost(case: Case, token: Token, needed: int, used: int) -> Finding:
    own = token in case.source.tokens
    text = quote(case.source.text if own or not case.sibling else case.sibling.text, token)
    place = token if own else (0, len(case.source.text))
    if token.kind == "doubtful":
        return warning(
            "tags", f"{text} is missing. If it is markup and not prose, copy it unchanged.", place, "source"
        )
    if used:
        message = f"The source has {text} {_times(needed)}, the translation {_times(used)}. Use it {_times(needed)}."
    elif case.translation.selects:
        message = f"{text} is missing, at least from one branch. Copy it from the source unchanged."
    else:
        message = f"{text} is missing. Copy it from the source unchanged."
    if token.family == "printf" and sum(other.family == "printf" for other in case.source.tokens) > 1:
        message += " Keep the order of the % placeholders, or number them all, as in %2$d %1$s."
    return error(_check(token), message, place, "source")


def _added(case: Case, token: Token, allowed: int, used: int) -> Finding:
    text = quote(case.translation.text, token)
    if allowed:
        message = f"The source has {text} {_times(allowed)}, the translation {_times(used)}. Use it {_times(allowed)}."
    else:
        message = f"{text} is not in the source{' at this position' * (token.family == 'printf')}. Remove it, or restore the source's spelling."
    return error(_check(token), message, token)
