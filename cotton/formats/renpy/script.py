"""What one of a game's scripts says: its dialogue and menus in order, and its characters."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cotton.formats.renpy.statements import LITERAL, TRIPLE, Statement, read_statements
from cotton.formats.renpy.syntax import STRING, WHO, decode
from cotton.formats.text import TextFile

# Statements whose blocks are in another language than the script's.
_NO_DIALOGUE = re.compile(
    r"(?:init\b(?!\s*-?\d*\s*:)|\$|(?:python|screen|transform|image|layeredimage|style|show|scene|camera"
    r"|testcase|testsuite|translate|define|default)(?![\w.]))"
)
_KEYWORDS = re.compile(
    r"(?:voice|play|queue|stop|hide|call|jump|return|with|window|pause|if|elif|while|set)(?![\w.])"
)
_SAY = re.compile(
    rf"(?P<who>(?!{TRIPLE}){STRING}\s*+(?=[\"'`])|{WHO})(?P<what>{LITERAL})"
    r"\s*+(?P<clauses>(?:\(|with\b|nointeract\b|id\b)[\s\S]*)?"
)
_LABEL = re.compile(
    r"(?:label|menu)\s+(?P<name>[\w.]+)(?![\s\S]*\bhide\s*:$)|call\s.*\bfrom\s+(?P<back>[\w.]+)$"
)
_MENU = re.compile(r"menu\b[\s\S]*:")
_CHOICE = re.compile(rf"(?P<what>{LITERAL})\s*+(?:(?:(?:\(|if\b)[\s\S]*)?:)?")
_CHARACTER = re.compile(
    r"(?:(?:define|default)\s+(?:-?\d+\s+)?|\$\s*)?(?:store\.)?(?:character\.)?(?P<variable>[\w.]+)\s*=\s*"
    r"(?!Dynamic)\w*Character\s*\((?P<arguments>[\s\S]*)\)"
)
_NAME = re.compile(rf"(?:^|\bname\s*=)\s*+(?:_{{1,2}}\s*\(\s*)?u?(?P<name>{STRING})\s*+(?:[,)]|$)")
_MARKED = re.compile(rf"\b__?\s*\(\s*[uU]?({STRING})\s*\)")
_REGISTERED = re.compile(r"""\bregister_statement\s*\(\s*u?["'](\w+)""")
_MONOLOGUE = {"double": r"\n\s*\n", "single": r"\n", "none": r"\A(?!)"}


class SayContent(NamedTuple):
    """All that Ren'Py makes a block's id from, but for the label and whatever spacing it ignores."""

    # The speaker's variable or quoted name, and the image attributes.
    who: tuple[str, ...]
    text: str
    clauses: tuple[str, ...]
    # The `voice` and `nvl clear` statements that go into the block with it.
    before: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Say:
    row: int
    content: SayContent
    label: str
    # The variable, or the name in its quotes. An `extend` has that of the line that it continues.
    speaker: str
    # What an `id` clause pins.
    id: str = ""
    # The menu choice that leads straight to it.
    follows: str = ""
    # The last label that begins with an underscore, which older versions put in the id.
    alternate: str = ""


@dataclass(frozen=True, slots=True)
class Choice:
    """An item of a menu. One that cannot be chosen is its caption."""

    row: int
    text: str
    label: str
    # The menu's question, or else the line just before the menu.
    answers: Say | str | None
    is_caption: bool = False


@dataclass(frozen=True, slots=True)
class Character:
    row: int
    variable: str
    name: str


@dataclass(slots=True)
class Script:
    lines: list[Say | Choice] = field(default_factory=list)
    characters: list[Character] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)
    # The strings in `_()`, with their rows.
    marked: dict[str, int] = field(default_factory=dict)
    # Every string outside the dialogue, with its spacing evened. One may be a line that was not recognised.
    other_strings: set[str] = field(default_factory=set)
    # The first words of the game's own statements, which can look like a speaker.
    own_statements: set[str] = field(default_factory=set)


def read_script(file: TextFile) -> Script:
    reader = _Reader()
    reader.read(read_statements(file))
    return reader.script


def say_contents(
    code: str, before: Sequence[str] = (), paragraph: str = _MONOLOGUE["double"]
) -> list[SayContent]:
    """Empty unless the statement is dialogue. A string in triple quotes has a line for each paragraph."""
    if _KEYWORDS.match(code) or not (say := _SAY.fullmatch(code)):
        return []
    literals = [say["what"]]
    if re.match(TRIPLE, say["what"]):
        literals = [f'"{one.strip()}"' for one in re.split(paragraph, say["what"][3:-3]) if one.strip()]
    who = tuple(re.findall(rf"{STRING}|@|[^\s@\"']+", say["who"]))
    # A menu adds `nointeract` by itself, and Ren'Py puts the clauses in an order of its own.
    clauses = tuple(sorted(set(re.findall(r"\w+", say["clauses"] or "")) - {"nointeract"}))
    found, leading = [], tuple("".join(one.split()) for one in before)
    for text in (evened(decode(literal, say=True)) for literal in literals):
        if text == "{clear}" and len(literals) > 1:
            leading += ("nvlclear",)
        else:
            found.append(SayContent(who, text, clauses, leading))
            leading = ()
    return found


