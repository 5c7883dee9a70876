"""From the files that were sent, and what their sender chose for each, to sources."""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import Field

from cotton.checkout import unrelated
from cotton.checkout.config import CONFIG, Checkout, Config, FileOptions, validate
from cotton.checkout.existing import Files
from cotton.checkout.scripts import with_scripts
from cotton.checkout.sources import Source, read_source
from cotton.contracts import Name
from cotton.delivery.bundle import Bundle
from cotton.engine.settings import Frozen
from cotton.errors import InputError
from cotton.formats import SUFFIXES
from cotton.registration.names import check_file_name
from cotton.uploads import archive
from cotton.uploads.folder import Loose, Unpacked
from cotton_services.checkout.recognition import recognize
from db.connection import Database
from db.reports import overview
from db.script import projects, withdrawals

Options = Mapping[str, Any]


class Choice(Frozen):
    """What the sender says of one file. What is left out is as the project remembers it, or detected."""

    take: bool | None = Field(None, description="Whether the file is a script to translate.")
    file: Name | None = Field(None, description="Its path in the game, such as that of the file it replaces.")
    encoding: Name | None = None
    columns: dict[Name, Name] | None = Field(None, description="For each role, a header or `#1`, `#2`…")
    text_fields: list[Name] | None = None


@dataclass(frozen=True, slots=True)
class Sent:
    files: Sequence[tuple[str, bytes]]
    locales: Sequence[str] = ()
    # For every file, and then for each by its name.
    options: Options = field(default_factory=dict)
    choices: Mapping[str, Choice] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Arrival:
    """One file: read as a `source`, refused with an `error`, or `left_out` for a reason."""

    name: str
    path: str
    data: bytes
    options: FileOptions
    source: Source | None = None
    error: InputError | None = None
    left_out: str = ""
    # The project's file, of another format, whose lines it takes over.
    replaces: str = ""


@dataclass(frozen=True, slots=True)
class Upload:
    arrivals: Sequence[Arrival]
    files: Files

    def sources(self) -> list[Source]:
        """Nothing is taken in unless every script can be read."""
        if error := next((one.error for one in self.arrivals if one.error), None):
            raise error
        sources = [one.source for one in self.arrivals if one.source]
        if not sources:
            raise InputError("the upload has no script", f"Cotton reads {', '.join(SUFFIXES)}.")
        archive.check_distinct(
            [*(one.path for one in sources), *filter(None, (one.replaces for one in self.arrivals))]
        )
        if len(sources) > 1:
            # Nobody should pay for translations that cannot be downloaded together.
            Bundle(sources, has_checkout=False).require_apart()
        return sources


@asynccontextmanager
async def open_upload(database: Database, project: str, sent: Sent) -> AsyncIterator[Upload]:
    """A zip lies unpacked until the block ends, since the engines' detectors read a folder."""
    async with database.connect() as conn:
        project_id = await overview.project_id(conn, project) or 0
        known = {file.path: file.options for file in await projects.files(conn, project_id)}
        removed = {one.name for one in await withdrawals.listed(conn, project_id) if one.kind == "file"}
    if not any(archive.is_archive(name) for name, _ in sent.files):
        yield await asyncio.to_thread(_loose, sent, known)
        return
    if len(sent.files) > 1:
        raise InputError("a zip cannot go with other files", "Put them all in the zip.")
    with TemporaryDirectory(prefix="cotton-upload-") as folder:
        yield await asyncio.to_thread(_zipped, sent, known, removed, Path(folder).resolve())


def _loose(sent: Sent, known: Mapping[str, Options]) -> Upload:
    names = [name for name, _ in sent.files]
    archive.check_distinct(names)
    _check_choices(sent, names)
    arrivals = [_arrive(name, data, sent, known, {}, "") for name, data in sent.files]
    return Upload(arrivals, Loose(_replaced(arrivals)))


def _zipped(sent: Sent, known: Mapping[str, Options], removed: Collection[str], root: Path) -> Upload:
    [(name, data)] = sent.files
    files = archive.without_top_folder(archive.unpack(data, name), known)
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)
    readable = sorted(path for path in files if path.lower().endswith(SUFFIXES) and ".cotton/" not in path)
    _check_choices(sent, readable)
    detected, reasons = _detect(root, readable, sent)
    reasons = {path: why for path, why in reasons.items() if path not in known}
    reasons |= dict.fromkeys(removed, "it was removed from the project")
    arrivals = [
        _arrive(path, files[path], sent, known, detected.get(path, {}), reasons.get(path, ""))
        for path in readable
    ]
    at_home = [one.source for one in arrivals if one.source and one.path == one.name]
    told = {source.path: source for source in with_scripts(root, at_home)}
    arrivals = [replace(one, source=told.get(one.name, one.source)) for one in arrivals]
    if CONFIG in files:
        reason = "an upload keeps the project's settings"
        arrivals.append(Arrival(CONFIG, CONFIG, b"", FileOptions(), left_out=reason))
    sources = [one.source for one in arrivals if one.source]
    return Upload(arrivals, Unpacked(root, sources, files, _replaced(arrivals)))


def _detect(root: Path, readable: Sequence[str], sent: Sent) -> tuple[dict[str, Options], dict[str, str]]:
    """As `cotton init` does: the options of the game's scripts, and why its other files are none."""
    found = recognize(Checkout(root, "upload", Config()), sent.locales, sent.options)
    detected: dict[str, Options] = {one.path: one.options.model_dump() for one in found.sources}
    reasons = {
        path: f"it holds the {locale} translations of a script" for path, locale in found.translated.items()
    }
    for path in readable:
        said = (
            one.reason
            for one in found.left_out
            if any(f"{path}/".startswith(f"{at.rstrip('/')}/") for at in one.paths)
        )
        if path not in detected and path not in reasons:
            # Where nothing was recognised, every file may be a script whose columns or encoding are unclear.
            reasons[path] = (
                next(said, unrelated.NO_SIGN) if detected else unrelated.why_unrelated(path, FileOptions())
            )
    return detected, reasons


def _check_choices(sent: Sent, names: Collection[str]) -> None:
    if stray := next((name for name in sent.choices if name not in names), None):
        raise InputError("the upload has no such file", "Correct the name in `choices`.", file=stray)


def _arrive(
    name: str, data: bytes, sent: Sent, known: Mapping[str, Options], detected: Options, left_out: str
) -> Arrival:
    choice = sent.choices.get(name, Choice())
    path, replaces = choice.file or name, ""
    if path in known and _suffix(name) in SUFFIXES and _suffix(path) != _suffix(name):
        path, replaces = str(PurePosixPath(path).with_suffix(_suffix(name))), path
    remembered = known.get(path, {})
    chosen = choice.model_dump(include={"encoding", "columns", "text_fields"}, exclude_none=True)
    # A locale that is new to the project gets the engine's name for it.
    names = {**detected.get("locale_names", {}), **remembered.get("locale_names", {})}
    options = validate(
        FileOptions, {**detected, **remembered, **sent.options, **chosen, "locale_names": names}, name
    )
    arrival = Arrival(name, path, data, options)
    if choice.take is False or (left_out and not choice.take):
        return replace(arrival, left_out=left_out or "it was not chosen")
    try:
        if path not in known:
            check_file_name(path, exported=True)
        return replace(arrival, source=read_source(data, path, options, sent.locales), replaces=replaces)
    except InputError as error:
        return replace(arrival, error=error)


def _replaced(arrivals: Sequence[Arrival]) -> set[str]:
    return {one.replaces for one in arrivals if one.replaces}


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()
