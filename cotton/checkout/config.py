"""cotton.toml, and the checkout that it marks."""

import codecs
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, Field, NonNegativeInt, StringConstraints, ValidationError

from cotton.digests import digest
from cotton.engine.settings import BatchSettings, Budget, Frozen
from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.fonts.options import FontOptions
from cotton.locales import normalize
from cotton.text import decode

CONFIG = "cotton.toml"

Model = TypeVar("Model", bound=BaseModel)


def _locale(label: str) -> str:
    try:
        return normalize(label)
    except InputError as error:
        raise ValueError(f"{error.problem}; use a code such as de, pt-BR or zh-Hant") from None


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"unknown encoding {name!r}; use a name such as utf-8 or cp1252") from None
    return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name


Locale = Annotated[str, AfterValidator(_locale)]
ProjectName = Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f/]{1,100}$")]


class FileOptions(FontOptions, Frozen):
    """How one source file is read and where its translations go."""

    source_locale: Locale | None = None
    markup: str | None = None
    patterns: tuple[str, ...] = ()
    encoding: Annotated[str, AfterValidator(_encoding)] = "utf-8-sig"
    columns: dict[str, str] = Field(default_factory=dict)
    skip: tuple[str, ...] = ()
    # In JSON, the keys that hold text. Without any, the file must be a string table.
    text_fields: tuple[str, ...] = ()
    # Whether an existing translation that copies its source is a translation.
    copies: Literal["auto", "keep", "translate"] = "auto"
    locale_names: dict[Locale, str] = Field(default_factory=dict)
    out: str = "translations"
    in_place: bool = False
    # RPG Maker's message window, without and with a face. At 0, messages are not wrapped.
    message_columns: tuple[NonNegativeInt, NonNegativeInt] | None = None

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(
            self.source_locale,
            self.encoding,
            self.columns,
            self.locale_names,
            self.text_fields,
            message_columns=self.message_columns,
        )


class StyleFile(Frozen):
    file: str


class Config(FileOptions, BatchSettings):
    project: ProjectName | None = None
    sources: tuple[str, ...] = ()
    to: tuple[Locale, ...] = ()
    # An empty name means none; no name at all means the one last registered.
    glossary: str | None = None
    cast: str | None = None
    synopsis: str | None = None
    reference: tuple[Locale, ...] = ()
    styles: dict[Locale, str | StyleFile] = Field(default_factory=dict)
    budget_usd: Budget | None = None
    # Options for the files that a pattern matches.
    files: dict[str, FileOptions] = Field(default_factory=dict)
    # Files, folders or globs that a folder or glob in `sources` does not stand for.
    exclude: tuple[str, ...] = ()
    # As `cotton init` recognised it.
    engine: str | None = None

    def given(self, model: type[BaseModel]) -> dict[str, Any]:
        """The values of the model's fields that the file sets."""
        return self.model_dump(include=set(model.model_fields), exclude_unset=True)


@dataclass(frozen=True, slots=True)
class Checkout:
    root: Path
    project: str
    config: Config

    def relative(self, path: Path | str) -> str:
        """The name that Cotton knows a path by, wherever the checkout lies."""
        whole = Path(path).absolute()
        # A source that is a link keeps its own name.
        whole = whole.resolve() if whole.is_dir() else whole.parent.resolve() / whole.name
        try:
            return Path(os.path.relpath(whole, self.root)).as_posix()
        except ValueError:  # Another drive.
            return whole.as_posix()

    def options_for(
        self, path: str, flags: Mapping[str, Any], remembered: Mapping[str, Any] | None = None
    ) -> FileOptions:
        layers = [remembered or {}, self.config.given(FileOptions)]
        layers += [
            options.model_dump(exclude_unset=True)
            for pattern, options in self.config.files.items()
            if fnmatchcase(path, pattern)
        ]
        values: dict[str, Any] = {}
        for layer in (*layers, flags):
            values |= {"in_place": False, **layer} if "out" in layer else layer
        return validate(FileOptions, values)

    def settings(self, flags: Mapping[str, Any]) -> BatchSettings:
        values = self.config.given(BatchSettings) | dict(flags)
        if "model" in values:
            values.setdefault("judge_model", values["model"])
        if values.get("pivot"):
            values["pivot"] = normalize(values["pivot"])
        return validate(BatchSettings, values)


def find_checkout(start: Path | None = None, project: str | None = None) -> Checkout:
    """The checkout of the nearest cotton.toml above `start` or the working folder, else that folder."""
    here = Path.cwd()
    folders = [
        folder for path in (start, here) if path for folder in (path.resolve(), *path.resolve().parents)
    ]
    root = next((folder for folder in folders if (folder / CONFIG).is_file()), None)
    config = read_config(root / CONFIG) if root else Config()
    root = root or here.resolve()
    named = validate(Config, {"project": project}).project or config.project
    return Checkout(root, named or default_project(root), config)


def default_project(root: Path) -> str:
    """Two games in folders of the same name still get different projects."""
    return f"{root.name[:60] or 'game'}-{digest(root)}"


def read_config(path: Path) -> Config:
    remedy = "Correct the file; it is TOML in UTF-8."
    try:
        text = decode(path.read_bytes(), str(path), remedy=remedy).text
        # TOML itself takes no carriage return alone for the end of a line.
        values = tomllib.loads(re.sub(r"\r\n?", "\n", text))
    except (tomllib.TOMLDecodeError, OSError) as error:
        raise InputError(str(error), remedy, file=str(path)) from None
    return validate(Config, _as_meant(values), file=str(path))


def _as_meant(values: dict[str, Any]) -> dict[str, Any]:
    """Takes what the command line takes: `from`, one value for a list, and a number as a column's name."""
    values = {"source_locale" if key == "from" else key: value for key, value in values.items()}
    for key in ("sources", "exclude", "to", "reference", "skip", "patterns", "text_fields"):
        if isinstance(value := values.get(key), str):
            values[key] = value.split(",") if key in ("to", "reference") else [value]
    if isinstance(columns := values.get("columns"), dict):
        values["columns"] = {role: str(name) for role, name in columns.items()}
    if isinstance(files := values.get("files"), dict):
        values["files"] = {
            key: _as_meant(one) if isinstance(one, dict) else one for key, one in files.items()
        }
    return values


def validate(model: type[Model], values: Mapping[str, Any], file: str = "") -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as errors:
        error = errors.errors()[0]
    place = ".".join(str(part) for part in error["loc"] if part != "[key]")
    if error["type"] != "extra_forbidden":
        problem = error["msg"].removeprefix("Value error, ")
        raise InputError(problem[0].lower() + problem[1:], "Correct the value.", file=file, place=place)
    close = get_close_matches(place, model.model_fields, n=1)
    remedy = f"Did you mean {close[0]}?" if close else "Remove it, or see docs/commands.md for the keys."
    raise InputError("unknown key", remedy, file=file, place=place)
