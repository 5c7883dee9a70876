"""Possible terms in Chinese and Japanese, found without a dictionary."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from cotton.drafting.candidates.leads import Lead, common_words
from cotton.markup.line import MASK

_HAN = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_KATAKANA = "[ァ-ヺ][ァ-ヺー]+(?:[・＝][ァ-ヺ][ァ-ヺー]+)*"
_HAN_RUN = re.compile(f"[{_HAN}]{{2,}}")
_KATAKANA_RUN = re.compile(_KATAKANA)
# Such as 勇者の剣, 魔導ギルド and エルフ族.
_JAPANESE_COMPOUND = re.compile(f"(?:[{_HAN}]+|{_KATAKANA})(?:の?(?:[{_HAN}]+|{_KATAKANA}))?")
_HONOURED = re.compile(
    f"([{_HAN}]{{1,4}}?|{_KATAKANA})(?:さん|さま|ちゃん|くん|[様君殿](?![{_HAN}])|先輩|先生)"
)
# Writers set a term off with brackets or a colour. Japanese keeps 「」 for speech.
_SET_OFF = re.compile(rf"[『【《〈〔“「{MASK}]([{_HAN}ァ-ヺー・·の]{{2,10}})(?=[』】》〉〕”」{MASK}])")
# Pronouns and particles, in both scripts. No term has one inside it.
_CHINESE_BREAKS = re.compile("[的了是我你妳您他她它们們这這那吗嗎呢吧啊呀哦喔嗯么麼很也就都请請没沒]")
# These may stand inside a term, but hardly at its edge.
_CHINESE_EDGES = frozenset(
    "在和与與或把被让讓给給从從对對为為个個着著过過还還又要会會有不到去来來说說将將以之及于於后後时時"
)
_LONGEST = 8


def leads(texts: Sequence[str], language: str) -> Iterator[Lead]:
    common = common_words(language)
    found = _japanese(texts) if language == "ja" else _chinese(texts)
    yield from (lead for lead in found if lead.text not in common)
    inside = Counter(match[1] for text in texts for match in _SET_OFF.finditer(text) if _is_inside(match))
    for term, count in inside.items():
        if term not in common and not (language == "zh" and _CHINESE_BREAKS.search(term)):
            yield Lead(term, "name", 4 + 1.5 * math.log2(count))


def _is_inside(match: re.Match[str]) -> bool:
    """Text that merely lies between two placeholders or tags is not set off."""
    closing = match.string[match.end()]
    if MASK in (match[0][0], closing):
        return match[0][0] == closing and match.string.count(MASK, 0, match.start()) % 2 == 0
    return len(match.string) > len(match[0]) + 1


def _lines_with(pattern: re.Pattern[str], texts: Sequence[str]) -> Counter[str]:
    return Counter(found for text in texts for found in dict.fromkeys(pattern.findall(text)))


def _japanese(texts: Sequence[str]) -> Iterator[Lead]:
    """A change of script marks where a word ends."""
    for name, count in _lines_with(_HONOURED, texts).items():
        if len(name) > 1:
            yield Lead(name, "name", 5 + 1.5 * math.log2(count))
    for pattern, weight in ((_KATAKANA_RUN, 1.5), (_HAN_RUN, 1.0), (_JAPANESE_COMPOUND, 0.8)):
        for term, count in _lines_with(pattern, texts).items():
            if count > 1 and 1 < len(term) <= 2 * _LONGEST:
                brevity = 0.8 if len(term) == 2 else 1
                yield Lead(term, "recurring", weight * brevity * min(1 + math.log2(count), 6))


def _chinese(texts: Sequence[str]) -> Iterator[Lead]:
    """A word recurs among varied neighbours, and its parts seldom go without each other."""
    runs = [run for text in texts for run in _HAN_RUN.findall(_CHINESE_BREAKS.sub(" ", text))]
    counts = _repeats(runs)
    characters = Counter("".join(texts))
    # For each string, how often its commonest neighbour stands before it, and after it.
    bound: defaultdict[str, int] = defaultdict(int)
    for longer, count in counts.items():
        for part in (longer[1:], longer[:-1]):
            bound[part] = max(bound[part], count)
    for term, count in counts.items():
        if len(term) > _LONGEST or bound[term] > 0.8 * count or {term[0], term[-1]} & _CHINESE_EDGES:
            continue
        parts = ((term[:cut], term[cut:]) for cut in range(1, len(term)))
        cohesion = min(count / min(counts[part] or characters[part] for part in pair) for pair in parts)
        if cohesion >= 0.2:
            weight = (0.4 + 0.8 * cohesion) * (0.8 if len(term) == 2 else 1.1)
            yield Lead(term, "recurring", weight * min(1 + math.log2(count), 6))


def _repeats(runs: list[str]) -> Counter[str]:
    """The strings that occur more than once, up to one character longer than a term may be."""
    repeats = Counter[str]()
    places = [(run, start) for run in runs for start in range(len(run) - 1)]
    for length in range(2, _LONGEST + 2):
        places = [(run, start) for run, start in places if start + length <= len(run)]
        counts = Counter(run[start : start + length] for run, start in places)
        repeats.update({text: count for text, count in counts.items() if count > 1})
        places = [(run, start) for run, start in places if run[start : start + length] in repeats]
    return repeats
