"""Puts the finders' leads in order, and counts the best of them as a glossary would match them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from cotton.drafting.candidates import spaced, unspaced
from cotton.drafting.candidates.leads import Lead, Sign, common_words
from cotton.drafting.script import MaskedEntry, Script, term_key
from cotton.guidance.glossary import Glossary
from cotton.guidance.glossary.words import LETTER, UNSPACED, is_unspaced
from cotton.guidance.terms import Term
from cotton.markup.line import MASK

_LABEL_WORD = rf"(?:{LETTER}|(?![・])[{UNSPACED}])+"
_LABEL = re.compile(rf"{_LABEL_WORD}(?:[ '’・·-]{_LABEL_WORD}){{0,3}}")
_AROUND_A_LABEL = f" \t\n\u3000:：{MASK}"
# A key or context that says that its line names something.
_NAMING = re.compile(r"(?:name|title)s?\W*$|^\W*(?:item|weapon|skill|place|location|npc)", re.IGNORECASE)
_SIGNS: tuple[Sign, ...] = ("name", "label", "recurring")


@dataclass(frozen=True, slots=True)
class Candidate:
    term: str
    sign: Sign
    # Those in which it occurs, other than inside a longer candidate.
    lines: Sequence[MaskedEntry]


def most_candidates(lines: int) -> int:
    """A script's vocabulary grows far more slowly than the script."""
    return max(round(35 * math.cbrt(lines)), 100)


def find_candidates(script: Script) -> list[Candidate]:
    """The likeliest first."""
    limit = most_candidates(len(script.lines))
    texts = list(dict.fromkeys(line.prose for line in script.lines))
    finder = unspaced if script.language in ("zh", "ja") else spaced
    labels = list(_labels(script))
    leads = _merged([*finder.leads(texts, script.language), *labels, *_speakers(script)])[: 2 * limit]
    named = {term_key(lead.text) for lead in labels if lead.score > 1}
    lines = _occurrences(leads, script)
    kept = [
        lead
        for lead in leads
        if len(lines[lead.text]) > (0 if lead.sign == "name" or term_key(lead.text) in named else 1)
    ][:limit]
    # A lead that was dropped no longer hides the shorter ones inside it.
    lines = _occurrences(kept, script)
    return [Candidate(lead.text, lead.sign, lines[lead.text]) for lead in kept]


def as_label(prose: str) -> str:
    """A line that is only a word or a short phrase, without its markup and colon. Otherwise empty."""
    text = prose.strip(_AROUND_A_LABEL)
    longest = 12 if is_unspaced(text) else 40
    return text if 1 < len(text) <= longest and _LABEL.fullmatch(text) and text[0].isalpha() else ""


def _labels(script: Script) -> Iterator[Lead]:
    """Items, places and skills are usually lines of their own."""
    common, scores = common_words(script.language), dict[str, float]()
    for line in script.lines:
        entry = line.entry
        if not entry.speaker and (label := as_label(line.prose.removeprefix("The "))):
            hints = (entry.context, entry.note, "" if entry.text in entry.key else entry.key)
            if any(map(_NAMING.search, hints)):
                scores[label] = 3
            elif not all(word in common for word in label.lower().split()):
                scores.setdefault(label, 1)
    return (Lead(label, "label", score) for label, score in scores.items())


def _speakers(script: Script) -> Iterator[Lead]:
    """Those whom no line names drop out when they are counted."""
    names = Counter(name for line in script.lines for name in (line.entry.speaker, line.entry.listener))
    return (Lead(name, "name", 8) for name in names if name and as_label(name) == name and not name.islower())


def _merged(leads: Iterable[Lead]) -> list[Lead]:
    """One for each term, the best first. Different signs of one term add up."""
    by_term: defaultdict[str, dict[Sign, Lead]] = defaultdict(dict)
    for lead in sorted(leads, key=lambda lead: lead.score):
        by_term[term_key(lead.text)][lead.sign] = lead
    merged = []
    for signs in by_term.values():
        first = next(signs[sign] for sign in _SIGNS if sign in signs)
        # A heading's capitals are not the term's.
        text = signs["recurring"].text if first.sign == "label" and "recurring" in signs else first.text
        score = sum(lead.score for lead in signs.values()) + ("label" in signs and len(signs) > 1)
        merged.append(Lead(text, first.sign, score))
    return sorted(merged, key=lambda lead: (-lead.score, lead.text))


def _occurrences(leads: Sequence[Lead], script: Script) -> defaultdict[str, list[MaskedEntry]]:
    glossary, common = Glossary(Term(lead.text) for lead in leads), common_words(script.language)
    # The name Will is not in every line that has `will`.
    exact = {lead.text for lead in leads if lead.sign == "name" and lead.text.lower() in common}
    found: defaultdict[str, list[MaskedEntry]] = defaultdict(list)
    for line in script.lines:
        for term in glossary.find(line.prose):
            if term not in exact or term in line.prose:
                found[term].append(line)
    return found
