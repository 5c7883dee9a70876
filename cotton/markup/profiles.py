"""The profiles by name."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from cotton.errors import InputError
from cotton.markup import godot, ink, platforms, tags, variables
from cotton.markup.scanner import Profile, Syntax

# In order of precedence: the more particular a syntax, the earlier.
SYNTAXES = {
    syntax.name: syntax
    for syntax in (
        tags.XLIFF,
        ink.INK,
        platforms.PARADOX,
        platforms.ANDROID,
        platforms.APPLE,
        variables.FLUENT,
        tags.RENPY,
        tags.YARN,
        godot.DIALOGUE_MANAGER,
        godot.DIALOGIC,
        tags.RPGMAKER,
        variables.I18NEXT,
        tags.ATCODES,
        tags.STARDEW,
        tags.WESNOTH,
        variables.DOLLAR,
        variables.PERCENT,
        variables.UNREAL,
        variables.JAVA,
        variables.ICU,
        variables.SMART,
        variables.BRACES,
        variables.PRINTF,
        tags.PANGO,
        tags.UNITY,
        tags.BBCODE,
        variables.BRACKETS,
        tags.SECTIONS,
        tags.MNEMONICS,
        variables.LUA,
        variables.MESSAGE_FORMAT,
        tags.UNFORMATTED,
        tags.RESTYLE,
        tags.GETTEXT,
        tags.PLAIN,
    )
}
_ALIASES = {"html": "unity", "none": "plain", "godot": "bbcode", "arb": "icu"}
# Learned patterns are stored and passed on with the user's, inside a group of this name.
_LEARNED = "(?P<cotton_learned>"
_IMPLIED = {
    "wesnoth": "pango",
    "lua": "printf",
    "messageformat": "java",
    "dialogue_manager": "bbcode",
    "dialogic": "bbcode",
}


def syntaxes(markup: str) -> list[Syntax]:
    names = {"plain"}
    for label in markup.lower().replace(",", "+").split("+"):
        name = _ALIASES.get(label.strip(), label.strip() or "plain")
        if name not in SYNTAXES:
            known = ", ".join(sorted(SYNTAXES))
            raise InputError(
                f"unknown markup profile {name!r}", f"Use one of {known}, or join several with +."
            )
        names |= {name, _IMPLIED.get(name, name)}
    return [syntax for name, syntax in SYNTAXES.items() if name in names]


def profile(markup: str, patterns: Iterable[str] = ()) -> Profile:
    """The profile for names joined by "+", with the user's own patterns."""
    return _profile(markup, tuple(patterns))


def describe(markup: str) -> str:
    """The profile's rules, as the model is told them."""
    return "\n".join(syntax.advice for syntax in syntaxes(markup))


def as_learned(pattern: str) -> str:
    return f"{_LEARNED}{pattern})"


def split_patterns(patterns: Sequence[str]) -> tuple[list[str], list[str]]:
    """The user's own, and the learned ones."""
    own = [one for one in patterns if not one.startswith(_LEARNED)]
    return own, [one[len(_LEARNED) : -1] for one in patterns if one.startswith(_LEARNED)]


@lru_cache(maxsize=256)
def _profile(markup: str, patterns: tuple[str, ...]) -> Profile:
    own, learned = split_patterns(patterns)
    # Of `#N` and `#NAME#`, the longer is meant.
    either = _compile("|".join(learned), longest=True) if learned else None
    return Profile(syntaxes(markup), [_compile(pattern) for pattern in own], either)


def _compile(pattern: str, *, longest: bool = False) -> Any:
    """RE2 never backtracks, so no pattern can hang a worker."""
    import re2  # type: ignore[import-untyped]

    options = re2.Options()
    options.log_errors = False
    options.longest_match = longest
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        raise InputError(
            f"the markup pattern {pattern!r} is not valid: {cause}",
            "Use RE2 syntax, which has no lookaround or backreferences.",
        ) from None
