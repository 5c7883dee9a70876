"""Translations whose key the source lacks, and the file beside the record that keeps them."""

import json
import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from cotton.checkout.record import FOLDER
from cotton.errors import InputError
from cotton.formats.quotes import Quote
from cotton.text import decode, is_storable

ATTRIBUTES = b"*.jsonl merge=union\n"
_CONFLICT_MARKS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")


class Orphan(NamedTuple):
    # The source file that it belonged to.
    file: str
    key: str
    text: str
    fuzzy: bool = False
    quote: Quote = Quote()


def kept_path(folder: str, locale: str) -> str:
    return posixpath.normpath(f"{folder}/{FOLDER}/kept/{locale}.jsonl")


def parse(data: bytes, name: str) -> list[Orphan]:
    orphans = []
    remedy = "Correct or delete the line, or restore the file from version control."
    for number, line in enumerate(decode(data, name, remedy=remedy).text.split("\n"), 1):
        try:
            text = line.removeprefix("\ufeff").strip()
            if text and not text.startswith(_CONFLICT_MARKS):
                orphans.append(_orphan(**json.loads(text)))
        except (ValueError, TypeError, RecursionError):
            raise InputError(
                "this is not a kept translation", remedy, file=name, place=f"line {number}"
            ) from None
    return list(dict.fromkeys(orphans))


def _orphan(file: str, key: str, translation: str, fuzzy: bool = False, **quoted: str) -> Orphan:
    # Whatever is not text, or is text that the database cannot store, raises.
    if not is_storable("".join((file, key, translation, *quoted.values()))) or not translation.strip():
        raise ValueError(key)
    return Orphan(file, key, translation, bool(fuzzy), Quote(**quoted))


def render(orphans: Iterable[Orphan]) -> bytes:
    return "".join(sorted({f"{_line(orphan)}\n" for orphan in orphans})).encode()


def _line(orphan: Orphan) -> str:
    more = {"fuzzy": orphan.fuzzy, **orphan.quote._asdict()}
    fields = {"file": orphan.file, "key": orphan.key, "translation": orphan.text}
    return json.dumps(fields | {name: value for name, value in more.items() if value}, ensure_ascii=False)
