"""A line tokenized once, with the views of it that checks and pages share."""

from collections.abc import Iterator
from functools import lru_cache

from wcwidth import wcswidth

from cotton.markup.scanner import Profile
from cotton.markup.tokens import Select, Span, Token

# Stands in `Line.prose` for each character of markup.
MASK = "\ufffc"
# These are shown to the player as they are written.
SHOWN = ("stray", "doubtful")


def width(text: str) -> int:
    """Columns on screen: a grapheme counts once, a wide one twice."""
    if text.isascii():
        return len(text)
    columns = wcswidth(text)
    return columns if columns >= 0 else wcswidth("".join(c if c.isprintable() else " " for c in text))


class MarkedText:
    __slots__ = ("prose", "root", "selects", "text", "tokens")

    def __init__(self, text: str, profile: Profile) -> None:
        self.text = text
        self.root = profile.parse(text)
        self.tokens = tuple(self.root.tokens())
        self.selects = tuple(self.root.selects())
        # The text with its markup masked, so that a span in it is a span in the text.
        self.prose = "".join(self._masked()) if self.tokens else text

    def _masked(self) -> Iterator[str]:
        at = 0
        for token in self.tokens:
            if token.kind not in SHOWN:
                yield self.text[at : token.start]
                yield ("\n" if token.kind == "break" else MASK) * (token.end - token.start)
                at = token.end
        yield self.text[at:]

    def visible(self, span: Span | None = None) -> str:
        """What the player sees, with the widest branch of each select and nothing for a placeholder."""
        span = span or self.root
        parts, at = [], span.start
        for item in span.items:
            parts += [self.text[at : item.start], self._shown(item)]
            at = item.end
        return "".join(parts) + self.text[at : span.end]

    def _shown(self, item: Token | Select) -> str:
        if isinstance(item, Select):
            return max((self.visible(branch) for branch in item.branches), key=width)
        if item.kind in SHOWN:
            return self.text[item.start : item.end]
        return "\n" if item.kind == "break" else item.name if item.kind == "escape" else ""


@lru_cache(maxsize=512)
def parse(text: str, profile: Profile) -> MarkedText:
    return MarkedText(text, profile)


def tokenize(text: str, profile: Profile) -> tuple[Token, ...]:
    """The line's markup, in order and without overlap. What lies between the tokens is prose."""
    return tuple(token for token in parse(text, profile).tokens if token.kind != "stray")
