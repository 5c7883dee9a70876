"""Reading and writing a checkout's files."""

import errno
import glob
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from cotton import space
from cotton.errors import CottonError, InputError
from cotton.formats import SUFFIXES
from cotton.formats.limits import MAX_FILE_BYTES

_REMEDIES: dict[int | None, str] = {
    errno.EFBIG: "Raise the limit on a file's size",
    errno.EROFS: "Make the disk writable",
}


def read(path: Path, name: str) -> bytes:
    """At most a byte more than any reader takes, so that a huge file is refused at once."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1) if path.stat().st_size > MAX_FILE_BYTES else file.read()
    except OSError as error:
        raise InputError(f"cannot read it ({error.strerror})", "Check the path.", file=name) from None


def read_if_present(path: Path, name: str) -> bytes | None:
    return read(path, name) if path.exists() else None


def check_writable(path: Path, name: str) -> None:
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        cause = "it is a folder" if path.is_dir() else f"{folder} is not a folder that can be written to"
        raise InputError(f"cannot write it: {cause}", "Choose another --out.", file=name)


def write(path: Path, data: bytes) -> None:
    """Replaces the file in one step, so that neither a reader nor a crash finds half of it."""
    path = path.resolve()
    temporary = path.with_name(f".cotton-{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("wb") as file:
            file.write(data)
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    except OSError as error:
        if space.ran_out(error):
            raise space.DiskFull(path) from None
        remedy = _REMEDIES.get(error.errno, "Close any program that has it open")
        raise CottonError(
            f"Cannot write {path} ({error.strerror}). {remedy}, then run the command again."
        ) from None
    finally:
        if temporary.exists():
            temporary.unlink()


def expand(root: Path, pattern: str) -> list[str]:
    """The script files in a folder or matching a glob, relative to the root, without hidden ones."""
    return [name for name in files_in(root, pattern) if Path(name).suffix.lower() in SUFFIXES]


def files_in(root: Path, pattern: str) -> list[str]:
    """As `expand`, but of any type."""
    search = f"{glob.escape(pattern)}/**/*" if (root / pattern).is_dir() else pattern
    found = glob.glob(search, root_dir=root, recursive=True)  # noqa: PTH207 (Path.glob includes hidden files)
    paths = (Path(os.path.normpath(name)) for name in found)
    # Excel keeps ~$name.xlsx beside an open workbook.
    return sorted(p.as_posix() for p in paths if not p.name.startswith("~$") and (root / p).is_file())


def between(root: Path, before: str, after: str) -> list[str]:
    """Each name, or part of one, that completes the path of something that exists."""
    found = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}", root_dir=root)  # noqa: PTH207
    return sorted(path[len(before) : len(path) - len(after)] for path in found)


def is_within(path: str, folders: Iterable[str]) -> bool:
    return any(parent in folders for parent in _parents(path))


def _parents(path: str) -> Iterator[str]:
    return (parent.as_posix() for parent in PurePosixPath(path).parents)


def matches(path: str, patterns: Sequence[str]) -> bool:
    """Whether `expand` would have found the path."""
    return is_within(path, patterns) or any(
        fnmatchcase(path, pattern.replace("**/", "*"))
        and ("**" in pattern or path.count("/") == pattern.count("/"))
        for pattern in patterns
    )


def is_excluded(path: str, patterns: Sequence[str]) -> bool:
    plain = [pattern.removeprefix("./").rstrip("/") for pattern in patterns]
    return path in plain or matches(path, plain)
