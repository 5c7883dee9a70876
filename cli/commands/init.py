"""`cotton init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cli import options
from cli.render import init as report
from cotton.checkout.config import CONFIG, Checkout, Config, default_project
from cotton.errors import InputError
from cotton.locales import parse_list
from cotton.registration.names import check_project_name
from cotton_services.checkout import new_config
from cotton_services.checkout.guidance_files import guidance_names


def init(
    paths: Annotated[list[str] | None, Argument(metavar="[PATH]...", help="Files, folders or globs.")] = None,
    to: options.To = None,
    glossary: options.Glossary = None,
    cast: options.Cast = None,
    model: Annotated[str | None, Option(metavar="M", help="The model.")] = None,
    pivot: Annotated[str | None, Option(metavar="LOCALE", help="Translate through this locale.")] = None,
    source_locale: options.From = None,
    markup: options.Markup = None,
    encoding: options.Encoding = None,
    columns: options.Columns = None,
    skip: options.Skip = None,
    out: options.Out = None,
    in_place: options.InPlace = False,
    project: options.Project = None,
    as_json: options.Json = False,
    text_fields: options.TextFields = None,
) -> None:
    """Write cotton.toml for the game in this folder. Without PATH, recognise its engine and find its text."""
    root = Path.cwd().resolve()
    if (root / CONFIG).exists():
        raise InputError("it exists already", "Edit it instead.", file=CONFIG)
    checkout = Checkout(root, project or default_project(root), Config())
    check_project_name(checkout.project)
    names = guidance_names(checkout, glossary, cast)
    patterns = [checkout.relative(path) for path in paths or ()]
    flags = options.reading(source_locale, markup, encoding, columns, skip, text_fields) | options.writing(
        checkout, out, in_place
    )
    values = options.given(project=checkout.project, sources=patterns or None, to=parse_list(to) or None)
    values |= names | options.given(model=model, pivot=pivot) | flags
    report.show(new_config.start(checkout, values, patterns, flags, names), as_json)
