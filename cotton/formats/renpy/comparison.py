"""Holds one language's folder in game/tl against the game's scripts."""

import re
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz import fuzz, process

from cotton.formats.renpy.blocks import TranslationFile, Unit
from cotton.formats.renpy.script import Choice, Say, SayContent, Script, evened, joins_dialogue, say_contents
from cotton.formats.renpy.syntax import STRING, decode

# An id is the label, a hash of the line and, for a repeated line, a number.
_GENERATED_ID = re.compile(r"(?:(?P<label>\w+)_)?(?P<hash>[0-9a-f]{8})(?:_\d{1,7})?")
_MARKUP = re.compile(r"\{[^{}]*\}|\[[^\[\]]*\]")
# How alike, out of 100, a string must be to a later one to count as its earlier wording.
_ALIKE = 80
_QUESTIONS_TOLD = 3

# A file's path within its language's folder, and a key in it.
Home = tuple[str, str]


class Cue(NamedTuple):
    """What the scripts tell of one block or pair."""

    speaker: str = ""
    scene: str = ""
    note: str = ""
    # Its place among all the game's lines, if it is dialogue or a choice.
    order: int | None = None


class Mention(NamedTuple):
    """A text in a script, whose path is relative to game/."""

    script: str
    row: int
    text: str


@dataclass(slots=True)
class Comparison:
    cues: dict[Home, Cue] = field(default_factory=dict)
    # The blocks and pairs that Ren'Py left behind when their lines were changed or removed.
    orphans: set[Home] = field(default_factory=set)
    # The texts that have no block or pair: the scripts changed after the folder was generated.
    missing: list[Mention] = field(default_factory=list)
    # The lines that changed under an `id` clause. Ren'Py never updates such a block.
    changed_under_id: list[Mention] = field(default_factory=list)
    # The characters' names that lack `_()` and have no pair.
    untranslatable_names: list[Mention] = field(default_factory=list)


def compare(scripts: Mapping[str, Script], files: Mapping[str, TranslationFile]) -> Comparison:
    """Both are by path, relative to game/ and to the language's folder. Ren'Py ignores which file a block
    is in, so the whole game is compared at once."""
    return _Comparer(scripts, files).compare()


