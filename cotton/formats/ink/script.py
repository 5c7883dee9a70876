"""An Ink file, taken apart into the places that hold text and the code around them."""

import re
from dataclasses import dataclass, field

from cotton.formats.text import TextFile, splice
from cotton.ink.expressions import LETTER, NAME, expression_end, skip_space
from cotton.ink.line import InkSyntaxError, Run, opens_block, read_head, read_run, stray, stretches, walk

# The passage before the first knot. No knot can have this name.
TOP = "(top)"
# By convention it starts a command for the game. Some games start narration with it.
COMMAND = ">>>"
KEYWORDS = rf"(?:VAR|CONST|LIST|EXTERNAL|TODO)(?!{LETTER})|INCLUDE"

# The compiler removes comments first, even from a string and after a backslash.
_COMMENT = re.compile(r"//[^\r\n]*+|/\*.*?(?:\*/|\Z)", re.DOTALL)
_BLANK = re.compile(r"[ \t\r\n]*+")
_REST = r"[^\r\n]*+"
_HEADER = re.compile(rf"(=++)[ \t]*+(?:function[ \t]++)?({NAME}){_REST}")
# A list may go on over several lines.
_CODE = re.compile(rf"LIST[ \t][^=\r\n]*+=\s*+(?:[^,\r\n]*+\s*+,\s*+)*+{_REST}|(?:~|{KEYWORDS}){_REST}")
_LABEL = rf"\([ \t]*+{NAME}[ \t]*+\)"
_CHOICE = re.compile(rf"(?:(?:\*[ \t]*+)++|(?:\+[ \t]*+)++)(?:{_LABEL}[ \t]*+(?:\r?\n)?)?")
_GATHER = re.compile(rf"(?:-(?!>)[ \t]*+)++(?:{_LABEL})?")
_AFTER_CONDITION = re.compile(r"\}[ \t]*+(?:\r?\n[ \t]*+)?")
_SPEAKER_TAG = re.compile(r"#\s*+(?:speaker|character)\s*+[:=]\s*+([^#{]+)", re.IGNORECASE)
_WORDY_STRING = re.compile(r"[^\W\d_]{2}")


@dataclass(frozen=True, slots=True)
class TextSlot:
    """A place that holds text."""

    start: int
    end: int
    # Without the comments within it.
    text: str
    comments: str
    # The bullets or dashes and the label of its line.
    marker: str
    choice: bool
    # Whether the compiler would try to read its first words as a condition.
    may_be_condition: bool
    # The code of its line, on either side.
    before: str
    after: str

    @property
    def tagged_speaker(self) -> str:
        found = _SPEAKER_TAG.search(self.after)
        return found[1].strip() if found else ""


@dataclass(slots=True)
class Passage:
    """A stitch, or a knot up to its first stitch."""

    slots: list[TextSlot] = field(default_factory=list)
    # Each statement that has any code, with an ellipsis for each text.
    code: list[str] = field(default_factory=list)


