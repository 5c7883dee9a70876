"""A gettext catalogue's obsolete messages (`#~`): translations that wait for their source to return."""

import re
from collections.abc import Collection, Iterator, Mapping

from cotton.errors import InputError
from cotton.formats.document import Keys
from cotton.formats.po.syntax import Message, read_messages, read_obsolete
from cotton.formats.text import Edit, TextFile

_FORM = re.compile(r"\[(?:zero|one|two|few|many|other)\]\Z")


def as_catalogue(file: TextFile) -> bytes | None:
    """The obsolete messages as a catalogue of live ones, under the file's header."""
    blocks = [text for _, _, text, _ in _blocks(file)]
    if not blocks:
        return None
    header = next((one for one in read_messages(file) if _is_header(one)), None)
    return file.encode("\n".join([file.text[header.start : header.end] if header else "", *blocks]))


def revise(file: TextFile, retired: Mapping[str, bool], dropped: Collection[str]) -> bytes:
    """Makes the live messages `retired` obsolete, fuzzy where it says so, and removes obsolete ones."""
    edits: list[Edit] = []
    keys, fuzzy = Keys(), {_FORM.sub("", key) for key, doubtful in retired.items() if doubtful}
    plurals = {_FORM.sub("", key) for key in retired}
    for message in (one for one in read_messages(file) if not _is_header(one)):
        key = keys.unique(_key(message))
        if key in (retired if message.plural is None else plurals):
            edits.append((message.start, message.end, file.adopt(_obsolete(file, message, key in fuzzy))))
    keys, gone = Keys(), {*dropped, *(_FORM.sub("", key) for key in dropped)}
    for start, end, _, messages in _blocks(file):
        if gone.issuperset([keys.unique(_key(message)) for message in messages]):
            edits.append((start, end, ""))
    return file.edit_lines(edits)


def _blocks(file: TextFile) -> Iterator[tuple[int, int, str, list[Message]]]:
    for _, _, start, end in read_obsolete(file.text) if "#~" in file.text else ():
        text = re.sub(r"(?m)^#~(?:\|.*| ?)", "", file.text[start:end])
        try:
            yield start, end, text, list(read_messages(TextFile(text.encode(), file.name, "utf-8")))
        except InputError:
            # To gettext's readers it is a comment, and it stays one.
            continue


def _obsolete(file: TextFile, message: Message, fuzzy: bool) -> str:
    comments = [f"#~{line[1:]}" if line.startswith("#|") else line for line in message.comments]
    if fuzzy and not message.fuzzy:
        comments = [line for line in comments if not line.startswith(("#,", "#~"))]
        comments.append(f"#, {', '.join(['fuzzy', *message.flags])}")
    body = file.text[message.keywords_start : message.end].split("\n")
    comments.sort(key=lambda line: line.startswith("#~"))
    return "".join(f"{line}\n" for line in (*comments, *(f"#~ {one.strip()}" for one in body if one.strip())))


def _is_header(message: Message) -> bool:
    return not message.id and message.context is None


def _key(message: Message) -> str:
    return message.id if message.context is None else f"{message.context}|{message.id}"
