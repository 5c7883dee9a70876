"""Apple's .strings: `/* note */ "key" = "value";`, in a .lproj folder for each locale."""

import codecs
import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from cotton.formats.keyed import Block, KeyedFile, Listing, Value
from cotton.formats.paths import Place
from cotton.formats.text import TextFile

_COMMENT = r"//[^\r\n]*+|/\*(?s:.*?)\*/"
_GAP = rf"(?:\s++|{_COMMENT})*+"
_STRING = r'"[^"\\]*+(?:\\(?s:.)[^"\\]*+)*+"|[\w.$:/-]++'
_LEAD = re.compile(_GAP)
_PAIR = re.compile(
    rf"(?P<key>{_STRING}){_GAP}(?:={_GAP}(?P<value>{_STRING}){_GAP})?(?P<end>;)"
    r"(?:[ \t]*+(?P<remark>//[^\r\n]*+|/\*[^\r\n*]*+\*/)?[ \t]*+(?:\r\n?|\n|\Z))?"
)
_ESCAPE = re.compile(r"\\(?:[Uu]([0-9A-Fa-f]{1,4})|([0-7]{1,3})|(.))", re.DOTALL)
_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "a": "\a", "b": "\b", "f": "\f", "v": "\v"}
_ESCAPED = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
# What Xcode writes where the programmer gave no comment.
_NO_NOTE = "No comment provided by engineer."
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class AppleStrings(KeyedFile):
    format = "apple-strings"
    markup = "apple"
    # The app shows the key.
    falls_back = False

    def _open(self, data: bytes, name: str) -> TextFile:
        # Apple's own tools write UTF-16 with a byte order mark.
        return TextFile(data, name, _UTF_16.get(data[:2], self.options.encoding))

    def _place(self, locale: str) -> Place:
        path = PurePosixPath(self.name)
        shared = path.parent.parent if path.parent.suffix == ".lproj" else path.parent
        return shared, f"{self.options.locale_names.get(locale, locale)}.lproj/{path.name}"

    def _list(self, file: TextFile) -> Listing:
        text, at, blocks = file.text, 0, []
        while (lead := _LEAD.match(text, at)) and lead.end() < len(text):
            if not (pair := _PAIR.match(text, lead.end())):
                remedy = 'Look for a missing semicolon, or a quote that should be \\".'
                raise file.error(lead.end(), 'expected "key" = "value";', remedy)
            key = _unquoted(pair["key"])
            # `"key";` stands for `"key" = "key";`.
            span = pair.span("value") if pair["value"] else (pair.start("end"), pair.start("end"))
            value = Value(_unquoted(pair["value"] or pair["key"]), *span, file.line(pair.start()))
            start = at + len(lead[0].rstrip(" \t"))
            blocks.append(Block(key, start, pair.end(), {key: value}, _note(lead[0], pair["remark"] or "")))
            at = pair.end()
        return Listing(file, 0 if blocks else len(text), blocks)

    def _block(self, model: Block, old: Block | None, target: Listing, texts: Mapping[str, str]) -> str:
        block, file = (old, target.file) if old else (model, self._source.file)
        spelled, value = super()._block(model, old, target, texts), block.values[block.name]
        if value.start == value.end and texts.get(block.name, value.text) != value.text:
            head = file.text[block.start : value.start]
            return f"{head} = {spelled[len(head) :]}"
        return spelled

    def _spell(self, key: str, text: str, model: Block) -> str:
        return f'"{text.translate(_ESCAPED)}"'


def _unquoted(spelled: str) -> str:
    if not spelled.startswith('"'):
        return spelled
    text = _ESCAPE.sub(_character, spelled[1:-1])
    # An emoji is escaped as the two halves of a surrogate pair.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _character(escape: re.Match[str]) -> str:
    if escape[3]:
        return _LETTERS.get(escape[3], escape[3])
    return chr(int(escape[1], 16) if escape[1] else int(escape[2], 8))


def _note(lead: str, remark: str) -> str:
    """The comment directly above a pair, and the one after it."""
    comments = re.findall(_COMMENT, lead)
    is_adjacent = comments and lead[len(lead.rstrip()) :].count("\n") < 2
    notes = (" ".join(one.strip("/*").split()) for one in (comments[-1] if is_adjacent else "", remark))
    return " ".join(note for note in notes if note not in ("", _NO_NOTE))


parse = AppleStrings
