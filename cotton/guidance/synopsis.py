"""The synopsis: a Markdown file that says what the game is about, and then what happens in each scene."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from cotton.errors import InputError
from cotton.formats.limits import check_size
from cotton.text import decode

# In characters. The game's part goes with every request, and a scene's with each of its own.
MOST_FOR_GAME, MOST_FOR_SCENE = 20_000, 4_000

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# What would be read as a heading or a comment. A backslash before it keeps it text, as Markdown has it.
_TO_ESCAPE = re.compile(r"^( {0,3})(?=#)|(?<=<)(?=!--)", re.MULTILINE)
_ESCAPED = re.compile(r"^( {0,3})\\(?=#)|(?<=<)\\(?=!--)", re.MULTILINE)


@dataclass(frozen=True)
class Synopsis:
    game: str = ""
    # By heading: a scene's name, a source file's name, or both as `heading` joins them.
    scenes: Mapping[str, str] = field(default_factory=dict)

    def about(self, file: str, scene: str) -> str:
        """What happens in a scene: the text under the most exact heading that fits it."""
        return next((self._folded[name] for name in names_of(file, scene) if name in self._folded), "")

    def has(self, name: str) -> bool:
        return fold_heading(name) in self._folded

    def folded(self) -> "Synopsis":
        """With its headings as `names_of` spells them."""
        return Synopsis(self.game, self._folded)

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {fold_heading(name): text for name, text in self.scenes.items()}


def heading(file: str, scene: str) -> str:
    """The heading that fits this scene of this file alone, or the whole file if `scene` is empty."""
    return f"{file} > {scene}" if scene else file


def fold_heading(name: str) -> str:
    return " ".join(name.casefold().split())


def names_of(file: str, scene: str) -> list[str]:
    """The folded headings that fit a scene, the most exact first."""
    files = (file, file.rpartition("/")[2])
    return [fold_heading(name) for name in (*(heading(one, scene) for one in files), scene, *files) if name]


def read_synopsis(data: bytes, name: str) -> Synopsis:
    """A first `#` heading is the title. Each heading of the highest level after it starts a scene."""
    check_size(data, name)
    text = re.sub(r"\r\n?", "\n", decode(data, name).text)
    if "\0" in text:
        raise InputError("the file has a NUL character", "Save it as UTF-8 text.", file=name)
    parts: dict[str, list[str]] = {}
    spelled: dict[str, str] = {}
    for title, number, body in _sections(_COMMENT.sub(lambda found: _blank(found[0], name), text)):
        # Pasting two files together repeats headings.
        texts = parts.setdefault(spelled.setdefault(fold_heading(title), title), [])
        if body and body not in texts:
            texts.append(body)
        if sum(map(len, texts)) > (most := MOST_FOR_SCENE if title else MOST_FOR_GAME):
            problem = f"the synopsis of {repr(title) if title else 'the game'} has over {most:,} characters"
            remedy = "Shorten it: it is paid for with every request."
            raise InputError(problem, remedy, file=name, place=f"line {number}")
    joined = {title: "\n\n".join(texts) for title, texts in parts.items()}
    return Synopsis(joined.pop(""), joined)


def write_synopsis(synopsis: Synopsis) -> str:
    """The file's text. Without `game` it has only the scenes, and can be appended to an existing file."""
    parts = [f"# Synopsis\n\n{_escape(synopsis.game)}"] if synopsis.game.strip() else []
    parts += (
        f"## {_escape(' '.join(name.split()))}\n\n{_escape(text)}".rstrip()
        for name, text in synopsis.scenes.items()
    )
    return "\n\n".join(parts) + "\n" if parts else ""


def _blank(comment: str, name: str) -> str:
    if not comment.endswith("-->"):
        raise InputError("a comment that starts with <!-- is never closed", "End it with -->.", file=name)
    return "\n" * comment.count("\n")


def _sections(text: str) -> Iterator[tuple[str, int, str]]:
    """Heading, line number and text. The game's part comes first, with no heading."""
    lines = text.split("\n")
    headings = {at: found for at, line in enumerate(lines) if (found := _HEADING.match(line))}
    first = next((at for at, line in enumerate(lines) if line.strip()), 0)
    start = 0
    if first in headings and headings[first][1] == "#":
        start = first + 1
        del headings[first]
    level = min((len(found[1]) for found in headings.values()), default=0)
    title = ""
    for at in (*(at for at, found in headings.items() if len(found[1]) == level), len(lines)):
        yield title, max(start, 1), _unescape("\n".join(lines[start:at]))
        if at in headings:
            title, start = _unescape(headings[at][2]), at + 1


def _escape(text: str) -> str:
    return _TO_ESCAPE.sub(r"\1\\", "\n".join(text.strip().splitlines()))


def _unescape(text: str) -> str:
    return _ESCAPED.sub(r"\1", text).strip()