class _Comparer:
    def __init__(self, scripts: Mapping[str, Script], files: Mapping[str, TranslationFile]) -> None:
        self._scripts, self._result = scripts, Comparison()
        units = {(path, key): unit for path, file in files.items() for key, unit in file.units.items()}
        self._blocks = {home: unit for home, unit in units.items() if unit.id and unit.source.strip()}
        self._pairs = {unit.source: (home, unit) for home, unit in reversed(units.items()) if not unit.id}
        self._by_id = {unit.id: home for home, unit in units.items() if unit.id}
        # The blocks that no line has taken yet, by label and content.
        self._free: dict[Hashable, deque[Home]] = defaultdict(deque)
        for home, unit in self._blocks.items():
            self._free[_label_of(unit), _content_of(unit)].append(home)
        characters = (one for script in scripts.values() for one in script.characters)
        self._names = {one.variable: one.name for one in reversed(list(characters))}
        self._marked = {text for script in scripts.values() for text in script.marked}
        self._other_strings = {text for script in scripts.values() for text in script.other_strings}
        self._choices: dict[str, list[Choice]] = defaultdict(list)

    def compare(self) -> Comparison:
        for order, (path, line) in enumerate(self._lines()):
            if isinstance(line, Say):
                self._place_say(path, line, order)
            else:
                self._place_choice(path, line, order)
        self._explain_choices()
        self._place_strings()
        # Ren'Py extracts a module only if the game loads it, which takes running the game.
        self._result.missing = [one for one in self._result.missing if not one.script.endswith(".rpym")]
        # Until a changed script is generated again, its old blocks wait for the lines that succeed them.
        waiting = {translation_path(one.script) for one in self._result.missing}
        orphans = (*self._orphaned_blocks(), *self._orphaned_pairs())
        self._result.orphans = {home for home in orphans if home[0] not in waiting}
        return self._result

    def _lines(self) -> Iterator[tuple[str, Say | Choice]]:
        own = {word for script in self._scripts.values() for word in script.own_statements}
        for path, script in self._scripts.items():
            for line in script.lines:
                if (
                    line.text.strip()
                    if isinstance(line, Choice)
                    else line.content.text and line.speaker not in own
                ):
                    yield path, line

    def _place_say(self, path: str, say: Say, order: int) -> None:
        mention, home = Mention(path, say.row, say.content.text), self._by_id.get(say.id)
        for label in () if say.id else (say.label, say.alternate or say.label):
            if free := self._free.get((label.replace(".", "_"), say.content)):
                home = free.popleft()
                break
        if home is None:
            self._result.missing.append(mention)
            return
        if say.id and home in self._blocks and evened(self._blocks[home].source) != say.content.text:
            self._result.changed_under_id.append(mention)
        note = f'Follows the choice "{say.follows}".' if say.follows else ""
        self._result.cues[home] = Cue(self._name_of(say.speaker), say.label, note, order)

    def _place_choice(self, path: str, choice: Choice, order: int) -> None:
        if choice.text in self._pairs:
            self._choices[choice.text].append(choice)
            home = self._pairs[choice.text][0]
            if home[0] == translation_path(path):
                self._result.cues.setdefault(home, Cue(scene=choice.label, order=order))
        else:
            self._result.missing.append(Mention(path, choice.row, choice.text))

    def _explain_choices(self) -> None:
        """Equal choices share one pair, so its translation has to answer all their questions."""
        for text, choices in self._choices.items():
            asked = (self._quote(one.answers) for one in choices if one.answers and not one.is_caption)
            questions = list(dict.fromkeys(asked))[:_QUESTIONS_TOLD]
            note = "The caption of a menu" if choices[0].is_caption else "A menu choice"
            note += f", in answer to {' and to '.join(questions)}" if questions else "."
            home = self._pairs[text][0]
            self._result.cues[home] = self._result.cues.get(home, Cue())._replace(note=note)

    def _quote(self, question: Say | str) -> str:
        if isinstance(question, str):
            return f'"{question}"'
        speaker = self._name_of(question.speaker) or question.speaker
        return f'{speaker}: "{question.content.text}"'.removeprefix(": ")

    def _name_of(self, speaker: str) -> str:
        """Empty where the game shows no fixed name, as for `[player]` or `???`."""
        name = _quoted_name(speaker) or self._names.get(speaker.removeprefix("character."), "")
        return evened(re.sub(r"\{[^{}]*\}", "", name)) if _has_words(name) else ""

    def _place_strings(self) -> None:
        names: dict[str, Mention] = {}
        for path, script in self._scripts.items():
            marked = (Mention(path, row, text) for text, row in script.marked.items())
            self._result.missing += (
                one for one in marked if one.text.strip() and one.text not in self._pairs
            )
            quoted = ((one.row, _quoted_name(one.speaker)) for one in script.lines if isinstance(one, Say))
            for row, name in (*((one.row, one.name) for one in script.characters), *quoted):
                names.setdefault(name, Mention(path, row, name))
        for name, mention in names.items():
            if name in self._pairs:
                self._result.cues.setdefault(self._pairs[name][0], Cue(note="A character's name."))
            elif _has_words(name) and name not in self._marked:
                self._result.untranslatable_names.append(mention)

    def _orphaned_blocks(self) -> Iterator[Home]:
        """Only where it is certain: the block's script was read, and has its text in no unknown form."""
        labels = {name.replace(".", "_") for script in self._scripts.values() for name in script.labels}
        paths = set(map(translation_path, self._scripts))
        said = {one.content.text for _, one in self._lines() if isinstance(one, Say)}
        hashes: dict[Hashable, set[str]] = defaultdict(set)
        for home in self._blocks.keys() & self._result.cues.keys():
            hashes[_label_of(self._blocks[home]), _content_of(self._blocks[home])].add(
                _hash_of(self._blocks[home])
            )
        for home, unit in self._blocks.items():
            if home in self._result.cues or not (home[0] in paths or _label_of(unit) in labels):
                continue
            # Of two blocks that read alike and have different hashes, either may be the one in use.
            twins = hashes.get((_label_of(unit), _content_of(unit)))
            unrecognised = evened(unit.source) in self._other_strings and evened(unit.source) not in said
            if not unrecognised and (twins is None or _hash_of(unit) in twins):
                yield home

    def _orphaned_pairs(self) -> Iterator[Home]:
        """A pair may serve code that builds its string, so it is an orphan only once it has a successor."""
        used = self._marked | self._choices.keys()
        live: dict[str, list[Unit]] = defaultdict(list)
        for text in used & self._pairs.keys():
            live[self._pairs[text][0][0]].append(self._pairs[text][1])
        for text, (home, unit) in self._pairs.items():
            generated = any(re.fullmatch(r"# game/.+\.rpym?:\d+", line.code) for line in unit.lead)
            if generated and text not in used and evened(text) not in self._other_strings:
                later = [one.source for one in live[home[0]] if one.header.start > unit.header.start]
                if process.extractOne(text, later, scorer=fuzz.ratio, score_cutoff=_ALIKE):
                    yield home


def _label_of(unit: Unit) -> str:
    generated = _GENERATED_ID.fullmatch(unit.id)
    return (generated["label"] or "") if generated else unit.id


def _hash_of(unit: Unit) -> str:
    generated = _GENERATED_ID.fullmatch(unit.id)
    return generated["hash"] if generated else ""


def _content_of(unit: Unit) -> SayContent | None:
    before = []
    for code in (line.code[1:].strip() for line in unit.lines if line.code.startswith("#")):
        if joins_dialogue(code):
            before.append(code)
        elif found := say_contents(code, before):
            return found[0]
    return None


def translation_path(script: str) -> str:
    return script.removesuffix("m")


def _quoted_name(speaker: str) -> str:
    return decode(speaker, say=False) if re.fullmatch(STRING, speaker) else ""


def _has_words(name: str) -> bool:
    return any(map(str.isalpha, _MARKUP.sub("", name)))
