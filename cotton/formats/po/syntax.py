"""The messages of a gettext catalogue, with their places in the file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from cotton.errors import InputError
from cotton.formats.text import TextFile

_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
_STRINGS = rf"[ \t]*+{_STRING}(?:\s*+{_STRING})*+"
_MESSAGE = re.compile(
    rf"(?P<comments>(?:[ \t]*+(?:#[^\n]*+|\r)?\n)*+)[ \t]*+"
    rf"(?:msgctxt(?P<context>{_STRINGS})\s*+)?msgid(?P<id>{_STRINGS})\s*+"
    rf"(?:msgid_plural(?P<plural>{_STRINGS})\s*+)?"
    rf"(?P<forms>msgstr(?:\[\d\d?\])?{_STRINGS}(?:\s*+msgstr\[\d\d?\]{_STRINGS})*+)[ \t\r]*+(?:\n|\Z)"
)
_FORM = re.compile(rf"msgstr(?:\[(\d+)\])?({_STRINGS})")
_PIECE = re.compile(_STRING)
_TRAILER = re.compile(r"(?:\s*+#[^\n]*+)*+\s*+")
_LINE = re.compile(rf"\s*(?:#.*|(?:msgctxt|msgid(?:_plural)?|msgstr(?:\[\d+\])?)?(?:\s*{_STRING})+)?\s*")
_OBSOLETE = re.compile(r"^(?:#(?!~).*\n)*+((?:#~\|.*\n)*+(?:#~.*\n?)++)(?:\r?\n)?|^(?:#.*\n)++", re.MULTILINE)
_ESCAPE = re.compile(r"(?:\\(?:[0-7]{1,3}|x[0-9a-fA-F]{1,2}))+|\\.")
_CONTROLS = dict(zip("ntrabfv", "\n\t\r\a\b\f\v", strict=True))
_UNESCAPED = {f"\\{letter}": char for letter, char in (_CONTROLS | {'"': '"', "\\": "\\"}).items()}
_ESCAPED = str.maketrans({char: spelled for spelled, char in _UNESCAPED.items()})


@dataclass(slots=True)
class Message:
    context: str | None
    id: str
    plural: str | None
    forms: list[str]
    comments: list[str]
    # Offsets of the first comment, the first keyword, the first msgstr, and the line after the message.
    start: int
    keywords_start: int
    forms_start: int
    end: int

    @property
    def fuzzy(self) -> bool:
        return "fuzzy" in self.flags

    @property
    def flags(self) -> list[str]:
        return [flag.strip() for line in self.remarks(",") for flag in line.split(",") if flag.strip()]

    def remarks(self, mark: str) -> list[str]:
        return [line[2:].strip() for line in self.comments if line[1:2] == mark]


def read_messages(file: TextFile) -> Iterator[Message]:
    file.require_line_feeds()
    text, at = file.text, 0
    while match := _MESSAGE.match(text, at):
        try:
            # Escapes stand for single bytes, which UTF-16 has no use for.
            yield _message(match, "utf-8" if file.encoding.startswith("utf") else file.encoding)
        except UnicodeDecodeError as error:
            spelled = "".join(f"\\{byte:o}" for byte in error.object[error.start : error.end])
            remedy = "Write the character itself, or name the encoding of the escapes with --encoding."
            problem = f"the escape {spelled} is not valid {file.encoding.upper()}"
            raise file.error(match.end("comments"), problem, remedy) from None
        at = match.end()
    if not _TRAILER.fullmatch(text, at):
        raise _malformed(file, at)


def read_obsolete(text: str) -> Iterator[tuple[str | None, str, int, int]]:
    """The context, msgid and span of each `#~` message."""
    for block in _OBSOLETE.finditer(text):
        if block[1] and (match := _MESSAGE.match(re.sub(r"(?m)^#~(?:\|.*)?", "", block[1]))):
            # Nothing loads an obsolete message, so a stray byte in one is no fault.
            message = _message(match, "utf-8", "backslashreplace")
            yield message.context, message.id, *block.span()


def spell_forms(forms: list[str], *, plural: bool) -> str:
    keywords = [f"msgstr[{index}]" for index in range(len(forms))] if plural else ["msgstr"]
    return "".join(f"{keyword} {_spell(form)}\n" for keyword, form in zip(keywords, forms, strict=True))


def _spell(text: str) -> str:
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    return "\n".join(f'"{line.translate(_ESCAPED)}"' for line in (["", *lines] if lines[1:] else [text]))


def _message(match: re.Match[str], encoding: str = "utf-8", errors: str = "strict") -> Message:
    def string(spelled: str) -> str:
        text = "".join(piece[1:-1] for piece in _PIECE.findall(spelled))
        return _ESCAPE.sub(lambda escape: _unescape(escape, encoding, errors), text) if "\\" in text else text

    lead, context, msgid, plural, spelled = match.groups()
    # Obsolete messages may stand between live ones.
    if (obsolete := lead.rfind("#~")) >= 0:
        lead = lead[lead.index("\n", obsolete) :]
    lead = lead.lstrip()
    forms = {int(index or 0): string(form) for index, form in _FORM.findall(spelled)}
    return Message(
        context and string(context),
        string(msgid),
        plural and string(plural),
        [forms.get(index, "") for index in range(max(forms) + 1)],
        [line.lstrip().rstrip("\r") for line in lead.split("\n") if line.strip()],
        match.end("comments") - len(lead),
        match.end("comments"),
        match.start("forms"),
        match.end(),
    )


def _unescape(match: re.Match[str], encoding: str, errors: str) -> str:
    if not re.match(r"\\(?:[0-7]|x.)", match[0]):
        return _UNESCAPED.get(match[0], "'" if match[0] == "\\'" else match[0])
    codes = (int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in match[0].split("\\")[1:])
    return bytes(code % 256 for code in codes).decode(encoding, errors)


def _malformed(file: TextFile, at: int) -> InputError:
    """The first bad line of the message that begins at `at`, or else that message's first keyword."""
    keywords: list[int] = []
    for line in re.compile(".+").finditer(file.text, at):
        if not _LINE.fullmatch(line[0].strip()):
            quoted = line[0].lstrip().startswith(("msg", '"'))
            problem = (
                "a string has an unescaped or missing double quote" if quoted else "this is not PO syntax"
            )
            return file.error(
                line.start(), problem, 'Put each text in double quotes, with \\" for one inside.'
            )
        if line[0].lstrip().startswith(("msg", '"')):
            keywords.append(line.start())
            if (
                len(keywords) > 1
                and line[0].lstrip().startswith("msgid ")
                and not _after_context(file, keywords)
            ):
                break
    remedy = "A message is msgid, then msgstr; msgctxt may come before and msgid_plural between."
    return file.error(keywords[0] if keywords else at, "a message is incomplete or out of order", remedy)


def _after_context(file: TextFile, keywords: list[int]) -> bool:
    return "msgid" not in file.text[keywords[0] : keywords[-1]]
