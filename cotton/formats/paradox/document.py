"""Paradox localisation: a header such as `l_english:`, then a line `key:0 "text"` for each string."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from cotton.entries import ReadOptions
from cotton.formats.keyed import Block, KeyedFile, Listing, Value
from cotton.formats.paradox.languages import language_of
from cotton.formats.paths import Place, locale_of_label
from cotton.formats.structure import Structure
from cotton.formats.text import TextFile

_HEADER = re.compile(r"(?:[\s\ufeff]|#[^\r\n]*+)*+(?:l_(\w++)[ \t]*+:[^\r\n]*+(?:\r\n?|\n)?)?", re.IGNORECASE)
_LINE = re.compile(r"([^\r\n]*+)(?:\r\n?|\n|\Z)")
_PAIR = re.compile(r'\s*+([^\s:#"]++)[ \t]*+:\d*+\s*+"(.*)"')
# The game reads up to the line's last quote, so quotes in a text need no escape. A comment may have some too.
_BEFORE_COMMENT = re.compile(r'((?:[^"]*+"[^"]*+")*?[^"]*+)"\s*+#[^"]*+(?:"[^"]*+"[^"]*+)*+')
_IN_NAME = re.compile(r"(?:(?<=[_ ])|^)l_([a-z_]+)$", re.IGNORECASE)
_BOM = "\ufeff"


class Paradox(KeyedFile):
    format = "paradox"
    markup = "paradox"
    # The game shows the key.
    falls_back = False

    def __init__(self, data: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(data, name, options)
        file = self._source.file
        in_name = _IN_NAME.search(PurePosixPath(name).stem)
        self._language = in_name[1] if in_name else _header(file.text)[1] or ""
        self.source_locale = locale_of_label(self._language, options.locale_names)
        # In a translation such a line is the translator's to correct, and keeps the file out of a release.
        is_source = self._language.lower() == language_of(options.source_locale or "en", options.locale_names)
        if is_source and (at := next(_unreadable(file), None)) is not None:
            remedy = 'Write it as key:0 "text", on one line and with no space in the key.'
            raise file.error(at, "the line is neither a string nor a comment", remedy)

    def own_locale(self) -> str | None:
        return self.source_locale

    def structure(self, locales: Sequence[str], data: bytes | None = None, name: str = "") -> Structure:
        found = super().structure(locales, data, name)
        language, mark, unreadable = language_of(locales[0], self.options.locale_names), True, ""
        if data is not None:
            file = self._open(data, name)
            language, mark = _header(file.text)[1], bool(file.bom)
            unreadable = ", ".join(str(file.line(at)) for at in _unreadable(file))
        found.values["header",] = f"l_{language}:"
        found.values["byte order mark",] = "one" if mark else "none"
        found.values["unreadable lines",] = unreadable or "none"
        return found

    def _place(self, locale: str) -> Place:
        path, language = PurePosixPath(self.name), language_of(locale, self.options.locale_names)
        stem, replaced = _IN_NAME.subn(lambda _: f"l_{language}", path.stem)
        name = (stem if replaced else f"{stem}_l_{language}") + path.suffix
        folders = path.parent.parts
        for index in reversed(range(len(folders))):
            if folders[index].lower() == self._language.lower():
                return PurePosixPath(*folders[:index]), "/".join((language, *folders[index + 1 :], name))
        # Strings override the game's own only from within this folder.
        if folders[-1:] == ("replace",):
            return path.parent.parent, f"replace/{name}"
        return path.parent, name

    def _list(self, file: TextFile) -> Listing:
        header = _header(file.text)
        if not header[1] and header.end() < len(file.text):
            raise file.error(
                header.end(), "the file names no language", "Begin it with a line like l_english:"
            )
        blocks, comments = [], []
        for line in _LINE.finditer(file.text, header.end()):
            if pair := _PAIR.match(line[1]):
                commented = "#" in line[1] and _BEFORE_COMMENT.fullmatch(line[1], pair.start(2))
                start, end = commented.span(1) if commented else pair.span(2)
                comments.append(line[1][end:].partition("#")[2].strip("# \t"))
                value = Value(
                    line[1][start:end], line.start() + start, line.start() + end, file.line(line.start())
                )
                note = "\n".join(filter(None, comments))
                blocks.append(Block(pair[1], line.start(), line.end(), {pair[1]: value}, note))
            # A string that is commented out is no note.
            is_note = line[1].lstrip().startswith("#") and not _PAIR.match(line[1].lstrip("# \t"))
            comments = [*comments[-4:], line[1].strip("# \t")] if is_note else []
        return Listing(file, header.end(), blocks)

    def _spell(self, key: str, text: str, model: Block) -> str:
        if "\n" in text or "\r" in text:
            raise self.refusal(key, r"a line break must be written as \n")
        return text

    def _finish(self, target: Listing, text: str, locale: str) -> bytes:
        file, header = target.file, _header(text)
        language = language_of(locale, self.options.locale_names)
        if header[1]:
            text = text[: header.start(1)] + language + text[header.end(1) :]
        elif header.end() < len(text):
            text = f"l_{language}:{file.newline}{text}"
        # The game passes over a file without the mark.
        return file.data if text == file.text else (_BOM + text).encode()


def _header(text: str) -> re.Match[str]:
    match = _HEADER.match(text)
    assert match
    return match


def _unreadable(file: TextFile) -> Iterator[int]:
    for line in _LINE.finditer(file.text, _header(file.text).end()):
        if line[1].strip()[:1] not in ("", "#") and not _PAIR.match(line[1]):
            yield line.start()


parse = Paradox