class Script:
    def __init__(self, file: TextFile, *, narrates: bool = False) -> None:
        file.require_line_feeds()
        self.file, self._narrates = file, narrates
        self.passages = {TOP: Passage()}
        self.includes: list[str] = []
        # What a player may see although it is code.
        self.strings = self.commands = 0
        self._marked = _COMMENT.sub(lambda found: re.sub(r"[^\r\n]", "\0", found[0]), file.text)
        self._text = self._marked.replace("\0", " ")
        self._knot, self._passage, self._marker = "", self.passages[TOP], ""
        # The start and kind of each open block of several lines.
        self._blocks: list[tuple[int, str]] = []
        try:
            self._read()
        except InkSyntaxError as fault:
            raise file.error(fault.at, str(fault), "Correct it, so that the story compiles.") from None

    def _read(self) -> None:
        at = 0
        while (blank := _BLANK.match(self._text, at)) and blank.end() < len(self._text):
            if "\n" in blank[0]:
                self._marker = ""
            count = len(self._passage.slots)
            at = self._statement(blank.end())
            self._keep_code(blank.end(), at, self._passage.slots[count:])
        self._require_closed()

    def _require_closed(self) -> None:
        if self._blocks:
            raise InkSyntaxError(self._blocks[-1][0], "this { is never closed")

    def _keep_code(self, start: int, end: int, slots: list[TextSlot]) -> None:
        code = " ".join(splice(self._text, ((s.start, s.end, "…") for s in slots), start, end).split())
        if code != "…":
            self._passage.code.append(code)

    def _statement(self, at: int) -> int:
        text = self._text
        if header := _HEADER.match(text, at):
            self._enter(header[2], is_knot=len(header[1]) > 1)
            return header.end()
        if code := _CODE.match(text, at):
            self._note_code(code[0])
            return code.end()
        if choice := _CHOICE.match(text, at):
            self._marker += "".join(choice[0].split())
            return self._content(self._after_conditions(choice.end()), choice=True)
        if gather := _GATHER.match(text, at):
            self._marker += "-" if self._blocks else "".join(gather[0].split())
            return self._after_dash(at + 1) if self._blocks else gather.end()
        return self._content(at, choice=False)

    def _enter(self, name: str, *, is_knot: bool) -> None:
        self._require_closed()
        self._knot = name if is_knot else self._knot
        name = name if is_knot else f"{self._knot or TOP}.{name}"
        self._passage = self.passages.setdefault(name, Passage())

    def _note_code(self, code: str) -> None:
        if code.startswith("INCLUDE"):
            self.includes.append(code.removeprefix("INCLUDE").strip())
        elif not code.startswith("TODO"):
            self._count_strings(code)

    def _count_strings(self, code: str) -> None:
        self.strings += sum(bool(_WORDY_STRING.search(string)) for string in code.split('"')[1::2])

    def _after_conditions(self, at: int) -> int:
        """Braces at the start of a choice are always its conditions."""
        while self._text.startswith("{", at):
            end = expression_end(self._text, at + 1)
            if not (closed := end and _AFTER_CONDITION.match(self._text, end)):
                raise InkSyntaxError(at, r"this is no condition; put \ and a space before a choice's text")
            at = closed.end()
        return at

    def _after_dash(self, at: int) -> int:
        """Within a block, a dash starts a branch."""
        end = expression_end(self._text, at) if self._blocks[-1][1] == "condition" else None
        return end + 1 if end is not None and self._text.startswith(":", end) else at

    def _content(self, at: int, *, choice: bool) -> int:
        text = self._text
        while True:
            run = read_run(text, at, choice=choice)
            self._add_slots(run, choice)
            at = run.end
            if at == len(text) or text[at] in "\r\n":
                return at
            if text[at] == "{" and opens_block(text, at):
                head = read_head(text, at)
                self._blocks.append((at, head.kind if head.code else "condition"))
                return head.end
            if text[at] != "}" or not self._blocks:
                raise stray(text, at)
            self._blocks.pop()
            at += 1

    def _add_slots(self, run: Run, choice: bool) -> None:
        nodes = list(walk(run.nodes))
        for node in nodes:
            if node.kind in ("value", "divert"):
                self._count_strings(node.code)
        doubtful = {one.branches[0].start for one in nodes if one.kind == "sequence" and not one.code}
        if self._marker == "-" and self._blocks and self._follows_dash(run.start):
            doubtful.add(skip_space(self._text, run.start))
        for start, end in stretches(run.nodes):
            marked = self._marked[start:end]
            if marked.startswith(COMMAND) and not self._narrates:
                self.commands += 1
                continue
            comments = (
                self.file.text[start + m.start() : start + m.end()] for m in re.finditer("\0+", marked)
            )
            slot = TextSlot(
                start,
                end,
                marked.replace("\0", ""),
                "".join(comments),
                self._marker,
                choice,
                start in doubtful,
                self._text[run.start : start],
                self._text[end : run.end],
            )
            self._passage.slots.append(slot)

    def _follows_dash(self, at: int) -> bool:
        line = self._text[self._text.rfind("\n", 0, at) + 1 : at]
        return line.strip() == "-" and self._blocks[-1][1] == "condition"
