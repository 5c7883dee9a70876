"""One pass over a line, driven by a profile's rules."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from cotton.markup.tokens import Form, Kind, Select, Span, Token

MAX_DEPTH = 8
# In a name, stands for the position of an argument that is taken in order, such as %s.
NEXT = "\0"
# The family of tokens whose shape was learned from the game's text.
LEARNED = "learned"


class Malformed(Exception):
    """A select that its engine would not load. The message says how to write it."""


class Branch(NamedTuple):
    label: str
    start: int
    end: int


class Outline(NamedTuple):
    """A select whose branches are not scanned yet."""

    form: Form
    variable: str
    branches: Sequence[Branch]
    end: int


@dataclass(frozen=True, slots=True)
class Rule:
    """A pattern and what it means. To stay linear, a pattern never runs past its own opening character."""

    pattern: str
    kind: Kind
    # A fixed name, or how to get it from the matched text. By default it is the matched text.
    name: str | Callable[[str], str] | None = None
    # Reads the select that starts here: (text, start, limit).
    outline: Callable[[str, int, int], Outline] | None = None
    family: str = ""


@dataclass(frozen=True, slots=True)
class Syntax:
    """One engine's markup."""

    name: str
    # The characters that its tokens start with.
    starts: str
    rules: tuple[Rule, ...]
    # Told to the model.
    advice: str
    # What stands for a select's own value inside its branches.
    own_value: str = ""
    # A hint that a source line may start with.
    prefix: str = ""


class Profile:
    """Several syntaxes and the user's patterns. Where two rules match, a sure one wins, then the first.

    What the `learned` pattern matches is doubtful, and never takes the place of a sure token.
    """

    def __init__(self, syntaxes: Sequence[Syntax], patterns: Sequence[Any] = (), learned: Any = None) -> None:
        self.names = frozenset(syntax.name for syntax in syntaxes)
        self.patterns, self.learned = patterns, learned
        self.rules = [(syntax, rule) for syntax in syntaxes for rule in syntax.rules]
        self.rules.sort(key=lambda pair: pair[1].kind in ("doubtful", "stray", "broken"))
        starts = "".join(syntax.starts + syntax.own_value[:1] for syntax in syntaxes)
        self.prefixes = [re.compile(syntax.prefix) for syntax in syntaxes if syntax.prefix]
        self.start = re.compile(f"[{re.escape(starts)}]")

    @cached_property
    def master(self) -> re.Pattern[str]:
        return re.compile("|".join(f"(?P<r{n}>{rule.pattern})" for n, (_, rule) in enumerate(self.rules)))

    def parse(self, text: str) -> Span:
        line = self._scan(text)
        if self.learned and (spans := [match.span() for match in self.learned.finditer(text)]):
            sure = [token for token in line.tokens() if token.kind not in ("stray", "doubtful")]
            taken = {at for token in sure for at in range(token.start, token.end)}
            return self._scan(text, [span for span in spans if taken.isdisjoint(range(*span))])
        return line

    def _scan(self, text: str, learned: Sequence[tuple[int, int]] = ()) -> Span:
        scanner = _Scanner(text, self, learned)
        for prefix in self.prefixes:
            if hint := prefix.match(text):
                rest = scanner.span(hint.end(), len(text))
                return Span(0, len(text), (Token("context", 0, hint.end(), hint[0]), *rest.items))
        return scanner.span(0, len(text))


class _Value(NamedTuple):
    """The mark, such as ICU's #, that stands for the variable of the select around it."""

    mark: str
    variable: str


class _Scanner:
    def __init__(self, text: str, profile: Profile, learned: Sequence[tuple[int, int]] = ()) -> None:
        self.text, self.profile, self.learned = text, profile, dict(learned)
        found = (match.span() for pattern in profile.patterns for match in pattern.finditer(text))
        self.own: dict[int, int] = dict(sorted(span for span in (*found, *learned) if span[1] > span[0]))
        self.own_starts = list(self.own)
        self.arguments = 0

    def span(
        self, start: int, end: int, label: str = "", depth: int = 0, value: _Value | None = None
    ) -> Span:
        items: list[Token | Select] = []
        at, special = start, -1
        while at < end:
            if special < at:
                found = self.profile.start.search(self.text, at, end)
                special = found.start() if found else end
            at = min(special, self._next_own(at)) if self.own else special
            if at >= end:
                break
            item = self._item(at, end, depth, value)
            if item:
                items.append(item)
            at = item.end if item else at + 1
        return Span(start, end, tuple(items), label)

    def _next_own(self, at: int) -> int:
        index = bisect_left(self.own_starts, at)
        return self.own_starts[index] if index < len(self.own_starts) else len(self.text)

    def _item(self, at: int, end: int, depth: int, value: _Value | None) -> Token | Select | None:
        if self.own.get(at, end + 1) <= end:
            name = self.text[at : self.own[at]]
            if at in self.learned:
                return Token("doubtful", at, self.own[at], name, LEARNED)
            return Token("placeholder", at, self.own[at], name, "pattern")
        if value and self.text.startswith(value.mark, at, end):
            return Token("placeholder", at, at + len(value.mark), value.variable, "value")
        match = self.profile.master.match(self.text, at, end)
        if not match or not match.lastgroup:
            return None
        syntax, rule = self.profile.rules[int(match.lastgroup[1:])]
        if rule.outline:
            try:
                return self._select(rule.outline(self.text, at, end), syntax, at, depth, value)
            except Malformed as fault:
                return Token("broken", at, end, str(fault), syntax.name)
        name = rule.name(match[0]) if callable(rule.name) else match[0] if rule.name is None else rule.name
        if NEXT in name and rule.kind == "placeholder":
            self.arguments += 1
            name = name.replace(NEXT, str(self.arguments))
        kind = "open" if rule.kind == "doubtful" and name[1:-1] in self._closed else rule.kind
        return Token(kind, at, match.end(), name, rule.family or syntax.name)

    @cached_property
    def _closed(self) -> set[str]:
        """A closing tag shows that <word> or [word] is a game's own tag, and not prose."""
        return set(re.findall(r"[<\[]/([\w-]++)[>\]]", self.text))

    def _select(self, outline: Outline, syntax: Syntax, at: int, depth: int, value: _Value | None) -> Select:
        if depth >= MAX_DEPTH:
            raise Malformed(f"selects are nested more than {MAX_DEPTH} deep")
        if syntax.own_value and (outline.form != "select" or syntax.name != "icu"):
            value = _Value(syntax.own_value, outline.variable)
        branches = tuple(self.span(b.start, b.end, b.label, depth + 1, value) for b in outline.branches)
        return Select(at, outline.end, syntax.name, outline.form, outline.variable, branches)
