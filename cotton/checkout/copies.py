"""Completes an export whose engine loads a whole folder, with copies of the files that hold no text."""

import json
import posixpath
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from cotton.checkout import disk, record
from cotton.digests import digest
from cotton.errors import InputError


def complete(
    root: Path,
    out: str,
    source: str,
    export: str,
    taken: Collection[str],
    read: Callable[[str], bytes | None],
) -> Iterator[tuple[str, bytes]]:
    """The paths and contents that give the folder of `export` all that the folder of `source` has.

    A file that is not as Cotton copied it is a person's or an export, and stays. So do those in `taken`.
    """
    here, there = posixpath.dirname(source), posixpath.dirname(export)
    if posixpath.basename(source) != posixpath.basename(export):
        return
    ledger = posixpath.normpath(f"{out}/{record.FOLDER}/copies.json")
    copied = _parse(read(ledger), ledger)
    for name in disk.files_in(root, here):
        path = posixpath.normpath(posixpath.join(there, posixpath.relpath(name, here)))
        if name in taken or disk.is_within(name, {out, there} - {".", here}):
            continue
        data, present, label = read(name) or b"", read(path), posixpath.relpath(path, out)
        if present in (None, data) or _digest(present or b"") == copied.get(label):
            copied[label] = _digest(data)
            yield path, data
    if copied:
        yield ledger, (json.dumps(copied, indent=0, sort_keys=True) + "\n").encode()


def _digest(data: bytes) -> str:
    return digest(data.decode("latin-1"))


def _parse(data: bytes | None, name: str) -> dict[str, str]:
    try:
        return dict(json.loads(data or b"{}"))
    except (ValueError, TypeError):
        raise InputError("the list of copies is damaged", "Restore it, or delete it.", file=name) from None