def joins_dialogue(code: str) -> bool:
    """Whether the statement goes into the block of the line after it."""
    return bool(re.match(r"voice\s|nvl\s+clear\b", code))


def evened(text: str) -> str:
    return " ".join(text.split())


class _Reader:
    def __init__(self) -> None:
        self.script = Script()
        self._global_label = self._label = self._alternate = self._speaker = ""
        self._paragraph = _MONOLOGUE["double"]

    def read(self, block: Sequence[Statement], follows: str = "", last: Say | None = None) -> None:
        """`last` is the line that a player has just read when the block begins."""
        before: list[str] = []
        for statement in block:
            code = statement.code
            if _NO_DIALOGUE.match(code):
                self._read_code(statement)
            elif says := self._read_says(statement, before, follows):
                last, follows = says[-1], ""
            else:
                self._note_strings(statement)
                self._note_label(code)
                if mode := re.fullmatch(r"rpy\s+monologue\s+(double|single|none)", code):
                    self._paragraph = _MONOLOGUE[mode[1]]
                if _MENU.fullmatch(code):
                    self._read_menu(statement.block, last)
                    last = None
                elif statement.block or code.startswith(("label ", "jump ", "call ", "return")):
                    # Past a branch or a jump, which line came last depends on the play.
                    self.read(statement.block, last=last)
                    last, follows = last if self._is_silent(statement) else None, ""
            before = [*before, code] if joins_dialogue(code) else []

    def _is_silent(self, statement: Statement) -> bool:
        """Whether play goes on below the statement, with no line said within it."""
        spoke = bool(self.script.lines) and self.script.lines[-1].row > statement.row
        return not spoke and not statement.code.startswith(("jump ", "call ", "return"))

    def _read_says(self, statement: Statement, before: Sequence[str] = (), follows: str = "") -> list[Say]:
        says = []
        for content in [] if statement.block else say_contents(statement.code, before, self._paragraph):
            speaker = content.who[0] if content.who else ""
            self._speaker = self._speaker if speaker == "extend" else speaker
            pinned = "id" in content.clauses and re.search(r"\bid\s+(\w+)[^\"']*$", statement.code)
            id = pinned[1] if pinned else ""
            says.append(Say(statement.row, content, self._label, self._speaker, id, follows, self._alternate))
            follows = ""
        self.script.lines += says
        return says

    def _read_menu(self, items: Sequence[Statement], last: Say | None) -> None:
        question: Say | str | None = last
        label = self._label
        for item in items:
            if choice := _CHOICE.fullmatch(item.code):
                # A menu formats its items before it looks up their translations.
                text = decode(choice["what"], say=True).replace("%%", "%")
                self._note_strings(item)
                self.script.lines.append(Choice(item.row, text, label, question, not item.block))
                self.read(item.block, text)
                question = question if item.block or not text.strip() else text
            elif says := self._read_says(item):
                question = says[-1]

    def _note_label(self, code: str) -> None:
        if not (match := _LABEL.match(code)):
            return
        name = match["name"] or match["back"]
        if name.startswith("."):
            name = self._global_label + name
        elif match["name"]:
            self._global_label = name.partition(".")[0]
        self.script.labels.add(name)
        self._label, self._alternate = (self._label, name) if name.startswith("_") else (name, "")

    def _read_code(self, statement: Statement) -> None:
        for one in _flattened(statement):
            self._note_strings(one)
            self.script.own_statements.update(_REGISTERED.findall(one.code))
            defined = _CHARACTER.fullmatch(one.code)
            named = defined and _NAME.search(defined["arguments"])
            if defined and named and not re.search(r"\bdynamic\s*=\s*True", one.code):
                name = decode(named["name"], say=False)
                self.script.characters.append(Character(one.row, defined["variable"], name))

    def _note_strings(self, statement: Statement) -> None:
        for literal in _MARKED.findall(statement.code):
            self.script.marked.setdefault(decode(literal, say=False), statement.row)
        literals = re.findall(LITERAL, statement.code)
        self.script.other_strings.update(evened(decode(one, say=True)) for one in literals)


def _flattened(statement: Statement) -> Iterator[Statement]:
    yield statement
    for inner in statement.block:
        yield from _flattened(inner)
