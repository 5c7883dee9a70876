"""The spoken lines of Dialogue Manager's and Dialogic's scripts. Their exports say less about each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from cotton.entries import Entry
from cotton.formats.godot.tables import CHOICE

_DIALOGUE_CODE = re.compile(
    r"#|=>|\$>|(?:import|using|if|elif|while|match|when|do!?|set) |else\b:?$|else if "
)
_WEIGHT = re.compile(r"(?:%[\d.]*(?: \[if [^\]]*\])?|\|)(?: +|$)")
_STATIC_ID = re.compile(r"\[(?:ID|TR):([^\]]*)\]")
_RESPONSE_CODE = re.compile(r" =>.*|\[if [^\]]*/\]|\[if [^\]]*\](?!.*\[/if\])")
_DIALOGUE_SPEAKER = re.compile(r"(.+?)(?<!\\): ")
_TIMELINE_CODE = re.compile(
    r"#|\[[^\]]*\]$|(?:set|if|elif|join|leave|update|label|jump|do|audio) |(?:else|return)\b:?$"
)
_TIMELINE_SPEAKER = re.compile(r'(?:"([^"]*)"|([^(:\s]+))(?: *\([^:]*\))?\s*(?<!\\):')
_CHOICE_CODE = re.compile(r"(?<!\\)\|.*|\[if .*")
_UNSEEN = re.compile(r"\[#[^\]]*\]|\\n|[\\\s]")


@dataclass(frozen=True, slots=True)
class Spoken:
    # The key that the add-on exports it under, if it has a static one.
    id: str
    text: str
    speaker: str
    scene: str
    note: str

    @property
    def name(self) -> str:
        return self.id or comparable(self.text)


def comparable(text: str) -> str:
    """Without the tags, escapes and spacing that a script has and its export may not."""
    return _UNSEEN.sub("", text)


def names_of(entry: Entry) -> tuple[str, ...]:
    """The names that a script's line may have, if this is its entry in an export."""
    key = entry.key.removeprefix("dialogue|")
    return (key, comparable(key), *filter(None, [entry.context]))


def read_script(text: str, path: str) -> list[Spoken]:
    file = PurePosixPath(path)
    read = _timeline if file.suffix.lower() == ".dtl" else _dialogue
    return [line for line in read(text, file.stem) if line.text]


def _dialogue(script: str, stem: str) -> Iterator[Spoken]:
    scene, notes = stem, list[str]()
    for line in _statements(script):
        if line.startswith("~"):
            scene = f"{stem}/{line[1:].strip()}"
        elif line.startswith("##"):
            notes.append(line[2:].strip())
        elif not _DIALOGUE_CODE.match(line):
            static = _STATIC_ID.search(line)
            text = _STATIC_ID.sub("", line)
            if text.startswith("- "):
                text, notes = _RESPONSE_CODE.sub("", text[2:]), notes or [CHOICE]
            speaker = _DIALOGUE_SPEAKER.match(text)
            text = text[speaker.end() :] if speaker else text
            name = speaker[1].strip() if speaker else ""
            yield Spoken(static[1] if static else "", text.strip(), name, scene, "\n".join(notes))
            notes = []


def _statements(script: str) -> list[str]:
    """Without their random weights. What is indented under a spoken line carries it on."""
    statements: list[str] = []
    spoken_at: int | None = None
    for raw in filter(str.strip, script.splitlines()):
        line, indent = raw.strip(), len(raw) - len(raw.lstrip())
        line = line[weight.end() :] if (weight := _WEIGHT.match(line)) else line
        is_spoken = bool(line) and not (line.startswith(("~", "- ")) or _DIALOGUE_CODE.match(line))
        if is_spoken and spoken_at is not None and indent > spoken_at:
            statements[-1] += f"\n{line}"
        else:
            statements.append(line)
            spoken_at = indent if is_spoken else None
    return statements


def _timeline(script: str, stem: str) -> Iterator[Spoken]:
    scene = stem
    # A backslash at the end carries a text on.
    for line in map(str.strip, re.split(r"(?<!\\)(?<!\\\r)\n", script)):
        text, _, id_ = (part.strip() for part in line.partition("#id:"))
        if line.startswith("label "):
            scene = f"{stem}/{text[6:].partition('(')[0].strip()}"
        if _TIMELINE_CODE.match(text):
            continue
        spoken = Spoken(id_ and f"Text/{id_}/text", text, "", scene, "")
        if text.startswith("-"):
            text = _CHOICE_CODE.sub("", text[1:]).strip()
            yield replace(spoken, id=id_ and f"Choice/{id_}/text", text=text, note=CHOICE)
        elif speaker := _TIMELINE_SPEAKER.match(text):
            name = speaker[1] or speaker[2] or ""
            yield replace(spoken, text=text[speaker.end() :].strip(), speaker="" if name == "_" else name)
        else:
            yield spoken
