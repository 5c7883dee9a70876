"""Where a checkout keeps the legends of its exports (cotton.formats.legend)."""

import posixpath
from pathlib import PurePosixPath

from cotton.checkout import record

# Each line stands for itself, so Git may keep those of both sides.
ATTRIBUTES = b"*.jsonl merge=union\n"


def folder(out: str) -> str:
    return posixpath.normpath(f"{out}/{record.FOLDER}/legends")


def path(out: str, locale: str, source: str) -> str:
    inside = (part.replace(":", "") for part in PurePosixPath(source).parts if part not in ("..", "/"))
    return f"{folder(out)}/{locale}/{'/'.join(inside)}.jsonl"
