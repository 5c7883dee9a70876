"""Who speaks in a script, and the lines from which one could tell what they are like."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from cotton.drafting.script import MaskedEntry, Script, name_key, spread
from cotton.guidance.glossary import Glossary
from cotton.guidance.terms import Term

_OWN_LINES, _MENTIONS = 16, 6
# Only for choosing the lines worth showing. In another language they are evenly spaced.
_ADDRESSING = re.compile(
    r"\b(?:you|your|thou|du|sie|tu|vous|ты|вы)\b|[你妳您君様]|あなた|お前|さん", re.IGNORECASE
)
_GENDERED = re.compile(
    r"\b(?:s?he|him|his|her|sir|lady|lord|mrs?|miss|son|daughter|brother|sister|father|mother|king|queen)\b"
    r"|[他她彼兄弟姐姉妹父母娘]",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Said:
    line: MaskedEntry
    # Whoever spoke last before it in its scene, if that was someone else.
    after: str = ""


@dataclass(slots=True)
class Speaker:
    name: str
    said: list[Said] = field(default_factory=list)
    # Other people's lines that name them or are said to them.
    mentions: list[MaskedEntry] = field(default_factory=list)

    def sample(self) -> list[Said]:
        """Their own lines, half of them chosen for addressing someone, and then what others say."""
        own = _choose([one.line for one in self.said], _ADDRESSING, _OWN_LINES, _OWN_LINES // 2)
        others = _choose(self.mentions, _GENDERED, _MENTIONS, _MENTIONS)
        return [*(self.said[at] for at in own), *(Said(self.mentions[at]) for at in others)]


def _choose(
    lines: Sequence[MaskedEntry], telling: re.Pattern[str], count: int, most_telling: int
) -> list[int]:
    chosen = spread([at for at, line in enumerate(lines) if telling.search(line.prose)], most_telling)
    rest = [at for at in range(len(lines)) if at not in chosen]
    return sorted([*chosen, *spread(rest, count - len(chosen))])


def find_speakers(script: Script) -> list[Speaker]:
    """Those with the most lines first. Someone who is only addressed, such as the player, has none."""
    speakers: dict[str, Speaker] = {}
    for before, line in zip([None, *script.lines], script.lines, strict=False):
        for name in (line.entry.speaker, line.entry.listener):
            if name.strip() and name_key(name) not in speakers:
                speakers[name_key(name)] = Speaker(name.strip())
        if key := name_key(line.entry.speaker):
            follows = before and (before.file, before.entry.scene) == (line.file, line.entry.scene)
            other = before.entry.speaker if before and follows else ""
            speakers[key].said.append(Said(line, "" if name_key(other) == key else other))
    _add_mentions(speakers, script)
    return sorted(speakers.values(), key=lambda speaker: -len(speaker.said))


def _add_mentions(speakers: dict[str, Speaker], script: Script) -> None:
    names = Glossary(Term(key) for key in speakers if len(key.encode()) > 2)
    mentions: defaultdict[str, list[MaskedEntry]] = defaultdict(list)
    for line in script.lines:
        for key in {*names.find(line.prose), name_key(line.entry.listener)} - {name_key(line.entry.speaker)}:
            mentions[key].append(line)
    for key, speaker in speakers.items():
        speaker.mentions = mentions[key]
