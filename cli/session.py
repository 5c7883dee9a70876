"""The servers and the project that a command works with."""

import getpass
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy.exc import OperationalError

import stack
from cotton import space
from cotton.checkout.config import find_checkout
from cotton.environment import Environment
from cotton.errors import CottonError, InputError
from cotton.registration.plan import Project
from db.connection import Connection, Database, is_disk_full, open_database
from db.script import projects


@dataclass(frozen=True, slots=True)
class Session:
    env: Environment
    servers: stack.Servers
    database: Database


@asynccontextmanager
async def session(*, temporal: bool = True) -> AsyncIterator[Session]:
    """A command that only reads and writes rows starts faster without `temporal`."""
    env = Environment()
    async with stack.servers(env, temporal=temporal) as servers:
        with _explained(servers.folder):
            async with open_database(servers.database_url) as database:
                yield Session(env, servers, database)


@contextmanager
def _explained(folder: Path | None) -> Iterator[None]:
    try:
        yield
    except (InputError, space.DiskFull):
        raise
    except CottonError as error:
        # Temporal does not say why it fails.
        if folder and space.is_full(folder):
            raise space.DiskFull(folder) from error
        raise
    except OperationalError as error:
        if is_disk_full(error) or (folder and space.is_low(folder)):
            raise space.DiskFull(folder or "PostgreSQL's data") from None
        cause = str(error.orig).strip().partition("\n")[0]
        raise CottonError(
            f"PostgreSQL is not answering ({cause}). Check it, then run the command again."
        ) from None


def project_name(flag: str | None) -> str:
    return find_checkout(project=flag).project


async def require_project(conn: Connection, flag: str | None) -> Project:
    name = project_name(flag)
    if project := await projects.find(conn, name):
        return project
    known = ", ".join((await projects.names(conn))[:10])
    remedy = f", or pass --project with one of: {known}." if known else "."
    raise InputError(
        f"there is no project {name!r} yet",
        f"In the game's folder run `cotton translate`, or `cotton export` in a fresh clone{remedy}",
    )


def actor() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "cli"
