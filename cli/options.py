"""The options that several commands share."""

from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError
from typer import Argument, BadParameter, Option

from cotton.checkout.config import Checkout
from cotton.engine.settings import Budget
from cotton.engine.states import LineState
from cotton.errors import InputError
from cotton.locales import normalize

Project = Annotated[
    str | None, Option("--project", metavar="NAME", help="The project, if not this checkout's.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON document.")]

To = Annotated[list[str] | None, Option("--to", metavar="de,ja", help="The target locales.")]
By = Annotated[str | None, Option("--by", metavar="NAME", help="Whose work it is, if not this user's.")]

From = Annotated[str | None, Option("--from", metavar="LOCALE", help="The source's locale.")]
Markup = Annotated[str | None, Option("--markup", metavar="PROFILE", help="The markup; else it is inferred.")]
Encoding = Annotated[str | None, Option("--encoding", metavar="NAME", help="The encoding, if not UTF-8.")]
Columns = Annotated[
    str | None, Option("--columns", metavar="key=id,ja=11", help="What a table's columns hold.")
]
Skip = Annotated[
    list[str] | None, Option("--skip", metavar="GLOB", help="Keys whose text is copied as it is.")
]
TextFields = Annotated[
    list[str] | None, Option("--text-fields", metavar="GLOB", help="In JSON data, the keys that hold text.")
]
Glossary = Annotated[Path | None, Option("--glossary", metavar="FILE", help="The glossary.")]
Cast = Annotated[Path | None, Option("--cast", metavar="FILE", help="The cast sheet.")]
Copies = Annotated[
    str | None,
    Option(
        "--copies",
        metavar="auto|keep|translate",
        help="What an existing translation that copies its source is.",
    ),
]

Out = Annotated[
    str | None, Option("--out", metavar="DIR", help="A folder, or a template: 'po/{locale}/{name}'.")
]
InPlace = Annotated[bool, Option("--in-place", help="Write into the source files, or beside them.")]

Files = Annotated[list[str] | None, Option("--file", metavar="PATH", help="Only this file, folder or glob.")]
Keys = Annotated[list[str] | None, Option("--key", metavar="GLOB", help="Only these keys or ids.")]
States = Annotated[list[LineState] | None, Option("--state", help="Only lines in this state.")]
Locales = Annotated[list[str] | None, Option("--locale", metavar="LOCALE", help="Only these locales.")]
Stale = Annotated[bool, Option("--stale", help="Only stale lines.")]

Key = Annotated[str, Argument(help="A segment's key or id.")]
OneLocale = Annotated[str | None, Option("--locale", metavar="LOCALE", help="Needed if there are several.")]


def usd(text: str) -> Decimal:
    try:
        return TypeAdapter[Decimal](Budget).validate_python(text)
    except ValidationError:
        raise BadParameter("give an amount of US dollars, such as 20 or 0.25.") from None


def given(**flags: Any) -> dict[str, Any]:
    """The flags that were used, so that cotton.toml decides the others."""
    return {name: value for name, value in flags.items() if value is not None and value is not False}


def reading(
    source_locale: str | None = None,
    markup: str | None = None,
    encoding: str | None = None,
    columns: str | None = None,
    skip: list[str] | None = None,
    text_fields: list[str] | None = None,
) -> dict[str, Any]:
    return given(
        source_locale=source_locale and normalize(source_locale),
        markup=markup,
        encoding=encoding,
        columns=_columns(columns) if columns else None,
        skip=skip or None,
        text_fields=text_fields or None,
    )


def writing(checkout: Checkout, out: str | None, in_place: bool) -> dict[str, Any]:
    if out is not None and in_place:
        raise InputError("--out and --in-place name two destinations", "Pass one of them.")
    if out is None:
        return {"in_place": True} if in_place else {}
    return {"out": checkout.relative(out)}


def _columns(text: str) -> dict[str, str]:
    pairs = [part.partition("=") for part in text.split(",") if part.strip()]
    if not all(role.strip() and equals for role, equals, _ in pairs):
        raise InputError(f"cannot read --columns {text!r}", "Write it as key=id,text=English,ja=11.")
    return {role.strip(): column.strip() for role, _, column in pairs}
