"""Decides which recurring shapes are a game's own markup, and writes a pattern for each."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cotton.markup.line import parse
from cotton.markup.scanner import Profile
from cotton.markup.shapes import Frame, Grade, Sighting, may_have_markup, sightings
from cotton.markup.tags import STYLES

# A source text's translations, as pairs of a locale and a text.
Translations = Callable[[str], Iterable[tuple[str, str]]]

# From the narrowest to the widest.
_BODIES = ("[A-Z]+", "[a-z]+", "[0-9]+", "[A-Z0-9_]+", "[a-z0-9_]+", r"\w+", r"[\w.:|-]+")
_LETTERS = ("[a-z]", "[A-Z]", "[0-9]", "[0-9a-z]", "[0-9A-Za-z]")
_STYLE_END = re.compile(rf"[<\[{{]/(?:{'|'.join(STYLES)})[>\]}}]")
_MOST_LISTED = 100
_MOST_SHAPES = 20


@dataclass(frozen=True, slots=True)
class Shape:
    """A kind of markup that no profile or pattern covers."""

    # In RE2's syntax, ready for `patterns` in cotton.toml.
    pattern: str
    examples: tuple[str, ...]
    # The different source texts that have it.
    lines: int
    # Its uses in lines that are translated, and those of them that the translation keeps.
    translated: int = 0
    kept: int = 0

    def is_in(self, text: str) -> bool:
        return bool(re.search(self.pattern, text, re.ASCII))


class _Evidence(NamedTuple):
    uses: int
    kept: int
    locales: int


# Source texts with the sighting in each.
_Uses = list[tuple[str, Sighting]]


def unexplained(texts: Iterable[str], profile: Profile) -> dict[str, str]:
    """The texts that may have markup beyond the profile's, each with the profile's own masked."""
    masked = {text: parse(text, profile).prose for text in dict.fromkeys(texts) if may_have_markup(text)}
    return {text: prose for text, prose in masked.items() if may_have_markup(prose)}


def learn(prose: Mapping[str, str], translations: Translations = lambda _: ()) -> list[Shape]:
    """The shapes in `unexplained` texts, the commonest first."""
    frames: dict[Frame, _Uses] = defaultdict(list)
    for text, masked in prose.items():
        for sighting in dict.fromkeys(sightings(masked)):
            frames[sighting.frame].append((text, sighting))
    shapes = []
    for frame, uses in frames.items():
        if accepted := _accepted(_recurring(uses) if frame.form == "bare" else uses, translations):
            found = [sighting for _, sighting in accepted]
            examples = tuple(dict.fromkeys(one.token for one in found))[:3]
            evidence = _evidence(accepted, translations)
            pattern = _pattern(frame, found, prose.values())
            shapes.append(Shape(pattern, examples, _lines(accepted), evidence.uses, evidence.kept))
    return sorted(shapes, key=lambda shape: (-shape.lines, shape.pattern))[:_MOST_SHAPES]


def is_styled(text: str) -> bool:
    return "/" in text and bool(_STYLE_END.search(text))


def patterns_line(patterns: Iterable[str]) -> str:
    """The setting for cotton.toml. A literal string keeps backslashes, but cannot hold an apostrophe."""
    quoted = (one.replace("'", r"\x27").replace("\n", r"\n") for one in dict.fromkeys(patterns))
    return "patterns = [" + ", ".join(f"'{one}'" for one in quoted) + "]"


def _lines(uses: _Uses) -> int:
    return len({text for text, _ in uses})


def _recurring(uses: _Uses) -> _Uses:
    """Bare words share no frame, so each has to recur by itself."""
    by_word: dict[str, _Uses] = defaultdict(list)
    for use in uses:
        by_word[use[1].body].append(use)
    return [use for word, own in by_word.items() if len(own) >= (2 if "_" in word else 3) for use in own]


def _accepted(uses: _Uses, translations: Translations) -> _Uses:
    if _lines(uses) < 2:
        return []
    accepted: _Uses = []
    grades: tuple[Grade, ...] = ("sure", "likely", "unsure")
    for grade in grades:
        graded = [use for use in uses if use[1].grade == grade]
        if graded and _is_markup(grade, _evidence(graded, translations)):
            accepted += graded
    sure = [use for use in accepted if use[1].grade == "sure"]
    return accepted if _lines(sure) >= 2 or _lines(accepted) >= 3 else []


def _is_markup(grade: Grade, evidence: _Evidence) -> bool:
    """Translators keep markup and translate prose. One locale that ruins sure markup proves nothing."""
    if grade == "unsure":
        return evidence.uses >= 4 and evidence.kept >= 0.9 * evidence.uses
    translated = evidence.uses >= 3 and evidence.kept < evidence.uses / 3
    return not translated or (grade == "sure" and evidence.locales < 2)


def _evidence(uses: _Uses, translations: Translations) -> _Evidence:
    seen = [(locale, one.token in other) for text, one in uses for locale, other in translations(text)]
    return _Evidence(len(seen), sum(kept for _, kept in seen), len({locale for locale, _ in seen}))


def _pattern(frame: Frame, found: Sequence[Sighting], texts: Iterable[str]) -> str:
    """A general pattern, unless it would take in the game's prose too: then a list of what was seen."""
    bodies = sorted({one.body for one in found}, key=lambda body: (-len(body), body))
    opening, closing = _escaped(frame.opening), _escaped(frame.closing)
    if frame.form == "letter":
        return opening + _narrowest(_LETTERS, bodies) + ("" if any(one.glued for one in found) else r"\b")
    if frame.form == "enclosed" and not closing:
        return f"{opening}[0-9A-Fa-f]{{{len(bodies[0])}}}"
    if frame.form in ("word", "bare"):
        opening, closing = (rf"\B{opening}" if opening else r"\b"), r"\b"
    if frame.form != "bare":
        general = opening + _narrowest(_general_bodies(frame), bodies) + closing
        matches = re.compile(general, re.ASCII).findall
        tokens = {one.token for one in found}
        if len(bodies) > _MOST_LISTED or all(tokens.issuperset(matches(text)) for text in texts):
            return general
    listed = "|".join(map(_escaped, bodies[:_MOST_LISTED]))
    return opening + (f"(?:{listed})" if len(bodies) > 1 else listed) + closing


def _general_bodies(frame: Frame) -> tuple[str, ...]:
    if frame.form == "call":
        bracket = "([{<"[")]}>".index(frame.closing)]
        return (f"[A-Za-z]+{_escaped(bracket)}[^{_escaped(bracket + frame.closing)}]*",)
    return (*_BODIES, f"[^{_escaped(frame.opening[-1] + frame.closing[:1])}]*")


def _narrowest(choices: Sequence[str], bodies: Sequence[str]) -> str:
    return next(one for one in choices if all(re.fullmatch(one, body, re.ASCII) for body in bodies))


def _escaped(text: str) -> str:
    """`re.escape` would also escape #, & and ~, which makes a pattern hard to read."""
    return re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", text)
