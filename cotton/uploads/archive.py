"""A zipped folder, read within limits."""

import io
import lzma
import stat
import zipfile
import zlib
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from cotton.errors import InputError
from cotton.registration.names import check_file_name

MAX_FILES = 5_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_PATH_BYTES = 240
MAX_DEPTH = 20
_ENCRYPTED = 0x1
_DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


def is_archive(name: str) -> bool:
    return name.lower().endswith(".zip")


def unpack(data: bytes, name: str) -> dict[str, bytes]:
    """The files by path, without those that an operating system or a tool hides among them."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = _members(archive.infolist(), name)
            # Reading stops at the size that was declared, and a file that has more fails its checksum.
            return {path: archive.open(one).read(one.file_size + 1) for path, one in members.items()}
    except _DAMAGED:
        raise InputError(
            "it is not a zip file that can be read", "Zip the folder again.", file=name
        ) from None


def _members(listed: Iterable[zipfile.ZipInfo], name: str) -> dict[str, zipfile.ZipInfo]:
    # Some of Windows's tools write backslashes.
    named = [(one.filename.replace("\\", "/").removeprefix("./"), one) for one in listed]
    files = [(path, one) for path, one in named if path and not path.endswith("/") and not _is_hidden(path)]
    fewer = "Zip only the folders that hold the game's text."
    if len(files) > MAX_FILES:
        raise InputError(f"it holds more than {MAX_FILES:,} files", fewer, file=name)
    if sum(one.file_size for _, one in files) > MAX_UNPACKED_BYTES:
        raise InputError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB", fewer, file=name)
    for path, one in files:
        _check(path, one, name)
    check_distinct([path for path, _ in files], name)
    return dict(files)


def _is_hidden(path: str) -> bool:
    """`.cotton` is not: its record tells the machine's translations from people's."""
    steps = [step for step in path.split("/") if step not in (".", "..", ".cotton")]
    return any(step.startswith((".", "~$")) or step == "__MACOSX" for step in steps)


def _check(path: str, member: zipfile.ZipInfo, name: str) -> None:
    try:
        check_file_name(path, exported=True)
    except InputError as error:
        raise InputError(error.problem, "Rename it, and zip the folder again.", file=name) from None
    if len(path.encode()) > MAX_PATH_BYTES or path.count("/") > MAX_DEPTH:
        problem = f"a path is longer than {MAX_PATH_BYTES} bytes or more than {MAX_DEPTH} folders deep"
        raise InputError(problem, "Shorten it.", file=name, place=path[:80])
    if stat.S_ISLNK(member.external_attr >> 16):
        raise InputError("it is a link", "Zip the file itself.", file=name, place=path)
    if member.flag_bits & _ENCRYPTED:
        raise InputError("it has a password", "Zip the folder without one.", file=name)


def check_distinct(paths: Collection[str], name: str = "") -> None:
    """Windows and macOS do not tell names apart by letter case, and no file can be a folder too."""
    taken = {str(folder).casefold() for path in paths for folder in PurePosixPath(path).parents}
    for path in paths:
        if path.casefold() in taken:
            raise InputError(f"two files have the path {path}", "Rename or leave out one.", file=name)
        taken.add(path.casefold())


def without_top_folder(files: dict[str, bytes], known: Collection[str]) -> dict[str, bytes]:
    """A zipped folder's own name, such as build-41, is no part of its paths, unless the project has it."""
    if len({path.partition("/")[0] for path in files}) != 1 or not all("/" in path for path in files):
        return files
    inner = {path.partition("/")[2]: data for path, data in files.items()}
    return files if sum(path in known for path in files) > sum(path in known for path in inner) else inner
