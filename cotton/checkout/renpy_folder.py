"""A Ren'Py game's `game` folder on disk: its scripts, and a folder in tl/ for each language."""

import posixpath
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeVar

from cotton.checkout import disk
from cotton.errors import InputError
from cotton.formats.renpy.blocks import TranslationFile
from cotton.formats.renpy.script import Script, read_script
from cotton.formats.text import TextFile

T = TypeVar("T")


class Language(NamedTuple):
    # The `game` folder, relative to the checkout.
    game: str
    # Ren'Py's name for it, such as "german".
    name: str

    @property
    def folder(self) -> str:
        return posixpath.normpath(f"{self.game}/tl/{self.name}")

    @property
    def how_to_generate(self) -> str:
        project = posixpath.normpath(f"{self.game}/..")
        return f"Run `renpy {project} translate {self.name}`, or Generate Translations in the launcher."

    def within(self, path: str) -> str:
        return path.removeprefix(f"{self.folder}/")


def language_of(path: str) -> Language | None:
    """The language whose folder holds the file, if one does."""
    folders = (folder for folder in PurePosixPath(path).parents if folder.parent.name == "tl")
    return next((Language(folder.parent.parent.as_posix(), folder.name) for folder in folders), None)


class RenPyFolder:
    def __init__(self, root: Path, path: str) -> None:
        self._root, self.path = root, path
        # By path, why a file was passed over.
        self.unreadable: dict[str, InputError] = {}

    @cached_property
    def script_paths(self) -> list[str]:
        # Exports in an output folder have a tl/ as well, and no game around it.
        if (self._root / self.path).resolve().name.lower() != "game":
            return []
        return [path for path in self._paths(self.path) if not language_of(path)]

    @cached_property
    def scripts(self) -> dict[str, Script]:
        """By path within the folder."""
        return self._read(self.path, self.script_paths, read_script)

    def place_of(self, script: str) -> str:
        """A script's path in the checkout."""
        return posixpath.normpath(f"{self.path}/{script}")

    def translations(self, name: str, but: Collection[str] = ()) -> dict[str, TranslationFile]:
        """By path within the language's folder. `but` has paths in the checkout."""
        folder, known = Language(self.path, name).folder, set(but)
        return self._read(
            folder, (path for path in self._paths(folder) if path not in known), TranslationFile
        )

    def _paths(self, folder: str) -> list[str]:
        found = disk.files_in(self._root, folder) if (self._root / folder).is_dir() else []
        return [path for path in found if path.lower().endswith((".rpy", ".rpym"))]

    def _read(self, folder: str, paths: Iterable[str], parse: Callable[[TextFile], T]) -> dict[str, T]:
        parsed = {}
        for path in paths:
            try:
                # Ren'Py reads nothing but UTF-8.
                file = TextFile(disk.read(self._root / path, path), path, "utf-8-sig")
                parsed[path.removeprefix(f"{folder}/")] = parse(file)
            except InputError as error:
                self.unreadable[path] = error
        return parsed
