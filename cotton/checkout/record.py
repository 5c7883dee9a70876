"""The record beside a locale's exports: what Cotton last wrote, for a machine that has no database.

A row holds digests, not the script. Rows stand alone, so a merge may keep both sides of a change: of two
rows for one key, the one that matches the exported file counts.
"""

import json
from collections.abc import Iterable, Mapping, Set

from cotton.digests import digest
from cotton.engine.states import LineState, Origin
from cotton.entries import Existing
from cotton.errors import InputError
from cotton.script.inputs import NOTHING, Inputs
from cotton.script.record_row import Row
from cotton.text import decode

FOLDER = ".cotton"
# Follows the digest of a text that its file marks as fuzzy.
FUZZY = "~"
ATTRIBUTES = b"*.tsv merge=union\n"
HEADER = "# Written by Cotton; commit it with the translations. file, key, state, origin, inputs, text, more"

_STATES = frozenset(LineState)
_ORIGINS = frozenset({"", Origin.MACHINE, Origin.HUMAN})
_INPUTS_WIDTH = len(str(Inputs(NOTHING)))
_DESTINATION = "destination"
# Names a source file whose rows count contexts among their inputs. An older Cotton passes over the line.
_WITH_CONTEXTS = "# Written by Cotton, with contexts:\t"
_IGNORED = ("# Written by", "<<<<<<<", "=======", ">>>>>>>", "|||||||")


class Record:
    def __init__(self) -> None:
        # By source file, then by the label of a key.
        self.rows: dict[str, dict[str, list[Row]]] = {}
        # Where each source file's export went, relative to the output folder.
        self.destinations: dict[str, str] = {}
        self.with_contexts: set[str] = set()
        # The lines that were passed over, as they stand.
        self._unread: list[str] = []

    @classmethod
    def parse(cls, data: bytes, name: str, passed_over: Mapping[str, Set[str]] | None = None) -> "Record":
        """`passed_over` has the labels, by source file, whose rows are only to be written again."""
        record = cls()
        remedy = "Restore the file from version control; without it, translations count as people's work."
        lines = decode(data, name, remedy=remedy).text.split("\n")
        if passed_over:
            lines = record._set_aside(lines, passed_over)
        number = 0
        try:
            for number, line in enumerate(lines, 1):  # noqa: B007
                if line.startswith(_WITH_CONTEXTS):
                    record.with_contexts.add(line.removeprefix(_WITH_CONTEXTS).rstrip("\r"))
                elif line.strip() and not line.startswith(_IGNORED):
                    record._add(*line.rstrip("\r").split("\t"))
        except (ValueError, TypeError):
            raise InputError(
                "this is not a row of Cotton's record", remedy, file=name, place=f"line {number}"
            ) from None
        return record

    def _set_aside(self, lines: list[str], passed_over: Mapping[str, Set[str]]) -> list[str]:
        others = []
        for line in lines:
            cells = line.split("\t", 2)
            if len(cells) > 2 and cells[1] in passed_over.get(cells[0], ()):
                self._unread.append(line)
            else:
                others.append(line)
        return others

    def _add(self, file: str, key: str, state: str, *cells: str) -> None:
        if state == _DESTINATION:
            (self.destinations[file],) = cells
            return
        # An editor may have stripped a row's trailing tab.
        row = Row(state, *cells) if len(cells) > 2 else Row(state, *cells, "")  # type: ignore[call-arg]
        if state not in _STATES or row.origin not in _ORIGINS or len(row.inputs) != _INPUTS_WIDTH:
            raise ValueError(state)
        if any(len(old.made_from) != _INPUTS_WIDTH for old in row.history):
            raise ValueError(row.more)
        self.rows.setdefault(file, {}).setdefault(key, []).append(row)

    def forget(self, file: str) -> None:
        self.rows.pop(file, None)
        self.destinations.pop(file, None)
        self.with_contexts.discard(file)

    def lines(self) -> Iterable[str]:
        yield from self._unread
        yield from (_WITH_CONTEXTS + file for file in self.with_contexts)
        for file, destination in self.destinations.items():
            yield f"{file}\t\t{_DESTINATION}\t{destination}"
        for file, keys in self.rows.items():
            for key, rows in keys.items():
                for row in rows:
                    yield "\t".join((file, key, *row)).rstrip("\t")


def render(lines: Iterable[str]) -> bytes:
    # Unlike a set this keeps the order, and lines that were read are sorted already.
    return "\n".join((HEADER, *sorted(dict.fromkeys(lines)), "")).encode()


def label(key: str) -> str:
    """The key itself if it is short and plain. A gettext key is a whole sentence."""
    if len(key) <= 48 and key.isprintable() and " " not in key:
        return key
    return f"#{digest(key)}{digest(key, 'again')}"


def text_digest(found: Existing | None) -> str:
    if found is None:
        return ""
    return digest(found.text) + FUZZY * found.fuzzy


def more(**details: object) -> str:
    given = {name: value for name, value in details.items() if value}
    return json.dumps(given, ensure_ascii=False, separators=(",", ":"), sort_keys=True) if given else ""
