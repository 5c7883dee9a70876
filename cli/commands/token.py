"""`token create` and `token revoke`."""

import asyncio
from typing import Annotated

from typer import Argument, Option

from cli.options import Json
from cli.render.output import emit, note, say
from cli.session import session
from cotton.checkout.config import find_checkout
from cotton.engine.reviewing import Grant, Role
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
) -> None:
    """Create a token for the review app and its API. It is shown only this once."""
    tokens.require_name(name)
    locales = parse_list(locale)
    if locales and role is not Role.REVIEWER:
        raise InputError(f"--locale does not limit the role {role}", "Leave it out, or use --role reviewer.")
    if project is not None or role is Role.REVIEWER:
        checkout = find_checkout(project=project)
        project = checkout.project if project is not None else checkout.config.project

    async def run() -> tuple[Grant, str]:
        async with session(temporal=False) as s, s.database.begin() as conn:
            return await tokens.issue(conn, Grant(name, role, project, locales))

    grant, token = asyncio.run(run())
    if as_json:
        emit({"token": token, "name": name, "role": role, "project": grant.project, "locales": locales})
        return
    where = f"the project {grant.project}" if grant.project else "every project"
    note(f"{name} is {role} in {where}{', for ' * bool(locales)}{', '.join(locales)}. Keep the token safe:")
    say(token)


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
