"""A script's scenes, and as much of each as a summary is worth."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from cotton.drafting.script import MaskedEntry, Script, excerpt, spread
from cotton.guidance.synopsis import heading

_GAME_BYTES, _SCENE_BYTES, _LINE_BYTES = 24_000, 8_000, 300
# Up to this many lines, scenes are read whole. Of a longer script, about as much is read in all.
_READ_WHOLE = 8_000
_PASSAGE = 3


@dataclass(frozen=True, slots=True)
class Scene:
    file: str
    name: str
    lines: Sequence[MaskedEntry]

    @property
    def heading(self) -> str:
        return heading(self.file, self.name)

    @property
    def most_words(self) -> int:
        """For its summary."""
        return min(max(len(self.lines), 10), 50)


def find_scenes(script: Script) -> list[Scene]:
    """A file's lines that name no scene are one. A single line needs no summary."""
    lines: defaultdict[tuple[str, str], list[MaskedEntry]] = defaultdict(list)
    for line in script.lines:
        lines[line.file, line.entry.scene].append(line)
    return [Scene(file, name, own) for (file, name), own in lines.items() if len(own) > 1]


def worth_a_summary(scenes: Sequence[Scene], script: Script) -> list[Scene]:
    """Summaries of thousands of tiny scenes would cost much of a translation, so the longest go first."""
    most = max(len(script.lines) // 10, 500)
    kept = sorted(range(len(scenes)), key=lambda at: -len(scenes[at].lines))[:most]
    return [scenes[at] for at in sorted(kept)]


def scene_text(scene: Scene, script: Script) -> str:
    share = min(_READ_WHOLE / len(script.lines), 1)
    return _passages(scene.lines, max(round(share * len(scene.lines)), 2 * _PASSAGE), _SCENE_BYTES)


def game_text(script: Script) -> str:
    """Speech and narration say more of a game than its menus do."""
    telling = [line for line in script.lines if line.entry.speaker or len(line.prose.encode()) > 40]
    return _passages(telling or script.lines, len(script.lines), _GAME_BYTES)


def _passages(lines: Sequence[MaskedEntry], most_lines: int, most_bytes: int) -> str:
    """The start, the end and short passages between, with a row of … for each gap."""
    usual = sum(len(_row(line).encode()) + 1 for line in spread(lines, 100)) / min(len(lines), 100)
    count = min(most_lines, int(most_bytes / usual))
    if count >= len(lines):
        return "\n".join(map(_row, lines))
    starts = spread(range(len(lines) - _PASSAGE + 1), count // _PASSAGE)
    shown = sorted({start + step for start in starts for step in range(_PASSAGE)})
    gaps = set(shown[1:]) - {at + 1 for at in shown}
    return "\n".join("…\n" * (at in gaps) + _row(lines[at]) for at in shown)


def _row(line: MaskedEntry) -> str:
    text = excerpt(line.entry.text, _LINE_BYTES)
    return f"{line.entry.speaker}: {text}" if line.entry.speaker else text
