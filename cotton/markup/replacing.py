"""Find and replace in a line's prose."""

from dataclasses import dataclass
from functools import cached_property

import regex

from cotton.markup.line import tokenize
from cotton.markup.scanner import Profile

# A letter of a script that sets spaces between its words. In the others a word may end anywhere.
_LETTER = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{lb=SA}\u30fc]]"


@dataclass(frozen=True)
class Substitution:
    """Both texts are literal."""

    find: str
    replace: str
    match_case: bool = True
    whole_word: bool = False

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        # Full case folding would take "Masse" for "Maße".
        flags = "(?V1-f)" if self.match_case else "(?V1i-f)"
        return regex.compile(flags + regex.escape(self.find))

    def occurs_in(self, text: str) -> bool:
        """A quick test that knows no markup, and so takes no account of whole words."""
        return bool(self._pattern.search(text))

    def apply(self, text: str, profile: Profile) -> str:
        """A match may hold whole pieces of markup, but never part of one."""
        tokens = [token for token in tokenize(text, profile) if token.kind != "doubtful"]
        inside = {at for token in tokens for at in range(token.start + 1, token.end)}
        # The `n` of `\n` does not join the word that follows it.
        markup = {at for token in tokens for at in range(token.start, token.end)}

        def in_word(at: int) -> bool:
            return at > 0 and not {at - 1, at} & markup and bool(_TWO_LETTERS.match(text, at - 1))

        def replaced(match: regex.Match[str]) -> str:
            if any(at in inside or (self.whole_word and in_word(at)) for at in match.span()):
                return match[0]
            return self._cased_like(match[0])

        return self._pattern.sub(replaced, text)

    def _cased_like(self, found: str) -> str:
        """A word that starts a sentence or is shouted stays so."""
        if found == self.find:
            return self.replace
        if len(found) > 1 and found.isupper():
            return self.replace.upper()
        if found[:1].isupper() and self.find[:1].islower():
            return self.replace[:1].upper() + self.replace[1:]
        return self.replace


_TWO_LETTERS = regex.compile(f"(?V1){_LETTER}{{2}}")
