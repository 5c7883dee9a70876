"""`token create`, `token list` and `token revoke`."""

import asyncio
from typing import Annotated

from typer import Argument, Option

from cli.options import Json
from cli.render.output import emit, say
from cli.render.tokens import show_issued, show_list
from cli.session import session
from cotton.checkout.config import find_checkout
from cotton.engine.access import TokenRecord
from cotton.engine.reviewing import Grant, Role
from cotton.environment import actor
from cotton.errors import InputError
from cotton.locales import parse_list
from cotton_services import tokens

Name = Annotated[str, Argument(help="Who holds the token. Decisions are recorded under this name.")]


def create(
    name: Name,
    role: Annotated[Role, Option(help="What the token allows.")],
    locale: Annotated[
        list[str] | None, Option(metavar="LOCALE", help="Where a reviewer may decide; by default, in all.")
    ] = None,
    project: Annotated[
        str | None,
        Option(metavar="NAME", help="The only project. By default all, or for a reviewer this checkout's."),
    ] = None,
    as_json: Json = False,
    expires: Annotated[
        str | None,
        Option(metavar="WHEN", help="A span such as 30d, or a last day as YYYY-MM-DD. By default, never."),
    ] = None,
) -> None:
    """Create a token for the review app and its API. It is shown only this once."""
    tokens.require_name(name)
    locales = parse_list(locale)
    if locales and role is not Role.REVIEWER:
        raise InputError(f"--locale does not limit the role {role}", "Leave it out, or use --role reviewer.")
    if project is not None or role is Role.REVIEWER:
        checkout = find_checkout(project=project)
        project = checkout.project if project is not None else checkout.config.project

    async def run() -> tokens.Issued:
        async with session(temporal=False) as s, s.database.begin() as conn:
            grant = Grant(name, role, project, locales)
            return await tokens.issue(conn, grant, actor=actor(), expires=expires)

    show_issued(asyncio.run(run()), as_json)


def list_tokens(
    project: Annotated[str | None, Option(metavar="NAME", help="Only the tokens that open it.")] = None,
    revoked: Annotated[bool, Option("--all", help="Revoked tokens too.")] = False,
    as_json: Json = False,
) -> None:
    """List the tokens, with what each allows, its last use and its expiry."""

    async def run() -> list[TokenRecord]:
        async with session(temporal=False) as s, s.database.connect() as conn:
            return await tokens.listed(conn, project, revoked=revoked)

    show_list(asyncio.run(run()), as_json)


def revoke(
    name: Name,
    project: Annotated[str | None, Option(help="Ignored: a name is unique across projects.")] = None,
    as_json: Json = False,
) -> None:
    """Revoke a token. It stops working at once, also in browsers that signed in with it."""
    tokens.require_name(name)

    async def run() -> None:
        async with session(temporal=False) as s, s.database.begin() as conn:
            await tokens.revoke(conn, name)

    asyncio.run(run())
    if as_json:
        emit({"revoked": name})
    else:
        say(f"Revoked {name}.")
